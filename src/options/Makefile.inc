libcore_la_SOURCES += %D%/table.c %D%/table.h
