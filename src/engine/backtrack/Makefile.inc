libcore_la_SOURCES += %D%/backtrack.c %D%/moves.c %D%/referee.c %D%/search.c %D%/search.h
