libcore_la_SOURCES += \
	%D%/batches/batch.c %D%/batches/batches.h %D%/batches/job_file.c \
	%D%/batches/job_problem.c %D%/cells.c %D%/drawing.c %D%/drawing.h %D%/expression.c \
	%D%/graphs/adjacency.c %D%/graphs/choice.c %D%/graphs/draft.c \
	%D%/graphs/edges.c %D%/graphs/exact_cover.c %D%/graphs/graph6.c %D%/graphs/graph_file.c \
	%D%/graphs/graph_file.h %D%/graphs/graphs.h %D%/graphs/matrix.c \
	%D%/graphs/numbered.c %D%/graphs/table.c %D%/numbers.c \
	%D%/picture.c %D%/picture.h %D%/polyominoes.c \
	%D%/read_board.c %D%/problem_reader.h %D%/read_problem.c %D%/record_reader.c \
	%D%/record_reader.h %D%/settings.c %D%/settings.h %D%/terms/term_file.c \
	%D%/terms/term_json.c %D%/terms/term_tables.c %D%/terms/term_words.c %D%/terms/terms.h \
	%D%/tile_list.c

check_PROGRAMS += tests/text/read/readers_test
tests_text_read_readers_test_SOURCES = \
	tests/text/read/catalogue_cases.c \
	tests/text/read/picture_cases.c \
	tests/text/read/readers.h \
	tests/text/read/readers_test.c \
	tests/text/read/sheet_cases.c \
	tests/text/read/syntax_cases.c

nobase_dist_doc_DATA += doc/files.md doc/problems.md
