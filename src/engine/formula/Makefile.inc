libcore_la_SOURCES += \
	%D%/cosines.c %D%/formula.h %D%/kernels.c %D%/ladder_kernel.h %D%/rows.c %D%/surface.c \
	%D%/chebyshev/chebyshev.c %D%/chebyshev/chebyshev.h %D%/chebyshev/elements.c \
	%D%/chebyshev/integers.c %D%/chebyshev/narrow_kernel.h %D%/chebyshev/primes.c \
	%D%/chebyshev/primes_kernel.h %D%/chebyshev/ring.c \
	%D%/directions/classes.c %D%/directions/directions.c %D%/directions/directions.h \
	%D%/directions/hexagon.c \
	%D%/product/bounds.c %D%/product/norms_kernel.h %D%/product/parts.c %D%/product/product.c \
	%D%/product/product.h
libavx2_la_SOURCES += %D%/kernels_avx2.c
libavx512_la_SOURCES += %D%/kernels_avx512.c

check_PROGRAMS += \
	tests/engine/directions_test tests/engine/product_test tests/engine/ring_test \
	tests/engine/surface_test
nobase_dist_doc_DATA += \
	doc/algorithms/directions.md doc/algorithms/formula.md doc/algorithms/strips.md \
	doc/algorithms/surfaces.md
