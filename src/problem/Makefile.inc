libcore_la_SOURCES += \
	%D%/board.c %D%/board.h %D%/board_edit.c %D%/catalogue.c %D%/catalogue.h %D%/definition.h \
	%D%/family.c %D%/family.h %D%/family_task.c %D%/features.c %D%/features.h \
	%D%/first_board.c %D%/lattice.c %D%/lattice.h %D%/orient.c %D%/orient.h %D%/pattern.c \
	%D%/pattern.h %D%/tally.c %D%/task.c %D%/task.h %D%/task_area.c %D%/task_positions.c \
	%D%/task_positions.h %D%/task_symmetry.c %D%/tile_set.c %D%/tile_set.h %D%/tiles.c \
	%D%/tiles.h %D%/tiling.c %D%/tiling.h

check_PROGRAMS += tests/problem/problem_test
tests_problem_problem_test_SOURCES = tests/problem/problem_test.c
