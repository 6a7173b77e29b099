libcore_la_SOURCES += \
	%D%/ascii.c %D%/ascii.h %D%/budget.c %D%/budget.h %D%/buffer.c %D%/buffer.h %D%/cgroups.c \
	%D%/cluster.c %D%/cluster.h %D%/error.c %D%/error.h %D%/lines.c %D%/lines.h \
	%D%/machine.c %D%/machine.h %D%/memory.c %D%/memory.h %D%/meter.h %D%/random.c \
	%D%/random.h %D%/run.h %D%/snapshot.c %D%/snapshot.h %D%/unicode.c %D%/unicode.h
libcore_la_SOURCES += %D%/thresholds.c %D%/thresholds.h
libcore_la_SOURCES += %D%/arena.c %D%/arena.h

check_PROGRAMS += tests/base/caller_test tests/base/machine_test
