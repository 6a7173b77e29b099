libcore_la_SOURCES += %D%/ring.c %D%/row.c %D%/row.h %D%/row_kernel.h %D%/row_portable.c
libavx2_la_SOURCES += %D%/row_avx2.c
libavx512_la_SOURCES += %D%/row_avx512.c

# The Chebyshev products, which the surface engine uses too.
libcore_la_SOURCES += src/arith/chebyshev.c src/arith/chebyshev.h src/arith/chebyshev_cost.c \
	src/arith/cosine_multiply.c src/arith/cosine_multiply.h src/arith/cosine_narrow.c \
	src/arith/cosine_narrow_kernel.h src/arith/cosine_ring.c src/arith/cosine_ring.h \
	src/arith/cosine_tower.c src/arith/cosine_tower.h src/arith/cosine_wide.c
libavx2_la_SOURCES += src/arith/cosine_narrow_avx2.c
libavx512_la_SOURCES += src/arith/cosine_narrow_avx512.c

check_PROGRAMS += tests/engine/ring_test
tests_engine_ring_test_SOURCES = tests/engine/ring_test.c
nobase_dist_doc_DATA += doc/algorithms/strips.md
