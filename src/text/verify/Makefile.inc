libcore_la_SOURCES += \
	%D%/audit.c %D%/diagnose.c %D%/identify.c %D%/matches.c %D%/recount.c %D%/report.c %D%/verify.h
