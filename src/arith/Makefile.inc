libcore_la_SOURCES += %D%/crt.c %D%/crt.h %D%/decimal.c %D%/decimal.h %D%/lanes.h \
	%D%/lanes_avx2.h %D%/lanes_avx512.h %D%/lanes_portable.h %D%/modular.c %D%/modular.h \
	%D%/modular_avx2.h %D%/modular_avx512.h %D%/montgomery.h %D%/multiply.c %D%/multiply.h \
	%D%/powers.c %D%/powers.h %D%/powers_kernel.h %D%/primality.c %D%/primality.h %D%/primes.c \
	%D%/primes.h
libavx2_la_SOURCES += %D%/powers_avx2.c
libavx512_la_SOURCES += %D%/powers_avx512.c
