libcore_la_SOURCES += \
	%D%/check.c %D%/choose.c %D%/engines.c %D%/execute.c %D%/options.c %D%/plan.h \
	%D%/old_count.c %D%/planner.h %D%/refuse.c %D%/survey.c %D%/work.c

command_tests += tests/plan/choices.sh tests/plan/storage.sh
EXTRA_DIST += tests/plan/choices.tsv
check_PROGRAMS += tests/plan/features_test
tests_plan_features_test_LDFLAGS = -Wl,--wrap=tc_task_features,--wrap=tc_require_features

nobase_dist_doc_DATA += \
	doc/architecture.md doc/library.md doc/limits.md \
	doc/long-runs.md doc/performance.md doc/growth.svg
