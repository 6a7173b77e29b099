libcore_la_SOURCES += \
	%D%/burnside.c \
	%D%/choose.c \
	%D%/engines.c %D%/engines.h \
	%D%/execute.c \
	%D%/options.c %D%/options.h \
	%D%/plan.h \
	%D%/rebuild.c %D%/rebuild.h \
	%D%/residues.c %D%/residues.h \
	%D%/work.c %D%/work.h
