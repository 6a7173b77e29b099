libcore_la_SOURCES += \
	%D%/catalogue_writer.c %D%/cost_report.c %D%/export.c %D%/layout_rules.c \
	%D%/probabilities_writer.c %D%/records.c %D%/records.h %D%/recurrence_writer.c %D%/writer.c

check_PROGRAMS += tests/text/write/results_test
tests_text_write_results_test_SOURCES = tests/text/write/results_test.c
