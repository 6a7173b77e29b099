libcore_la_SOURCES += \
	%D%/blossoms.c %D%/dissection.c %D%/orientation.c %D%/pair_graph.c %D%/pair_graph.h \
	%D%/pfaffian.c %D%/planar.c %D%/positions.h %D%/twists.c %D%/twists.h
nobase_dist_doc_DATA += doc/algorithms/planar.md
