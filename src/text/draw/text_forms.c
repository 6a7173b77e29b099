/* A tiling as characters: plain, in a terminal's colours, or inside JSON. */
#include <string.h>

#include "text/draw/draw.h"

#define LAYER_GAP " | "

enum { CAPITALS = 26, GAP_LENGTH = sizeof LAYER_GAP - 1 };

static const char letters[TC_SHADES + 1] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/* By the one link of a domino's cell; a hole has none. */
static const char halves[16] = {[0] = ' ',
                                [TC_LINK_UP] = 'V',
                                [TC_LINK_DOWN] = 'A',
                                [TC_LINK_LEFT] = '>',
                                [TC_LINK_RIGHT] = '<'};

/* While there are enough capitals, each piece has its own. */
bool tc_letters_need_shades(const tc_tiling *tiling)
{
    return !tiling->dominoes && tiling->pieces > CAPITALS;
}

static char character_at(const tc_tiling *tiling, const tc_lettering *style, size_t cell)
{
    const uint32_t piece = tiling->piece[cell];
    if (piece == TC_NO_PIECE)
        return style->flags && style->flags[cell] ? '.' : ' ';
    if (style->of_piece)
        return style->of_piece[piece];
    if (tiling->dominoes)
        return halves[tiling->links[cell] % sizeof halves];
    return letters[tc_letters_need_shades(tiling) ? style->shades[piece] : piece];
}

/* A board with a zero side has no rows to draw, however long its other side. */
static size_t drawn_rows(const tc_tiling *tiling)
{
    return tiling->cols && tiling->layers ? tiling->rows : 0;
}

/* Long listings spend their time here. */
static void write_dominoes(char *restrict out, const uint8_t *restrict links, size_t rows,
                           size_t cols)
{
    for (size_t row = 0; row < rows; row++) {
        for (size_t col = 0; col < cols; col++)
            *out++ = halves[links[col * rows + row] % sizeof halves];
        *out++ = '\n';
    }
}

static void write_letters(char *out, const tc_tiling *tiling, const tc_lettering *style)
{
    for (size_t row = 0; row < drawn_rows(tiling); row++) {
        for (size_t layer = 0, cell = row; layer < tiling->layers; layer++) {
            if (layer) {
                memcpy(out, LAYER_GAP, GAP_LENGTH);
                out += GAP_LENGTH;
            }
            for (size_t col = 0; col < tiling->cols; col++, cell += tiling->rows)
                *out++ = character_at(tiling, style, cell);
        }
        *out++ = '\n';
    }
}

void tc_draw_plain(tc_buffer *text, const tc_tiling *tiling, const tc_lettering *style)
{
    const size_t rows = drawn_rows(tiling);
    const size_t length = rows * (tiling->layers * (tiling->cols + GAP_LENGTH) - GAP_LENGTH + 1);
    char *out = tc_buffer_extend(text, length + 1);
    if (!out)
        return;
    if (tiling->dominoes && !style->flags && !style->of_piece)
        write_dominoes(out, tiling->links, rows, tiling->cols);
    else
        write_letters(out, tiling, style);
    out[length] = '\n';
}

/* Black on the nearest of a terminal's 256 colours to the SVG palette, or a reset for -1. */
static void switch_colour(tc_buffer *text, int *current, int shade)
{
    static const int colours[8] = {117, 227, 166, 32, 36, 214, 175, 253};
    if (shade != *current && shade < 0)
        tc_buffer_add_text(text, "\033[0m");
    else if (shade != *current)
        tc_buffer_format(text, "\033[38;5;16;48;5;%dm", colours[shade % 8]);
    *current = shade;
}

void tc_draw_coloured(tc_buffer *text, const tc_tiling *tiling, const tc_lettering *style)
{
    int current = -1;
    for (size_t row = 0; row < drawn_rows(tiling); row++) {
        for (size_t layer = 0, cell = row; layer < tiling->layers; layer++) {
            for (size_t col = 0; col < tiling->cols; col++, cell += tiling->rows) {
                const uint32_t piece = tiling->piece[cell];
                const char character = character_at(tiling, style, cell);
                switch_colour(text, &current, piece == TC_NO_PIECE ? -1 : style->shades[piece]);
                tc_buffer_add(text, &character, 1);
            }
            switch_colour(text, &current, -1);
            tc_buffer_add_text(text, layer + 1 < tiling->layers ? LAYER_GAP : "\n");
        }
    }
    tc_buffer_add_text(text, "\n");
}

static void add_index(tc_buffer *text, uint32_t index, bool first)
{
    char digits[12], *start = digits + sizeof digits;
    if (index == TC_NO_PIECE) {
        tc_buffer_add_text(text, first ? "null" : ",null");
        return;
    }
    do
        *--start = (char)('0' + index % 10);
    while (index /= 10);
    if (!first)
        *--start = ',';
    tc_buffer_add(text, start, (size_t)(digits + sizeof digits - start));
}

/* The first cell of the line-th row, counting on from one layer to the next. */
static size_t line_start(const tc_tiling *tiling, size_t line)
{
    return line / tiling->rows * tiling->rows * tiling->cols + line % tiling->rows;
}

void tc_draw_json(tc_buffer *text, const tc_tiling *tiling, const tc_lettering *style)
{
    const size_t lines = drawn_rows(tiling) * tiling->layers, rows = tiling->rows;
    tc_buffer_format(text, "{\"rows\":%zu,\"cols\":%zu,\"layers\":%zu,\"picture\":[", rows,
                     tiling->cols, tiling->layers);
    for (size_t line = 0; line < lines; line++) {
        tc_buffer_add_text(text, line ? ",\"" : "\"");
        char *out = tc_buffer_extend(text, tiling->cols);
        for (size_t col = 0; out && col < tiling->cols; col++)
            out[col] = character_at(tiling, style, line_start(tiling, line) + col * rows);
        tc_buffer_add_text(text, "\"");
    }
    tc_buffer_add_text(text, "],\"pieces\":[");
    for (size_t line = 0; line < lines; line++) {
        tc_buffer_add_text(text, line ? ",[" : "[");
        for (size_t col = 0; col < tiling->cols; col++)
            add_index(text, tiling->piece[line_start(tiling, line) + col * rows], !col);
        tc_buffer_add_text(text, "]");
    }
    tc_buffer_add_text(text, "],\"tiles\":[");
    for (size_t piece = 0; piece < tiling->pieces; piece++)
        add_index(text, tiling->tile[piece], !piece);
    tc_buffer_add_text(text, "]}\n");
}
