libcore_la_SOURCES += \
	%D%/convolution.c %D%/convolution.h \
	%D%/crt.c %D%/crt.h %D%/cyclic.h %D%/cyclic_kernel.h %D%/cyclic_steps.h \
	%D%/decimal.c %D%/decimal.h %D%/far_term.c %D%/growth.c \
	%D%/lanes.h %D%/lanes_avx2.h %D%/lanes_avx512.h %D%/lanes_portable.h %D%/lanes_vector.h \
	%D%/linear_recurrence.c %D%/linear_recurrence.h %D%/modular.c %D%/modular.h \
	%D%/multiply.c %D%/multiply.h \
	%D%/packing.c %D%/packing.h %D%/parity_factors.c %D%/generating_function.h %D%/periods.c \
	%D%/periods.h %D%/powers_kernel.h %D%/primality.c \
	%D%/primes.c %D%/primes.h
libcore_la_SOURCES += %D%/assembly.c %D%/residues.c %D%/residues.h
libavx2_la_SOURCES += %D%/kernels_avx2.c
libavx512_la_SOURCES += %D%/kernels_avx512.c

check_PROGRAMS += tests/arith/arith_test
check_PROGRAMS += tests/arith/residues_test
tests_arith_arith_test_SOURCES = tests/arith/arith_test.c
