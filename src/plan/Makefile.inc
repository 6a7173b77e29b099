libcore_la_SOURCES += \
	%D%/agenda.c %D%/agenda.h \
	%D%/bundle.c %D%/bundle.h \
	%D%/bundle_run.c \
	%D%/burnside.c \
	%D%/check.c %D%/check.h \
	%D%/choose.c \
	%D%/count_text.c \
	%D%/engines.c %D%/engines.h \
	%D%/execute.c \
	%D%/family_recurrence.c \
	%D%/fault_free.c \
	%D%/long_strip.c \
	%D%/merge.c %D%/merge.h \
	%D%/options.c %D%/options.h \
	%D%/order_bound.c \
	%D%/outbox.c %D%/outbox.h \
	%D%/plan.h \
	%D%/rebuild.c %D%/rebuild.h \
	%D%/request.c \
	%D%/residues.c %D%/residues.h \
	%D%/schedule.c %D%/schedule.h \
	%D%/seek.c %D%/seek.h \
	%D%/selftest.c \
	%D%/strip.c %D%/strip.h \
	%D%/strip_recurrence.c \
	%D%/tilings.c \
	%D%/work.c %D%/work.h

check_PROGRAMS += tests/plan/plan_test
tests_plan_plan_test_SOURCES = \
	tests/plan/listing.c \
	tests/plan/plan_test.c tests/plan/plan_tests.h \
	tests/plan/reductions.c \
	tests/plan/requests.c \
	tests/plan/shards.c
tests_plan_plan_test_LDFLAGS = -pthread

nobase_dist_doc_DATA += \
	doc/algorithms/reductions.md doc/architecture.md doc/library.md doc/limits.md \
	doc/long-runs.md doc/performance.md doc/growth.svg doc/terms/README.md \
	doc/terms/b004003.txt doc/terms/b124997.txt
