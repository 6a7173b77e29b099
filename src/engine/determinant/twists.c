/* Coupling from the past (Propp and Wilson), on the twists of faces.
 *
 * Where every second edge round a face is matched, a twist exchanges them for the others. Once the
 * edges that lie in no perfect matching are gone, and one face of each part is left alone, twists
 * link all perfect matchings, and order them between a highest and a lowest. Twisting a face up or
 * down on a coin keeps that order. So when those two meet, every start gives the same result.
 *
 * Each edge has two bits, for the upper matching and the lower. On a board of squares they lie in
 * two planes, of upright dominoes and of flat ones, by their first cells. Row r of a column is pair
 * r / depth of its word r % depth. The depth is even, so the 2x2 squares of a word share no cell,
 * and are twisted all at once. */
#include "engine/determinant/pair_graph.h"

#include <string.h>

enum { UPPER = 1, LOWER = 2, MOST_EPOCHS = 56 };

/* The wait for a face to be twisted grows exponentially with its edges. On a board of squares, many
 * holes also hold each other back. */
enum {
    LONGEST_FACE = 24,
    LONGEST_AMONG_SQUARES = 16,
    SQUARES_PER_HOLE = 100,
    HOLES_ON_ANY_BOARD = 2
};

typedef struct survey {
    const tc_pair_graph *graph;
    const uint64_t *bit_of;
    uint32_t *part, *stack, *cursor, *finished; /* for each vertex */
    uint32_t *longest, *outer;                  /* for each part: of its largest face */
    uint32_t *next, *seen;                      /* for each dart */
} survey;

/* A depth-first search that steps to a neighbour's partner, and marks what it reaches. */
static void explore(const survey *s, uint32_t root, uint32_t mark, size_t *finished)
{
    const tc_pair_graph *graph = s->graph;
    s->part[s->stack[0] = root] = mark;
    for (size_t depth = 1; depth;) {
        const uint32_t v = s->stack[depth - 1], i = graph->first[v] + s->cursor[v]++;
        if (i == graph->first[v + 1]) {
            s->finished[(*finished)++] = v;
            depth--;
            continue;
        }
        const uint32_t beyond = graph->partner[tc_dart_head(graph, graph->darts[i])];
        if (!s->part[beyond])
            s->part[s->stack[depth++] = beyond] = mark;
    }
}

/* An edge lies in some perfect matching just when its ends are in one strong component of those
 * steps. From the white vertices the steps run backwards, as Kosaraju's second search needs. */
static void find_parts(const survey *s)
{
    const uint32_t *partner = s->graph->partner;
    size_t finished = 0;
    for (uint32_t v = 0; v < s->graph->vertices; v++)
        if (!s->graph->is_white[v] && !s->part[v])
            explore(s, v, 1, &finished);
    const size_t blacks = finished;
    for (size_t i = blacks; i-- > 0;)
        if (!s->part[partner[s->finished[i]]])
            explore(s, partner[s->finished[i]], (uint32_t)i + 1, &finished);
    for (size_t i = 0; i < blacks; i++)
        s->part[s->finished[i]] = s->part[partner[s->finished[i]]];
}

static bool is_usable(const survey *s, uint32_t dart)
{
    return s->part[tc_dart_tail(s->graph, dart)] == s->part[tc_dart_head(s->graph, dart)];
}

/* Writes the bits of the edges round a face, and returns how many they are. */
static uint32_t trace(const survey *s, uint64_t *bits, uint32_t start, uint32_t round)
{
    uint32_t length = 0;
    for (uint32_t d = start; s->seen[d] != round;) {
        s->seen[d] = round;
        bits[length++] = s->bit_of[d / 2];
        for (d = s->next[d]; !is_usable(s, d);)
            d = s->next[d ^ 1];
    }
    return length;
}

/* Every face starts with a dart towards a white vertex, so "up" means the same on all. */
static void list_faces(tc_twists *t, const survey *s)
{
    for (uint32_t round = 1; round <= 2; round++)
        for (uint32_t d = 0; d < 2 * s->graph->edge_count; d++) {
            const uint32_t head = tc_dart_head(s->graph, d), part = s->part[head];
            if (!s->graph->is_white[head] || !is_usable(s, d) || s->seen[d] == round)
                continue;
            const uint32_t length = trace(s, t->bits + t->first[t->faces], d, round);
            if (round == 1 && length > s->longest[part]) {
                s->longest[part] = length;
                s->outer[part] = d;
            } else if (round == 2 && d != s->outer[part]) {
                t->first[t->faces + 1] = t->first[t->faces] + length;
                t->faces++;
            }
        }
}

