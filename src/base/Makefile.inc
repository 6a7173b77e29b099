libcore_la_SOURCES += \
	%D%/ascii.c %D%/budget.c %D%/buffer.c %D%/cgroups.c \
	%D%/cluster.c %D%/cluster.h %D%/error.c %D%/base.h %D%/lines.c %D%/lines.h \
	%D%/machine.c %D%/memory.c %D%/random.c \
	%D%/snapshot.c %D%/snapshot.h %D%/unicode.c
libcore_la_SOURCES += %D%/thresholds.c
libcore_la_SOURCES += %D%/arena.c

check_PROGRAMS += tests/base/caller_test tests/base/machine_test
