libcore_la_SOURCES += \
	%D%/probabilities.c %D%/ranks.c %D%/tilings.h %D%/tilings.c

check_PROGRAMS += tests/tilings/listing_test tests/tilings/sampling_test
