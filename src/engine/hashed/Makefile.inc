libcore_la_SOURCES += \
	%D%/hashed.c %D%/hashed.h %D%/keys.c %D%/pick.c %D%/sieve_body.h \
	%D%/step.c %D%/sweep.c %D%/tables.c %D%/trellis.c
libavx2_la_SOURCES += %D%/sieve_avx2.c
libavx512_la_SOURCES += %D%/sieve_avx512.c

check_PROGRAMS += tests/engine/hashed_test
tests_engine_hashed_test_SOURCES = tests/engine/hashed_test.c

nobase_dist_doc_DATA += doc/algorithms/hashed.md