static inline uint64_t pair_at(const uint64_t *state, uint64_t bit)
{
    return state[bit / 64] >> bit % 64 & (UPPER | LOWER);
}

/* Twists those of the chosen matchings that hold the face's edges of one parity. */
static inline uint64_t twist(const tc_twists *t, uint64_t *state, size_t face, unsigned parity,
                             uint64_t chosen)
{
    const uint64_t *bits = t->bits + t->first[face], *end = t->bits + t->first[face + 1];
    for (const uint64_t *bit = bits; bit < end; bit += 2)
        chosen &= pair_at(state, bit[parity]);
    for (const uint64_t *bit = bits; chosen && bit < end; bit++)
        state[*bit / 64] ^= chosen << *bit % 64;
    return chosen;
}

static tc_status find_extremes(const tc_twists *t)
{
    for (uint32_t v = 0; v < t->graph->vertices; v++) {
        const uint64_t bit = t->bit_of[tc_matched_dart(t->graph, v) / 2];
        if (t->graph->is_white[v])
            t->extremes[bit / 64] |= (uint64_t)(UPPER | LOWER) << bit % 64;
    }
    for (uint64_t moved = 1; moved;) {
        moved = 0;
        for (size_t face = 0; face < t->faces; face++) {
            moved |= twist(t, t->extremes, face, 0, UPPER);
            moved |= twist(t, t->extremes, face, 1, LOWER);
        }
        TC_TRY(tc_budget_tick(t->graph->budget, 4 * t->faces + 1, -1));
    }
    return TC_OK;
}

static void place_edges(tc_twists *t, const tc_cover *cover, const tc_task *grid)
{
    const size_t rows = grid ? grid->board.size[TC_ROW] : 0;
    t->depth = (rows + 63) / 64 * 2;
    t->plane = grid ? t->depth * grid->board.size[TC_COL] : 0;
    t->words = grid ? 2 * t->plane : t->graph->edge_count;
    for (size_t edge = 0; edge < t->graph->edge_count; edge++) {
        t->bit_of[edge] = 64 * edge;
        if (!grid)
            continue;
        tc_placement domino;
        tc_cover_pieces(&domino, cover, &grid->board, &t->graph->edges[edge].placement, 1);
        const bool flat = grid->tiles.tiles->shapes[domino.shape].extent[TC_COL] == 2;
        const uint64_t row = domino.offset.at[TC_ROW], col = domino.offset.at[TC_COL];
        t->bit_of[edge] =
            64 * (flat * t->plane + col * t->depth + row % t->depth) + row / t->depth * 2;
    }
}

/* Moves the 2x2 squares from the list to their plane, at their least bit, which is the left edge's.
 */
static void separate_squares(tc_twists *t)
{
    size_t kept = 0;
    for (size_t face = 0, from = 0; face < t->faces; face++) {
        const uint64_t *bits = t->bits + from;
        const uint32_t length = t->first[face + 1] - (uint32_t)from;
        uint64_t least = *bits;
        for (size_t i = 0; i < length; i++)
            least = bits[i] < least ? bits[i] : least;
        from += length;
        if (length == 4) {
            t->squares[least / 64] |= (uint64_t)(UPPER | LOWER) << least % 64;
            continue;
        }
        memmove(t->bits + t->first[kept], bits, length * sizeof *bits);
        t->first[kept + 1] = t->first[kept] + length;
        kept++;
    }
    t->faces = kept;
}

