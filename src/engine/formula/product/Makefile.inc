libcore_la_SOURCES += %D%/bounds.c %D%/bounds.h %D%/norms.c %D%/norms.h %D%/norms_kernel.h \
	%D%/parts.c %D%/parts.h %D%/product.c %D%/product_cost.c %D%/product_cost.h \
	%D%/tower.c %D%/tower.h
libavx2_la_SOURCES += %D%/norms_avx2.c
libavx512_la_SOURCES += %D%/norms_avx512.c

check_PROGRAMS += tests/engine/product_test
tests_engine_product_test_SOURCES = tests/engine/product_test.c
nobase_dist_doc_DATA += doc/algorithms/formula.md
