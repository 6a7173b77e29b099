libcore_la_SOURCES += \
	%D%/hashed.c %D%/hashed.h %D%/keys.c %D%/numbers.c %D%/pick.c %D%/round.c %D%/sieve.c \
	%D%/sieve_body.h %D%/states.c %D%/step.c %D%/stream.c
libavx2_la_SOURCES += %D%/sieve_avx2.c
libavx512_la_SOURCES += %D%/sieve_avx512.c

check_PROGRAMS += tests/engine/hashed_test

nobase_dist_doc_DATA += doc/algorithms/hashed.md
