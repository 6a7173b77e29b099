libcore_la_SOURCES += %D%/dense.c %D%/cell_sweep.c %D%/cell_sweep.h
nobase_dist_doc_DATA += doc/terms/b028420.txt
