libcore_la_SOURCES += \
	%D%/backtrack.c %D%/moves.c %D%/moves.h %D%/referee.c %D%/referee.h %D%/search.c \
	%D%/search.h
