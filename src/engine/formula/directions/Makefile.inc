libcore_la_SOURCES += %D%/aztec.c %D%/directions.c %D%/directions.h %D%/factorials.c \
	%D%/hexagon.c %D%/rectangle.c

check_PROGRAMS += tests/engine/directions_test
nobase_dist_doc_DATA += doc/algorithms/directions.md
