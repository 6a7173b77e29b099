libcore_la_SOURCES += \
	%D%/draw.h %D%/probabilities_map.c %D%/shades.c %D%/sheet.c %D%/svg.c %D%/text_forms.c \
	%D%/tile_gallery.c

nobase_dist_doc_DATA += doc/aztec.svg doc/hexagon.svg
