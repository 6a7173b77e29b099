libcore_la_SOURCES += \
	%D%/arrays.c %D%/arrays.h %D%/band.c %D%/band_body.h %D%/columns.c %D%/dot.c %D%/pass.c \
	%D%/program.c %D%/route.c %D%/sweep.c %D%/vector.c
libavx2_la_SOURCES += %D%/band_avx2.c
libavx512_la_SOURCES += %D%/band_avx512.c
nobase_dist_doc_DATA += doc/algorithms/transfer.md

check_PROGRAMS += tests/engine/arrays/array_test
tests_engine_arrays_array_test_SOURCES = tests/engine/arrays/array_test.c \
	tests/engine/arrays/plain_sweep.c tests/engine/arrays/plain_sweep.h
