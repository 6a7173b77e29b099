libcore_la_SOURCES += \
	%D%/agenda.c %D%/answer.c %D%/bundle.c %D%/bundle_run.c %D%/dominoes.c %D%/k_range.c \
	%D%/k_range.h %D%/merge.c %D%/outbox.c %D%/prediction.c %D%/request.c %D%/request.h \
	%D%/row_terms.c %D%/row_terms.h %D%/schedule.c %D%/small_graph.c %D%/small_graph.h \
	%D%/split_entry.c %D%/stores.c

check_PROGRAMS += tests/request/options_test tests/request/request_test tests/request/shards_test
tests_request_request_test_LDFLAGS = -pthread
