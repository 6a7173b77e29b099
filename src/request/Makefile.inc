libcore_la_SOURCES += \
	%D%/agenda.c %D%/agenda.h %D%/answer.c %D%/answer.h %D%/bundle.c %D%/bundle.h \
	%D%/bundle_run.c %D%/dominoes.c %D%/merge.c %D%/merge.h %D%/outbox.c %D%/outbox.h \
	%D%/prediction.c %D%/request.c %D%/row_terms.c %D%/row_terms.h %D%/schedule.c %D%/schedule.h \
	%D%/small_graph.c %D%/small_graph.h %D%/split_entry.c %D%/split_entry.h
libcore_la_SOURCES += %D%/k_range.c %D%/k_range.h %D%/stores.c %D%/stores.h

check_PROGRAMS += tests/request/options_test tests/request/request_test tests/request/shards_test
tests_request_request_test_LDFLAGS = -pthread
