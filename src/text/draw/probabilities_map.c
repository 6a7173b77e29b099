/* Draws each domino position as a lozenge from the centre of one of its cells to the centre of the
 * other, coloured by its probability. All coordinates are integers, so no locale can change them.
 */
#include "text/draw/draw.h"

enum { CELL = 100, ROW_PITCH = 87, WIDEST_LABELLED = 14, SHADES = 1000, STOPS = 5 };

/* Five points of viridis (Smith and van der Walt), whose lightness rises steadily: it reads the
 * same in grey and to colour-blind eyes. */
static const unsigned char stops[STOPS][3] = {
    {68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}};

uint64_t tc_round_share(mpz_srcptr part, mpz_srcptr whole, uint64_t scale)
{
    TC_INTEGER(halves);
    mpz_mul_ui(halves, part, 2 * scale);
    mpz_tdiv_q(halves, halves, whole);
    return (mpz_get_ui(halves) + 1) / 2;
}

static unsigned colour_of(unsigned shade)
{
    const unsigned step = SHADES / (STOPS - 1), stop = shade < SHADES ? shade / step : STOPS - 2;
    const unsigned past = shade - stop * step;
    unsigned colour = 0;
    for (unsigned i = 0; i < 3; i++)
        colour = colour << 8 | (stops[stop][i] * (step - past) + stops[stop + 1][i] * past) / step;
    return colour;
}

/* A position over a joined edge sticks out of the board, on the right or below. */
static void draw_cells(tc_buffer *svg, const tc_probabilities *p)
{
    tc_buffer_add_text(svg, "<path fill=\"#f2f2f2\" stroke=\"#bbb\" stroke-width=\"2\" d=\"");
    for (size_t i = 0; i < 2 * p->length; i++) {
        const tc_position *at = &p->positions[i / 2];
        const size_t row = at->row + (i % 2 && !at->horizontal),
                     col = at->col + (i % 2 && at->horizontal);
        if (row < p->rows && col < p->cols)
            tc_buffer_format(svg, "M%zu %zuh%dv%dh-%dz", col * CELL, row * CELL, CELL, CELL, CELL);
    }
    tc_buffer_add_text(svg, "\"/>\n");
}

/* Lozenges are slim enough to show their direction where labelled, and else fill the board. */
static void draw_position(tc_buffer *svg, const tc_position *at, mpz_srcptr tilings, bool labelled)
{
    const unsigned shade = (unsigned)tc_round_share(at->tilings, tilings, SHADES);
    const int across = labelled ? CELL * 36 / 100 : CELL / 2;
    const int dx = at->horizontal ? CELL / 2 : across, dy = at->horizontal ? across : CELL / 2;
    const size_t x = at->col * CELL + (at->horizontal ? CELL : CELL / 2);
    const size_t y = at->row * CELL + (at->horizontal ? CELL / 2 : CELL);
    tc_buffer_format(svg, "<path fill=\"#%06x\" d=\"M%zu %zul%d %d %d %d %d %dz\"/>\n",
                     colour_of(shade), x - (size_t)dx, y, dx, -dy, dx, dy, -dx, dy);
    if (labelled)
        tc_buffer_format(svg, "<text x=\"%zu\" y=\"%zu\" fill=\"%s\">%u</text>\n", x, y + 8,
                         shade < SHADES * 55 / 100 ? "#fff" : "#000",
                         (unsigned)tc_round_share(at->tilings, tilings, 100));
}

/* On a staggered lattice a column is half a cell wide, and a row 0.87 of one high. A triangle's
 * centre is a third of the way up from its base. */
