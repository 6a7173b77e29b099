libcore_la_SOURCES += \
	%D%/probabilities.c %D%/seek.c %D%/seek.h %D%/tilings.c

check_PROGRAMS += tests/tilings/listing_test
