libcore_la_SOURCES += \
	%D%/count_graphs.c %D%/count_placements.c %D%/count_text.c %D%/selftest.c %D%/span.c %D%/span.h

include %D%/draw/Makefile.inc
include %D%/read/Makefile.inc
include %D%/write/Makefile.inc
include %D%/verify/Makefile.inc
