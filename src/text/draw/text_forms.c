/* A tiling as characters: plain, in a terminal's colours, with lines as in the examples of OEIS,
 * or inside JSON. */
#include "text/draw/draw.h"

/* By the one link of a domino's cell; a hole has none. */
static const char halves[16] = {[0] = ' ',
                                [TC_LINK_UP] = 'V',
                                [TC_LINK_DOWN] = 'A',
                                [TC_LINK_LEFT] = '>',
                                [TC_LINK_RIGHT] = '<'};

/* A board with a zero side has no rows to draw, however long its other side. */
static size_t drawn_rows(const tc_tiling *tiling)
{
    return tiling->cols && tiling->layers ? tiling->rows : 0;
}

static char character_at(const tc_sheet *sheet, size_t cell)
{
    const uint32_t piece = sheet->tiling->piece[cell];
    if (piece == TC_NO_PIECE)
        return sheet->flags && sheet->flags[cell] ? '.' : ' ';
    return (char)(sheet->letters ? sheet->letters[piece]
                                 : halves[sheet->tiling->links[cell] % sizeof halves]);
}

/* One row of one layer, from its first cell. Long listings spend their time here. */
static inline char *write_row(char *restrict out, const tc_sheet *restrict sheet, size_t first)
{
    const size_t rows = sheet->tiling->rows, cols = sheet->tiling->cols;
    const uint8_t *links = sheet->tiling->links + first;
    if (!sheet->letters && !sheet->flags)
        for (size_t col = 0; col < cols; col++)
            out[col] = halves[links[col * rows] % sizeof halves];
    else
        for (size_t col = 0; col < cols; col++)
            out[col] = character_at(sheet, first + col * rows);
    return out + cols;
}

/* Black on the nearest of a terminal's 256 colours to those of SVG, or a reset for -1. */
static void switch_colour(tc_buffer *text, int *current, int shade)
{
    static const int colours[8] = {117, 227, 166, 32, 36, 214, 175, 253};
    if (shade != *current)
        tc_buffer_format(text, shade < 0 ? "\033[0m" : "\033[38;5;16;48;5;%dm", colours[shade & 7]);
    *current = shade;
}

void tc_draw_coloured(tc_sheet *sheet)
{
    const tc_tiling *tiling = sheet->tiling;
    tc_buffer *text = &sheet->out.buffer;
    int current = -1;
    for (size_t row = 0; row < drawn_rows(tiling); row++)
        for (size_t layer = 0, cell = row; layer < tiling->layers; layer++) {
            for (size_t col = 0; col < tiling->cols; col++, cell += tiling->rows) {
                const uint32_t piece = tiling->piece[cell];
                switch_colour(text, &current, piece == TC_NO_PIECE ? -1 : sheet->shades[piece]);
                tc_buffer_add(text, &(char){character_at(sheet, cell)}, 1);
            }
            switch_colour(text, &current, -1);
            tc_buffer_add_text(text, layer + 1 < tiling->layers ? " | " : "\n");
        }
    tc_buffer_add_text(text, "\n");
}

void tc_draw_plain(tc_sheet *sheet)
{
    const size_t rows = drawn_rows(sheet->tiling), cols = sheet->tiling->cols;
    const size_t layers = sheet->tiling->layers, width = layers * (cols + strlen(" | ")) - 2;
    char *out = tc_buffer_extend(&sheet->out.buffer, rows * width + 1);
    if (!out)
        return;
    for (size_t row = 0; row < rows; row++) {
        out = write_row(out, sheet, row);
        for (size_t layer = 1; layer < layers; layer++)
            out = write_row(stpcpy(out, " | "), sheet, layer * rows * cols + row);
        *out++ = '\n';
    }
    *out = '\n';
}

/* ---- JSON ---- */

/* Room is made once, for a comma and ten digits each, since long listings spend their time here. */
static void add_indices(tc_buffer *text, const uint32_t *indices, size_t count, size_t stride)
{
    char *out = tc_buffer_extend(text, 11 * count + 2);
    if (!out)
        return;
    *out++ = '[';
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = indices[i * stride];
        if (i)
            *out++ = ',';
        out = index == TC_NO_PIECE ? stpcpy(out, "null") : tc_put_number(out, index);
    }
    *out++ = ']';
    tc_buffer_truncate(text, (size_t)(out - text->text));
}

/* The rows go on from one layer to the next. */
void tc_draw_json(tc_sheet *sheet)
{
    const tc_tiling *tiling = sheet->tiling;
    const size_t rows = tiling->rows, cols = tiling->cols,
                 lines = drawn_rows(tiling) * tiling->layers;
    tc_buffer *text = &sheet->out.buffer;
    tc_buffer_format(text, "{\"rows\":%zu,\"cols\":%zu,\"layers\":%zu,\"picture\":[", rows, cols,
                     tiling->layers);
    for (size_t line = 0; line < lines; line++) {
        tc_buffer_add_text(text, line ? ",\"" : "\"");
        char *out = tc_buffer_extend(text, cols);
        if (out)
            write_row(out, sheet, line / rows * rows * cols + line % rows);
        tc_buffer_add_text(text, "\"");
    }
    tc_buffer_add_text(text, "],\"pieces\":[");
    for (size_t line = 0; line < lines; line++) {
        tc_buffer_add(text, ",", line > 0);
        add_indices(text, tiling->piece + line / rows * rows * cols + line % rows, cols, rows);
    }
    tc_buffer_add_text(text, "],\"tiles\":");
    add_indices(text, tiling->tile, tiling->pieces, 1);
    tc_buffer_add_text(text, "}\n");
}

