libcore_la_SOURCES += %D%/surface.c

check_PROGRAMS += tests/engine/surface_test
tests_engine_surface_test_SOURCES = tests/engine/surface_test.c
nobase_dist_doc_DATA += doc/algorithms/surfaces.md
