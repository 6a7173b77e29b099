libcore_la_SOURCES += \
	%D%/dense.c %D%/dense.h %D%/kernels.c %D%/kernels_body.h
libavx2_la_SOURCES += %D%/kernels_avx2.c
libavx512_la_SOURCES += %D%/kernels_avx512.c

check_PROGRAMS += tests/engine/dense_test
tests_engine_dense_test_SOURCES = tests/engine/dense_test.c

nobase_dist_doc_DATA += doc/algorithms/dense.md