void tc_draw_named_cells(tc_sheet *sheet)
{
    const tc_tiling *tiling = sheet->tiling;
    const bool json = sheet->out.format == TC_FORMAT_JSON;
    tc_buffer *text = &sheet->out.buffer;
    TC_SCOPED(tc_buffer_clear) tc_buffer name = {0};
    tc_buffer_add_text(text, json ? "{\"pieces\":[" : "");
    for (size_t piece = 0; piece < tiling->pieces; piece++) {
        const tc_tile *tile = &sheet->task.tiles.tiles[tiling->tile[piece]];
        if (json)
            tc_buffer_add_text(text, piece ? ",[" : "[");
        else if (tile->named)
            tc_buffer_format(text, "%s: ", tile->name);
        for (uint32_t cell = sheet->first[piece]; cell != UINT32_MAX; cell = sheet->next[cell]) {
            tc_buffer_add(text, json ? "," : " ", cell != sheet->first[piece]);
            tc_buffer_truncate(&name, 0);
            tc_graph_add_cell_name(&name, &sheet->problem->graph, cell % tiling->rows,
                                   cell / tiling->rows, tiling->cols);
            tc_add_as_text(text, sheet->out.format, name.failed ? "" : name.text);
        }
        tc_buffer_add_text(text, json ? "]" : "\n");
    }
    tc_buffer_add(text, "]", json);
    if (json && !sheet->problem->graph.is_exact_cover) {
        tc_buffer_add_text(text, ",\"tiles\":");
        add_indices(text, tiling->tile, tiling->pieces, 1);
    }
    tc_buffer_add_text(text, json ? "}\n" : "\n");
    text->failed |= name.failed;
}

/* ---- Lines ---- */

static bool ends_at(const tc_tiling *tiling, size_t cell, uint8_t side)
{
    return tiling->piece[cell] != TC_NO_PIECE && !(tiling->links[cell] & side);
}

bool tc_has_wall(const tc_tiling *tiling, size_t layer, bool of_rows, size_t line, size_t along)
{
    const size_t step = of_rows ? 1 : tiling->rows;
    const size_t after =
        (layer * tiling->cols + (of_rows ? along : line)) * tiling->rows + (of_rows ? line : along);
    return (line < (of_rows ? tiling->rows : tiling->cols) &&
            ends_at(tiling, after, of_rows ? TC_LINK_UP : TC_LINK_LEFT)) ||
           (line && ends_at(tiling, after - step, of_rows ? TC_LINK_DOWN : TC_LINK_RIGHT));
}

/* A line of text has the walls of one row, and the grid line under that row. A hole between two
 * pieces is X and a cell left empty is o, since either would look like a piece. */
void tc_draw_lines(const tc_sheet *sheet, char *canvas, size_t pitch)
{
    const tc_tiling *tiling = sheet->tiling;
    for (size_t line = 0; line <= tiling->rows; line++, canvas += pitch) {
        bool left = false;
        size_t gap = SIZE_MAX; /* where the cells after the last piece start */
        for (size_t col = 0; col <= tiling->cols; col++) {
            const bool within = col < tiling->cols;
            const bool right = within && tc_has_wall(tiling, 0, true, line, col);
            const size_t cell = (col - !within) * tiling->rows + line - 1;
            const bool filled = line && tiling->piece[cell] != TC_NO_PIECE;
            if (line && tc_has_wall(tiling, 0, false, col, line - 1))
                canvas[2 * col] = '|';
            else if (filled ? left && right : left || right)
                canvas[2 * col] = filled ? '_' : '.';
            if (line && within && !filled && sheet->flags && sheet->flags[cell])
                canvas[2 * col + 1] = 'o';
            else if (right)
                canvas[2 * col + 1] = '_';
            for (; filled && gap < col; gap++)
                canvas[2 * gap + 1] = canvas[2 * gap + 1] == 'o' ? 'o' : 'X';
            gap = filled ? col + 1 : gap;
            left = right;
        }
    }
}

void tc_add_canvas(tc_buffer *text, const char *canvas, size_t pitch, size_t lines)
{
    for (size_t line = 0; line < lines; line++, canvas += pitch) {
        size_t length = pitch;
        while (length && canvas[length - 1] == ' ')
            length--;
        tc_buffer_add(text, canvas, length);
        tc_buffer_add_text(text, "\n");
    }
}
