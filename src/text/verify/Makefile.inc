libcore_la_SOURCES += \
	%D%/audit.c %D%/cells.c %D%/diagnose.c %D%/identify.c %D%/recount.c %D%/sequence.c \
	%D%/terms.h %D%/verify.h
