libcore_la_SOURCES += \
	%D%/burnside.c %D%/cache.c %D%/components.c \
	%D%/fault_free.c %D%/few_pieces.c \
	%D%/one_piece.c %D%/reductions.c %D%/reductions.h %D%/simplify.c \
	%D%/strip/boards.c %D%/strip/by_engines.c %D%/strip/counter.c \
	%D%/strip/digits.c %D%/strip/digits_body.h \
	%D%/strip/generating_function.c %D%/strip/long_strip.c %D%/strip/model.c \
	%D%/strip/powers.c %D%/strip/states.c %D%/strip/strip.h %D%/strip/matrix.c %D%/strip/matrix.h
libavx2_la_SOURCES += %D%/strip/digits_avx2.c
libavx512_la_SOURCES += %D%/strip/digits_avx512.c

check_PROGRAMS += tests/reduce/reduce_test tests/reduce/strip_test

nobase_dist_doc_DATA += doc/algorithms/reductions.md doc/algorithms/transfer-matrix.md
