libcore_la_SOURCES += \
	%D%/blossoms.c %D%/dissection.c %D%/orientation.c %D%/pair_graph.c %D%/pair_graph.h \
	%D%/pfaffian.c %D%/planar.c
