libcore_la_SOURCES += %D%/table.c %D%/table.h

check_PROGRAMS += tests/options/table_test
