libcore_la_SOURCES += \
	%D%/expression.c \
	%D%/expression.h \
	%D%/lines.h \
	%D%/numbers.c \
	%D%/polyominoes.c \
	%D%/polyominoes.h \
	%D%/read_problem.c \
	%D%/settings.c \
	%D%/settings.h \
	%D%/span.c \
	%D%/span.h \
	%D%/tile_list.c \
	%D%/tile_list.h
