libcore_la_SOURCES += \
	%D%/frontier.c \
	%D%/frontier_anchor.c \
	%D%/frontier_anchor.h \
	%D%/frontier_budget.c \
	%D%/frontier_budget.h \
	%D%/frontier_cover.c \
	%D%/frontier_cover.h \
	%D%/frontier_explore.c \
	%D%/frontier_graph.h \
	%D%/frontier_kernel_body.h \
	%D%/frontier_kernels.c \
	%D%/frontier_kernels.h \
	%D%/frontier_keys.c \
	%D%/frontier_keys.h \
	%D%/frontier_numbers.c \
	%D%/frontier_numbers.h \
	%D%/frontier_order.c \
	%D%/frontier_pick.c \
	%D%/frontier_pick.h \
	%D%/frontier_plan.c \
	%D%/frontier_plan.h \
	%D%/frontier_reduce.c \
	%D%/frontier_replay.c \
	%D%/frontier_replay.h \
	%D%/frontier_round.c \
	%D%/frontier_round.h \
	%D%/frontier_states.c \
	%D%/frontier_states.h \
	%D%/frontier_step.c \
	%D%/frontier_step.h \
	%D%/frontier_stream.c \
	%D%/frontier_stream.h
libavx2_la_SOURCES += %D%/frontier_avx2.c
libavx512_la_SOURCES += %D%/frontier_avx512.c

check_PROGRAMS += tests/engine/frontier_test
tests_engine_frontier_test_SOURCES = tests/engine/frontier_test.c

nobase_dist_doc_DATA += doc/algorithms/frontier.md doc/terms/b233807.txt doc/terms/b356512.txt
