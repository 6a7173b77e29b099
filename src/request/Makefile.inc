libcore_la_SOURCES += \
	%D%/agenda.c %D%/answer.c %D%/bundle.c %D%/bundle_run.c %D%/k_range.c %D%/merge.c \
	%D%/prediction.c %D%/request.c %D%/request.h %D%/row_terms.c %D%/schedule.c \
	%D%/small_graph.c %D%/split_entry.c %D%/stores.c

check_PROGRAMS += tests/request/options_test tests/request/request_test tests/request/shards_test
tests_request_request_test_LDFLAGS = -pthread
