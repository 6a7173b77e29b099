libcore_la_SOURCES += %D%/resultant.c
