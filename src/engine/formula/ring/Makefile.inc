libcore_la_SOURCES += %D%/ring.c %D%/row.c %D%/row.h %D%/row_kernel.h
libavx2_la_SOURCES += %D%/row_avx2.c
libavx512_la_SOURCES += %D%/row_avx512.c

check_PROGRAMS += tests/engine/ring_test
tests_engine_ring_test_SOURCES = tests/engine/ring_test.c
nobase_dist_doc_DATA += doc/algorithms/strips.md
