libcore_la_SOURCES += \
	%D%/convolution.c \
	%D%/crt.c %D%/cyclic.h %D%/cyclic_kernel.h %D%/cyclic_steps.h \
	%D%/decimal.c %D%/far_term.c %D%/growth.c \
	%D%/lanes.h %D%/lanes_avx2.h %D%/lanes_avx512.h %D%/lanes_portable.h %D%/lanes_vector.h \
	%D%/linear_recurrence.c %D%/modular.c %D%/arith.h \
	%D%/multiply.c \
	%D%/packing.c %D%/parity_factors.c %D%/periods.c \
	%D%/powers_kernel.h %D%/primality.c \
	%D%/primes.c
libcore_la_SOURCES += %D%/assembly.c %D%/residues.c %D%/residues.h
libavx2_la_SOURCES += %D%/kernels_avx2.c
libavx512_la_SOURCES += %D%/kernels_avx512.c

check_PROGRAMS += tests/arith/arith_test
check_PROGRAMS += tests/arith/residues_test
tests_arith_arith_test_SOURCES = tests/arith/arith_test.c
