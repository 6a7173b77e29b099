libcore_la_SOURCES += %D%/cosines.c %D%/formula.h %D%/weights.c
