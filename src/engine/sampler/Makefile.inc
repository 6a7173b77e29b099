libcore_la_SOURCES += \
	%D%/aztec_shuffle.c %D%/hexagon_shuffle.c %D%/sampler.c %D%/sampler.h %D%/spanning_tree.c
nobase_dist_doc_DATA += doc/algorithms/sampling.md
