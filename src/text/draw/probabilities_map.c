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
        const size_t row = i % 2 ? at->end_row : at->row, col = i % 2 ? at->end_col : at->col;
        if (row < p->rows && col < p->cols)
            tc_buffer_format(svg, "M%zu %zuh%dv%dh-%dz", col * CELL, row * CELL, CELL, CELL, CELL);
    }
    tc_buffer_add_text(svg, "\"/>\n");
}

/* In hundredths of a cell's width. On a staggered lattice a column is half a cell wide, and a row
 * 0.87 of one high. A triangle's centre is a third of the way up from its base. */
typedef struct centre {
    long x, y;
} centre;

static centre centre_of(tc_lattice lattice, size_t row, size_t col, size_t up_parity)
{
    if (lattice == TC_LATTICE_SQUARE)
        return (centre){(long)col * CELL + CELL / 2, (long)row * CELL + CELL / 2};
    const bool points_down = lattice == TC_LATTICE_TRIANGULAR && (row + col) % 2 != up_parity;
    return (centre){(long)(col + 1) * CELL / 2,
                    (long)row * ROW_PITCH + (points_down ? 1 : 2) * ROW_PITCH / 3};
}

/* A lozenge is as broad as the side that its cells share, so that together they fill the board. One
 * that is labelled is slimmer, to show its direction. */
static void draw_position(tc_buffer *svg, const tc_probabilities *p, const tc_position *at,
                          size_t up_parity, bool labelled)
{
    static const long side_to_length[] = {
        [TC_LATTICE_SQUARE] = 100, [TC_LATTICE_TRIANGULAR] = 173, [TC_LATTICE_HEXAGONAL] = 58};
    const long percent = labelled ? 72 : side_to_length[p->lattice];
    const centre from = centre_of(p->lattice, at->row, at->col, up_parity);
    const centre to = centre_of(p->lattice, at->end_row, at->end_col, up_parity);
    const long x = (from.x + to.x) / 2, across = (from.y - to.y) * percent / 200;
    const long y = (from.y + to.y) / 2, down = (to.x - from.x) * percent / 200;
    const unsigned shade = (unsigned)tc_round_share(at->tilings, p->tilings, SHADES);
    tc_buffer_format(svg, "<path fill=\"#%06x\" d=\"M%ld %ld %ld %ld %ld %ld %ld %ldz\"/>\n",
                     colour_of(shade), from.x, from.y, x - across, y - down, to.x, to.y, x + across,
                     y + down);
    if (labelled)
        tc_buffer_format(svg, "<text x=\"%ld\" y=\"%ld\" fill=\"%s\">%u</text>\n", x, y + 8,
                         shade < SHADES * 55 / 100 ? "#fff" : "#000",
                         (unsigned)tc_round_share(at->tilings, p->tilings, 100));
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
    const size_t rows = probabilities->rows * (square ? CELL : ROW_PITCH) / half + !square;
    const size_t cols = square ? 2 * probabilities->cols : probabilities->cols + 1;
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
        draw_position(svg, probabilities, &probabilities->positions[i], up_parity, labelled);
    tc_buffer_add_text(svg, "</g>\n");
    draw_legend(svg, (width - legend) * half / 2, (rows + 2 * margin) * half, legend * half);
    tc_buffer_add_text(svg, "</g>\n</svg>\n");
}
