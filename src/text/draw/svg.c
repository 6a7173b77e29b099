/* The frame and the colours that every SVG picture shares. */
#include "text/draw/draw.h"

void tc_svg_begin(tc_buffer *text, size_t width, size_t height, const char *title)
{
    /* Whole pixels keep the grid sharp. */
    enum { PAGE_PIXELS = 1200, MAX_CELL_PIXELS = 32, MIN_CELL_PIXELS = 4, MAX_PIXELS = 16000 };
    const size_t longest = width > height ? width : height;
    size_t scale = PAGE_PIXELS / longest;
    scale = scale > MAX_CELL_PIXELS ? MAX_CELL_PIXELS : scale;
    if (scale < MIN_CELL_PIXELS)
        scale = longest * MIN_CELL_PIXELS <= MAX_PIXELS ? MIN_CELL_PIXELS : 1;
    tc_buffer_format(text,
                     "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" "
                     "viewBox=\"0 0 %zu %zu\" role=\"img\">\n<title>%s</title>\n"
                     "<rect width=\"%zu\" height=\"%zu\" fill=\"#ffffff\"/>\n",
                     width * scale, height * scale, width, height, title, width, height);
}

const char *tc_svg_colour(unsigned index)
{
    /* Seven of Okabe and Ito's colours, then five of Paul Tol's. */
    static const char *const colours[TC_SVG_COLOURS] = {"#56b4e9", "#f0e442", "#d55e00", "#0072b2",
                                                        "#009e73", "#e69f00", "#cc79a7", "#dddddd",
                                                        "#882255", "#bbcc33", "#ffaabb", "#99ddff"};
    return colours[index % TC_SVG_COLOURS];
}
