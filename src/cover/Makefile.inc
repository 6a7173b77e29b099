libcore_la_SOURCES += \
	%D%/cover.c %D%/cover.h %D%/frontier.c %D%/guess.c %D%/guess.h
libcore_la_SOURCES += \
	%D%/lowering/assemble.c %D%/lowering/draft.h %D%/lowering/edges.c \
	%D%/lowering/graph_order.c %D%/lowering/lower.c %D%/lowering/order.c %D%/lowering/pieces.c \
	%D%/lowering/quotient.c %D%/lowering/rules.c
nobase_dist_doc_DATA += doc/algorithms/cover.md
