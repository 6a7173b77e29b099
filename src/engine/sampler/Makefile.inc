libcore_la_SOURCES += \
	%D%/aztec_shuffle.c %D%/coupling.c %D%/faces.c %D%/hexagon_shuffle.c %D%/matching.c \
	%D%/sampler.c %D%/sampler.h %D%/spanning_tree.c
nobase_dist_doc_DATA += doc/algorithms/sampling.md
