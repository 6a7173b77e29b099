libcore_la_SOURCES += %D%/dense.c
