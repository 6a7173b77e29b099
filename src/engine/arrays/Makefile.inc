libcore_la_SOURCES += \
	%D%/array_route.c %D%/arrays.c %D%/arrays.h %D%/column_sweep.c %D%/columns.c \
	%D%/saved_sweeps.c %D%/masks/band_body.h %D%/masks/band_portable.c %D%/masks/mask_dot.c \
	%D%/masks/mask_layout.c %D%/masks/mask_map.c %D%/masks/mask_pass.c \
	%D%/masks/mask_program.c %D%/masks/mask_vector.c %D%/masks/masks.h
libavx2_la_SOURCES += %D%/masks/band_avx2.c
libavx512_la_SOURCES += %D%/masks/band_avx512.c
nobase_dist_doc_DATA += doc/algorithms/transfer.md

check_PROGRAMS += tests/engine/arrays/array_test
tests_engine_arrays_array_test_SOURCES = tests/engine/arrays/array_test.c \
	tests/engine/arrays/plain_sweep.c tests/engine/arrays/plain_sweep.h
