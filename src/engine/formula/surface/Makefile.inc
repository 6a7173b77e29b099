libcore_la_SOURCES += %D%/surface.c %D%/surface_formula.c %D%/surface_formula.h
