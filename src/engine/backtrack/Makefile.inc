libcore_la_SOURCES += \
	%D%/backtrack.c \
	%D%/moves.c %D%/moves.h \
	%D%/search.c %D%/search.h \
	%D%/sieve.c %D%/sieve.h