tc_status tc_twists_init(tc_twists *twists, const tc_pair_graph *graph, const tc_cover *cover,
                         const tc_task *grid)
{
    tc_budget *budget = graph->budget;
    const size_t n = graph->vertices + 1, darts = 2 * graph->edge_count + 1;
    if (!graph->is_bipartite)
        return tc_fail(budget->run->error, TC_UNSUPPORTED, "its graph has an odd cycle");
    *twists = (tc_twists){graph};
    if (!TC_BUDGET_RESERVE(budget, twists->bit_of, graph->edge_count))
        return TC_LIMIT;
    place_edges(twists, cover, grid);
    survey s = {graph, twists->bit_of};
    TC_TRY(tc_embed(&s.next, graph));
    if (!TC_BUDGET_RESERVE(budget, s.part, n) || !TC_BUDGET_RESERVE(budget, s.stack, n) ||
        !TC_BUDGET_RESERVE(budget, s.cursor, n) || !TC_BUDGET_RESERVE(budget, s.finished, n) ||
        !TC_BUDGET_RESERVE(budget, s.longest, n) || !TC_BUDGET_RESERVE(budget, s.outer, n) ||
        !TC_BUDGET_RESERVE(budget, s.seen, darts) ||
        !TC_BUDGET_RESERVE(budget, twists->first, darts) ||
        !TC_BUDGET_RESERVE(budget, twists->bits, darts) ||
        !TC_BUDGET_RESERVE(budget, twists->squares, twists->plane + 1) ||
        !TC_BUDGET_RESERVE(budget, twists->extremes, twists->words) ||
        !TC_BUDGET_RESERVE(budget, twists->state, twists->words))
        return TC_LIMIT;
    find_parts(&s);
    list_faces(twists, &s);
    size_t holes = 0;
    for (size_t face = 0; face < twists->faces; face++) {
        const size_t length = twists->first[face + 1] - twists->first[face];
        holes += grid && length > 4;
        if (length > (grid ? LONGEST_AMONG_SQUARES : LONGEST_FACE) ||
            holes > HOLES_ON_ANY_BOARD + n / SQUARES_PER_HOLE)
            return tc_fail(budget->run->error, TC_UNSUPPORTED, "it has large holes, or many");
    }
    TC_TRY(find_extremes(twists));
    if (grid)
        separate_squares(twists);
    return TC_OK;
}

/* Where two dominoes fill a square, lays them flat or upright on a coin. The squares of one colour
 * go first, and then the others. The row after a column's last word is in its first. */
static void twist_squares(const tc_twists *t, tc_random *stream)
{
    const size_t depth = t->depth, plane = t->plane;
    tc_random coins = *stream;
    for (size_t colour = 0; colour < 2; colour++)
        for (size_t top = 0, start = colour; top + depth < plane; top += depth, start ^= 1)
            for (size_t w = top + start; w < top + depth; w += 2) {
                const unsigned shift = w + 1 == top + depth ? 2 : 0;
                uint64_t *upright = t->state + w, *flat = upright + plane;
                uint64_t *below = shift ? flat + 1 - depth : flat + 1;
                const uint64_t flattens =
                    (tc_random_word(&coins) & UINT64_MAX / 3) * (UPPER | LOWER);
                const uint64_t turned = t->squares[w] & ((upright[0] & upright[depth] & flattens) |
                                                         (*flat & *below >> shift & ~flattens));
                upright[0] ^= turned, upright[depth] ^= turned;
                *flat ^= turned, *below ^= turned << shift;
            }
    *stream = coins;
}

static tc_status run_epoch(const tc_twists *t, tc_random coins, uint64_t sweeps)
{
    for (uint64_t word = 0; sweeps-- > 0;) {
        twist_squares(t, &coins);
        for (size_t face = 0; face < t->faces; face++) {
            word = face % 64 ? word >> 1 : tc_random_word(&coins);
            twist(t, t->state, face, word & 1, UPPER | LOWER);
        }
        TC_TRY(tc_budget_tick(t->graph->budget, 2 * t->faces + t->plane + 1, -1));
    }
    return TC_OK;
}

/* Each try starts twice as far back, and must meet the same coins again in the later epochs. */
tc_status tc_twists_draw(uint32_t *placements, const tc_twists *twists, tc_random *random)
{
    const size_t edges = twists->graph->edge_count;
    tc_random coins[MOST_EPOCHS];
    for (unsigned epochs = 1; epochs <= MOST_EPOCHS; epochs++) {
        coins[epochs - 1] = tc_random_seeded(tc_random_word(random));
        memcpy(twists->state, twists->extremes, twists->words * sizeof *twists->state);
        for (unsigned epoch = epochs; epoch-- > 0;)
            TC_TRY(run_epoch(twists, coins[epoch], (uint64_t)4 << epoch));
        size_t shared = 0;
        for (uint32_t edge = 0; edge < edges; edge++)
            if (pair_at(twists->state, twists->bit_of[edge]) == (UPPER | LOWER))
                placements[shared++] = twists->graph->edges[edge].placement;
        if (2 * shared == twists->graph->vertices)
            return TC_OK;
    }
    return tc_fail(twists->graph->budget->run->error, TC_LIMIT,
                   "the highest and lowest tilings never met");
}
