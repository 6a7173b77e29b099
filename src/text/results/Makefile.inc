libcore_la_SOURCES += \
	%D%/batch.c %D%/catalogue_writer.c %D%/diagnose.c %D%/diagnose.h %D%/fields.c %D%/fields.h \
	%D%/forecast.c %D%/forecast.h %D%/grid.c %D%/grid.h %D%/job_lines.c %D%/job_lines.h \
	%D%/job_options.c %D%/job_options.h %D%/records.c %D%/records.h %D%/recount.c \
	%D%/recount.h %D%/recurrence_writer.c %D%/seconds.c %D%/terms.c %D%/terms.h %D%/verify.c \
	%D%/writer.c

check_PROGRAMS += tests/text/results/results_test
tests_text_results_results_test_SOURCES = tests/text/results/results_test.c
