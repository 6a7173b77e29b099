libcore_la_SOURCES += \
	%D%/cost.c %D%/count.c %D%/indexed.c %D%/indexed.h %D%/pick.c %D%/primes.c \
	%D%/cluster/cluster.h %D%/cluster/division.c %D%/cluster/exchange.c %D%/cluster/spread.c \
	%D%/index/diagram.c %D%/index/index.c %D%/index/index.h %D%/index/steps.c \
	%D%/sweep/blocks.c %D%/sweep/kernel.c %D%/sweep/kernel_body.h %D%/sweep/links.c \
	%D%/sweep/numbers.c %D%/sweep/pass.c %D%/sweep/sweep.h %D%/sweep/vector.c
libavx2_la_SOURCES += %D%/sweep/kernel_avx2.c
libavx512_la_SOURCES += %D%/sweep/kernel_avx512.c
nobase_dist_doc_DATA += doc/algorithms/indexed.md

check_PROGRAMS += tests/engine/cluster_test tests/engine/indexed_test
tests_engine_cluster_test_LDFLAGS = -pthread
