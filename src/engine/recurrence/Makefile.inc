libcore_la_SOURCES += %D%/three_rows.c
