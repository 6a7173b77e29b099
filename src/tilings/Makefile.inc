libcore_la_SOURCES += \
	%D%/probabilities.c %D%/ranks.c %D%/ranks.h %D%/tilings.c

check_PROGRAMS += tests/tilings/listing_test tests/tilings/sampling_test
