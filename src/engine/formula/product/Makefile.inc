libcore_la_SOURCES += %D%/bounds.c %D%/norms.c %D%/norms_kernel.h %D%/parts.c %D%/product.c \
	%D%/product.h %D%/product_cost.c %D%/tower.c
libavx2_la_SOURCES += %D%/norms_avx2.c
libavx512_la_SOURCES += %D%/norms_avx512.c

check_PROGRAMS += tests/engine/product_test
tests_engine_product_test_SOURCES = tests/engine/product_test.c
nobase_dist_doc_DATA += doc/algorithms/formula.md
