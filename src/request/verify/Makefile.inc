libcore_la_SOURCES += \
	%D%/audit.c \
	%D%/audit.h \
	%D%/diagnose.c \
	%D%/diagnose.h \
	%D%/recount.c \
	%D%/recount.h \
	%D%/terms.h
