libcore_la_SOURCES += %D%/dense.c %D%/cell_sweep.c %D%/cell_sweep.h
