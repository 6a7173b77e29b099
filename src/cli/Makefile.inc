bin_PROGRAMS = tilecount
command_sources = \
	%D%/cli.h %D%/commands/counts.c %D%/commands/families.c %D%/commands/terms.c \
	%D%/commands/tilings.c %D%/configure.c %D%/help.c %D%/invoke.c \
	%D%/output.c %D%/progress_bar.c %D%/report.c %D%/slips.c
tilecount_SOURCES = $(command_sources) %D%/main.c
tilecount_LDADD = libcore.la

if HAVE_MPI
bin_PROGRAMS += tilecount-mpi
endif
tilecount_mpi_SOURCES = $(command_sources) %D%/main_mpi.c
tilecount_mpi_CFLAGS = $(AM_CFLAGS) $(MPI_CFLAGS)
tilecount_mpi_LDADD = libcore.la $(MPI_LIBS)

dist_man_MANS = doc/tilecount.1
nobase_dist_doc_DATA += doc/commands.md doc/python.md doc/recipes.md

# Bash looks a completion up by the command's bare name.
completiondir = $(datadir)/bash-completion/completions
nodist_completion_DATA = completion/tilecount
completion/tilecount: completion/tilecount.bash
	$(AM_V_GEN)$(MKDIR_P) completion && cp $(srcdir)/completion/tilecount.bash $@
CLEANFILES += completion/tilecount
EXTRA_DIST += completion/tilecount.bash

command_tests += tests/cli/cases.sh tests/cli/commands.sh tests/cli/examples.sh \
	tests/cli/layouts.sh tests/cli/manuals.sh tests/cli/usage.sh tests/cli/verify.sh
EXTRA_DIST += tests/cli/harness.sh
