libcore_la_SOURCES += %D%/crt.c %D%/crt.h %D%/decimal.c %D%/decimal.h %D%/modular.c %D%/modular.h \
	%D%/modular_avx2.h %D%/modular_avx512.h %D%/montgomery.h %D%/primes.c %D%/primes.h
