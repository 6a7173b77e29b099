libcore_la_SOURCES += \
	%D%/audit.c %D%/audit.h %D%/cells.c %D%/diagnose.c %D%/diagnose.h %D%/identify.c \
	%D%/identify.h %D%/recount.c %D%/recount.h %D%/terms.h
