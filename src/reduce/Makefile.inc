libcore_la_SOURCES += \
	%D%/burnside.c %D%/family_recurrence.c %D%/fault_free.c %D%/from_split.c %D%/long_strip.c \
	%D%/one_piece.c %D%/order_bound.c %D%/reductions.c %D%/reductions.h %D%/simplify.c \
	%D%/strip.c %D%/strip.h %D%/strip_recurrence.c

check_PROGRAMS += tests/reduce/reduce_test

nobase_dist_doc_DATA += doc/algorithms/reductions.md
