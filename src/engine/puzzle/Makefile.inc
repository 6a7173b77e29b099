libcore_la_SOURCES += \
	%D%/puzzle.c
