libcore_la_SOURCES += \
	%D%/explore.c %D%/hashed.c %D%/kernel_body.h %D%/kernels.c \
	%D%/keys.c %D%/hashed.h %D%/numbers.c %D%/pick.c %D%/plan.c \
	%D%/reduce.c %D%/replay.c %D%/round.c %D%/states.c \
	%D%/step.c %D%/stream.c
libavx2_la_SOURCES += %D%/kernels_avx2.c
libavx512_la_SOURCES += %D%/kernels_avx512.c

check_PROGRAMS += tests/engine/hashed_test
tests_engine_hashed_test_SOURCES = tests/engine/hashed_test.c

nobase_dist_doc_DATA += doc/algorithms/hashed.md
