libcore_la_SOURCES += \
	%D%/determinant.h %D%/drawing.c %D%/embedding.c %D%/evaluation.c %D%/fronts_body.h %D%/graph.c \
	%D%/interpolation.c %D%/kernel_body.h %D%/kernel_portable.c %D%/matching.c %D%/ordering.c \
	%D%/pfaffian.c %D%/planar.c %D%/propagation.c %D%/propagation_body.h %D%/squares.c \
	%D%/twists.c
libavx2_la_SOURCES += %D%/kernel_avx2.c
libavx512_la_SOURCES += %D%/kernel_avx512.c

determinant_test_regions = tests/engine/determinant/regions.c tests/engine/determinant/regions.h
check_PROGRAMS += tests/engine/determinant/determinant_test
tests_engine_determinant_determinant_test_SOURCES = \
	tests/engine/determinant/determinant_test.c $(determinant_test_regions) \
	tests/engine/determinant/banded.c tests/engine/determinant/banded.h
check_PROGRAMS += tests/engine/determinant/pfaffian_test
tests_engine_determinant_pfaffian_test_SOURCES = \
	tests/engine/determinant/pfaffian_test.c $(determinant_test_regions)
check_PROGRAMS += tests/engine/determinant/probabilities_test
tests_engine_determinant_probabilities_test_SOURCES = \
	tests/engine/determinant/probabilities_test.c $(determinant_test_regions)
check_PROGRAMS += tests/engine/planar_test

nobase_dist_doc_DATA += doc/algorithms/determinant.md doc/algorithms/planar.md
