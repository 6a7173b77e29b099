libcore_la_SOURCES += %D%/chebyshev.c %D%/chebyshev_cost.c \
	%D%/cosine.h %D%/cosine_integers.c %D%/cosine_multiply.c %D%/cosine_narrow.c \
	%D%/cosine_narrow_kernel.h %D%/cosine_tower.c %D%/cosine_wide.c \
	%D%/cosine_words.c
libavx2_la_SOURCES += %D%/cosine_narrow_avx2.c
libavx512_la_SOURCES += %D%/cosine_narrow_avx512.c
