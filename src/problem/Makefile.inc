libcore_la_SOURCES += \
	%D%/board.h %D%/catalogue.c %D%/expression.c %D%/expression.h %D%/private.h %D%/problem.h \
	%D%/task.h %D%/tiles.h \
	%D%/board/board.c %D%/board/edit.c %D%/board/figure.c %D%/board/lattice.c \
	%D%/family/board.c %D%/family/family.c %D%/family/measures.c %D%/family/straighten.c \
	%D%/family/task.c \
	%D%/task/canvas.c %D%/task/directions.c %D%/task/features.c %D%/task/inspection.c \
	%D%/task/positions.c %D%/task/range.c %D%/task/symmetry.c %D%/task/task.c \
	%D%/tiles/graph.c %D%/tiles/items.c %D%/tiles/listing.c %D%/tiles/mirrors.c \
	%D%/tiles/polyforms.c %D%/tiles/shape.c %D%/tiles/tiles.c %D%/tiles/worth.c

command_tests += tests/cli/as_written.sh
check_PROGRAMS += tests/problem/problem_test
tests_problem_problem_test_SOURCES = tests/problem/problem_test.c

AM_CPPFLAGS += -Isrc
BUILT_SOURCES = %D%/catalogue_rows.h
%D%/catalogue.lo: %D%/catalogue_rows.h
%D%/catalogue_rows.h: %D%/catalogue.awk %D%/catalogue.tsv
	$(AM_V_GEN)$(MKDIR_P) %D% && $(AWK) -f $(srcdir)/%D%/catalogue.awk $(srcdir)/%D%/catalogue.tsv >$@.new && mv $@.new $@
CLEANFILES += %D%/catalogue_rows.h
EXTRA_DIST += %D%/catalogue.awk %D%/catalogue.tsv