static void draw_staggered(tc_buffer *svg, const tc_probabilities *p, size_t i, size_t up_parity)
{
    const tc_position *at = &p->positions[i];
    const size_t rows[] = {at->row, at->end_row}, cols[] = {at->col, at->end_col};
    const bool triangles = p->lattice == TC_LATTICE_TRIANGULAR;
    long x[2], y[2];
    for (unsigned end = 0; end < 2; end++) {
        x[end] = (long)(cols[end] + 1) * CELL / 2;
        y[end] = (long)rows[end] * ROW_PITCH +
                 (triangles && (rows[end] + cols[end]) % 2 != up_parity ? 1 : 2) * ROW_PITCH / 3;
    }
    /* The other two corners are the ends of the side that the cells share. */
    const long thirds = triangles ? 3 : 1, across = (y[0] - y[1]) * thirds * CELL / (2 * ROW_PITCH),
               down = (x[1] - x[0]) * thirds * 2 * ROW_PITCH / (3 * CELL), sum_x = x[0] + x[1],
               sum_y = y[0] + y[1];
    tc_buffer_format(svg, "<path fill=\"#%06x\" d=\"M%ld %ld %ld %ld %ld %ld %ld %ldz\"/>\n",
                     colour_of((unsigned)tc_round_share(at->tilings, p->tilings, SHADES)), x[0],
                     y[0], (sum_x + across) / 2, (sum_y + down) / 2, x[1], y[1],
                     (sum_x - across) / 2, (sum_y - down) / 2);
}

/* Only a triangle with its apex up has a neighbour below. */
static size_t find_up_parity(const tc_probabilities *p)
{
    for (size_t i = 0; i < p->length; i++)
        if (!p->positions[i].horizontal)
            return (p->positions[i].row + p->positions[i].col) % 2;
    return 0;
}

/* In a box 1000 wide and 130 high. */
static void draw_legend(tc_buffer *svg, size_t left, size_t top, size_t width)
{
    tc_buffer_format(
        svg,
        "<svg x=\"%zu\" y=\"%zu\" width=\"%zu\" height=\"%zu\" viewBox=\"0 0 1000 130\""
        " font-size=\"28\">\n<linearGradient id=\"scale\">",
        left, top, width, width * 130 / 1000);
    for (unsigned i = 0; i < STOPS; i++)
        tc_buffer_format(svg, "<stop offset=\"%u%%\" stop-color=\"#%06x\"/>", i * 100 / (STOPS - 1),
                         colour_of(i * SHADES / (STOPS - 1)));
    tc_buffer_add_text(
        svg, "</linearGradient>\n"
             "<text x=\"500\" y=\"30\">Share of the tilings that use each domino</text>\n"
             "<rect x=\"60\" y=\"46\" width=\"880\" height=\"34\" fill=\"url(#scale)\"/>\n");
    for (unsigned i = 0; i < STOPS; i++)
        tc_buffer_format(svg, "<text x=\"%u\" y=\"112\">%u%%</text>\n", 60 + i * 880 / (STOPS - 1),
                         i * 100 / (STOPS - 1));
    tc_buffer_add_text(svg, "</svg>\n");
}

void tc_draw_probabilities(tc_buffer *svg, const tc_probabilities *probabilities)
{
    /* The frame is measured in half cells, which leaves the labels room. */
    const bool square = probabilities->lattice == TC_LATTICE_SQUARE;
    const size_t half = CELL / 2, up_parity = find_up_parity(probabilities);
    const size_t rows =
                     square ? 2 * probabilities->rows : probabilities->rows * ROW_PITCH / half + 1,
                 cols = square ? 2 * probabilities->cols : probabilities->cols + 1;
    const size_t longer = rows > cols ? rows : cols, side = longer > 12 ? longer : 12;
    const bool labelled = square && side / 2 <= WIDEST_LABELLED;
    const size_t margin = 1 + side / 60, legend = side * 3 / 4;
    const size_t width = (cols > legend ? cols : legend) + 2 * margin;
    tc_svg_begin(svg, width, rows + 2 * margin + legend * 130 / 1000 + 1, "Domino probabilities");
    tc_buffer_format(svg,
                     "<g transform=\"scale(0.02)\" font-family=\"sans-serif\""
                     " text-anchor=\"middle\">\n"
                     "<g transform=\"translate(%zu %zu)\" font-size=\"24\"%s>\n",
                     (width - cols) * half / 2, margin * half,
                     labelled ? "" : " shape-rendering=\"crispEdges\"");
    if (labelled)
        draw_cells(svg, probabilities);
    for (size_t i = 0; i < probabilities->length; i++)
        if (square)
            draw_position(svg, &probabilities->positions[i], probabilities->tilings, labelled);
        else
            draw_staggered(svg, probabilities, i, up_parity);
    tc_buffer_add_text(svg, "</g>\n");
    draw_legend(svg, (width - legend) * half / 2, (rows + 2 * margin) * half, legend * half);
    tc_buffer_add_text(svg, "</g>\n</svg>\n");
}
