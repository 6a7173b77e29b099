libcore_la_SOURCES += \
	%D%/divide.c %D%/kernels_body.h %D%/leaves.c %D%/puzzle.c %D%/puzzle.h %D%/search.c
libavx2_la_SOURCES += %D%/kernels_avx2.c

check_PROGRAMS += tests/engine/puzzle_test
tests_engine_puzzle_test_SOURCES = tests/engine/puzzle_test.c

nobase_dist_doc_DATA += doc/algorithms/puzzle.md
