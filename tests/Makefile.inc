check_LTLIBRARIES = libsupport.la
libsupport_la_SOURCES = %D%/support/engines.c %D%/support/main.c %D%/support/support.h \
	%D%/support/requests.c %D%/support/requests.h

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = \
	export TILECOUNT='$(abs_top_builddir)/tilecount' TILECOUNT_SOURCE='$(abs_top_srcdir)'; \
	export TILECOUNT_CASES="$${TILECOUNT_CASES:-$(abs_top_srcdir)/../shared/cases}";

# `make check`, then the totals of the Check suites and whatever was skipped.
.PHONY: test
test: check
	@cat $(TEST_LOGS) | grep -E '^SKIP|Checks:'

EXTRA_DIST += %D%/formats %D%/fuzz %D%/independent %D%/cli/command_lines.sh %D%/cli/inputs \
	%D%/support/emulated %D%/system/avx512.sh %D%/system/mpich.sh \
	%D%/system/aarch64.sh %D%/system/races.sh %D%/system/release.sh

command_tests += \
	%D%/cli/batch.sh %D%/cli/files.sh %D%/cli/graphs.sh %D%/cli/problems.sh %D%/cli/published.sh \
	%D%/system/cluster_scripts.sh %D%/system/kernels.sh \
	%D%/system/checkpoints.sh %D%/system/faults.sh %D%/system/layers.sh \
	%D%/system/limits.sh %D%/system/mpi.sh %D%/system/shards.sh %D%/system/terms.sh \
	%D%/system/runner.sh

# Copies of the command with a fault built in, for system/faults.sh.
check_DATA = %D%/system/faulty_tilecount$(EXEEXT) %D%/system/frail_tilecount$(EXEEXT)
EXTRA_PROGRAMS += %D%/system/faulty_tilecount %D%/system/frail_tilecount
CLEANFILES += $(check_DATA)
tests_system_faulty_tilecount_SOURCES = $(tilecount_SOURCES) %D%/system/faulty_engine.c
tests_system_faulty_tilecount_LDADD = libcore.la
tests_system_frail_tilecount_SOURCES = $(tilecount_SOURCES) %D%/system/frail_memory.c
tests_system_frail_tilecount_LDADD = libcore.la
tests_system_frail_tilecount_LDFLAGS = \
	-Wl,--wrap=main,--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=realloc,--wrap=free \
	-Wl,--wrap=mmap,--wrap=mremap,--wrap=munmap,--wrap=__gmp_set_memory_functions

# A suite that hangs and lacks its data, for system/runner.sh.
check_DATA += %D%/system/troubled_suite$(EXEEXT)
EXTRA_PROGRAMS += %D%/system/troubled_suite

include %D%/release/Makefile.inc
