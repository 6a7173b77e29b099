libcore_la_SOURCES += \
	%D%/catalogue.c \
	%D%/catalogue.h \
	%D%/drawing.c \
	%D%/drawing.h \
	%D%/expression.c \
	%D%/expression.h \
	%D%/numbers.c \
	%D%/picture.c \
	%D%/picture.h \
	%D%/placements.c \
	%D%/polyominoes.c \
	%D%/polyominoes.h \
	%D%/read_problem.c \
	%D%/reading.c \
	%D%/reading.h \
	%D%/settings.c \
	%D%/settings.h \
	%D%/span.c \
	%D%/span.h \
	%D%/tile_gallery.c \
	%D%/tile_list.c \
	%D%/tile_list.h

check_PROGRAMS += tests/text/readers_test
tests_text_readers_test_SOURCES = tests/text/readers_test.c tests/text/readers.h \
	tests/text/catalogue_cases.c tests/text/picture_cases.c tests/text/sheet_cases.c \
	tests/text/syntax_cases.c

nobase_dist_doc_DATA += doc/problems.md
