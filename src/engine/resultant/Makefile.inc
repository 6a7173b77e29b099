libcore_la_SOURCES += %D%/polynomial.c %D%/polynomial.h %D%/resultant.c
