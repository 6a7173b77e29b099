libcore_la_SOURCES += %D%/domino.c
nobase_dist_doc_DATA += doc/algorithms/transfer.md

# What this engine shares with the dense one.
libcore_la_SOURCES += \
	src/engine/transfer/array_engine.c src/engine/transfer/array_engine.h \
	src/engine/transfer/array_route.c src/engine/transfer/array_route.h \
	src/engine/transfer/column_sweep.c src/engine/transfer/column_sweep.h \
	src/engine/transfer/columns.c src/engine/transfer/columns.h \
	src/arith/masks/layout.h src/arith/masks/mask_layout.c \
	src/arith/masks/program.h src/arith/masks/mask_program.c \
	src/arith/masks/vector.h src/arith/masks/mask_vector.c src/arith/masks/mask_pass.c \
	src/arith/masks/mask_map.c src/arith/masks/mask_dot.c \
	src/arith/masks/strip.h src/arith/masks/strip_body.h src/arith/masks/strip_portable.c
libavx2_la_SOURCES += src/arith/masks/strip_avx2.c
libavx512_la_SOURCES += src/arith/masks/strip_avx512.c

check_PROGRAMS += tests/engine/transfer/array_test
tests_engine_transfer_array_test_SOURCES = tests/engine/transfer/array_test.c \
	tests/engine/transfer/plain_sweep.c tests/engine/transfer/plain_sweep.h
