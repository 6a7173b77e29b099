check_LTLIBRARIES = libsupport.la
libsupport_la_SOURCES = %D%/support/engines.c %D%/support/main.c %D%/support/support.h

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = \
	export TILECOUNT='$(abs_top_builddir)/tilecount' TILECOUNT_SOURCE='$(abs_top_srcdir)'; \
	export TILECOUNT_CASES="$${TILECOUNT_CASES:-$(abs_top_srcdir)/../shared/cases}";

# `make check`, then the totals of the Check suites and whatever was skipped.
.PHONY: test
test: check
	@cat $(TEST_LOGS) | grep -E '^SKIP|Checks:'

EXTRA_DIST += %D%/formats %D%/fuzz %D%/system/release.sh
