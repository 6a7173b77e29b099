/* The baseline for general tiles: a cell-by-cell frontier sweep over a hash table of mpz_t.
 *
 *     hash_sweep M N L3|tetrominoes|pentominoes:1
 *
 * It sweeps along the long side and lays each piece at its first cell. A key is the mask of covered
 * cells ahead, with the used pentominoes above it. The tables use open addressing, and their
 * integers keep their limbs from one cell to the next, so the inner loop seldom allocates. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gmp.h>

enum { MOST_CELLS = 5, MOST_SHAPES = 63, USED_SHIFT = 52 };

typedef struct shape {
    int row[MOST_CELLS], col[MOST_CELLS]; /* from the first cell, down the first column */
    uint64_t used;                        /* its tile's bit, where copies are limited */
} shape;

typedef struct tile_set {
    const char *name;
    int area;
    bool once;
    const char *pictures[13]; /* rows end in '/' */
} tile_set;

static const tile_set tile_sets[] = {
    {"L3", 3, false, {"##/#"}},
    {"tetrominoes", 4, false, {"####", "##/##", "###/.#", "##/.##", "###/#"}},
    {"pentominoes:1",
     5,
     true,
     {".##/##/.#", "#####", "####/#", "###/..##", "###/##", "###/.#/.#", "#.#/###", "###/#/#",
      "#/##/.##", ".#/###/.#", "####/.#", "##/.#/.##"}}};

typedef struct slot {
    uint64_t key;
    size_t state; /* from 1; 0 when empty */
} slot;

typedef struct table {
    slot *slots;
    uint64_t *keys;
    mpz_ptr counts;
    size_t length, room; /* there are 2 * room slots */
} table;

static void *checked(void *memory)
{
    if (!memory) {
        fputs("hash_sweep: out of memory\n", stderr);
        exit(3);
    }
    return memory;
}

static slot *find(const table *states, uint64_t key)
{
    const size_t last = 2 * states->room - 1;
    size_t at = key * 0x9e3779b97f4a7c15U >> __builtin_clzll(last);
    while (states->slots[at].state && states->slots[at].key != key)
        at = (at + 1) & last;
    return &states->slots[at];
}

static void grow(table *states)
{
    const size_t old_room = states->room;
    states->room = old_room ? 2 * old_room : 64;
    free(states->slots);
    states->slots = checked(calloc(2 * states->room, sizeof(slot)));
    states->keys = checked(realloc(states->keys, states->room * sizeof(uint64_t)));
    states->counts = checked(realloc(states->counts, states->room * sizeof(mpz_t)));
    for (size_t i = old_room; i < states->room; i++)
        mpz_init(states->counts + i);
    for (size_t i = 0; i < states->length; i++)
        *find(states, states->keys[i]) = (slot){states->keys[i], i + 1};
}

static void add(table *states, uint64_t key, mpz_srcptr count)
{
    if (states->length == states->room)
        grow(states);
    slot *place = find(states, key);
    if (place->state) {
        mpz_add(states->counts + place->state - 1, states->counts + place->state - 1, count);
        return;
    }
    states->keys[states->length] = key;
    mpz_set(states->counts + states->length, count);
    *place = (slot){key, ++states->length};
}

static void release(table *states)
{
    for (size_t i = 0; i < states->room; i++)
        mpz_clear(states->counts + i);
    free(states->slots);
    free(states->keys);
    free(states->counts);
}

/* A picture under one of the eight symmetries, with its cells sorted by column and row. */
static shape orient(const char *picture, unsigned symmetry)
{
    shape turned = {0};
    int cells = 0;
    for (int row = 0, col = 0; *picture; picture++, col++) {
        if (*picture == '/') {
            row++;
            col = -1;
        }
        if (*picture != '#')
            continue;
        const int a = symmetry & 1 ? -row : row, b = symmetry & 2 ? -col : col;
        const int r = symmetry & 4 ? b : a, c = symmetry & 4 ? a : b;
        int at = cells++;
        for (; at > 0 && 16 * turned.col[at - 1] + turned.row[at - 1] > 16 * c + r; at--) {
            turned.row[at] = turned.row[at - 1];
            turned.col[at] = turned.col[at - 1];
        }
        turned.row[at] = r;
        turned.col[at] = c;
    }
    while (cells-- > 0) {
        turned.row[cells] -= turned.row[0];
        turned.col[cells] -= turned.col[0];
    }
    return turned;
}

static size_t list_shapes(shape *shapes, const tile_set *set)
{
    size_t count = 0;
    for (unsigned tile = 0; set->pictures[tile]; tile++)
        for (unsigned symmetry = 0; symmetry < 8; symmetry++) {
            shape next = orient(set->pictures[tile], symmetry);
            next.used = set->once ? (uint64_t)1 << (USED_SHIFT + tile) : 0;
            size_t same = 0;
            while (same < count && memcmp(&shapes[same], &next, sizeof next) != 0)
                same++;
            if (same == count)
                shapes[count++] = next;
        }
    return count;
}

/* The shape's bits at a cell, or 0 if it leaves the board. */
static uint64_t place(const shape *piece, int area, long row, long cols_left, long rows)
{
    uint64_t mask = piece->used;
    for (int i = 0; i < area; i++) {
        if (row + piece->row[i] < 0 || row + piece->row[i] >= rows || piece->col[i] >= cols_left)
            return 0;
        mask |= (uint64_t)1 << (piece->col[i] * rows + piece->row[i]);
    }
    return mask;
}

static uint64_t advance(uint64_t key)
{
    const uint64_t cells = key & (((uint64_t)1 << USED_SHIFT) - 1);
    return (key ^ cells) | cells >> 1;
}

static void step(table *next, const table *states, const uint64_t *masks, size_t count)
{
    next->length = 0;
    memset(next->slots, 0, 2 * next->room * sizeof(slot));
    for (size_t i = 0; i < states->length; i++) {
        const uint64_t key = states->keys[i];
        if (key & 1) {
            add(next, advance(key), states->counts + i);
            continue;
        }
        for (size_t m = 0; m < count; m++)
            if (!(key & masks[m]))
                add(next, advance(key | masks[m]), states->counts + i);
    }
}

static void count_tilings(mpz_t total, const tile_set *set, long rows, long cols)
{
    shape shapes[MOST_SHAPES];
    const size_t shape_count = list_shapes(shapes, set);
    table tables[2] = {{0}, {0}};
    grow(&tables[1]);
    mpz_set_ui(total, 1);
    add(&tables[0], 0, total);
    for (long cell = 0; cell < rows * cols; cell++) {
        uint64_t masks[MOST_SHAPES];
        size_t count = 0;
        for (size_t s = 0; s < shape_count; s++) {
            const uint64_t mask =
                place(&shapes[s], set->area, cell % rows, cols - cell / rows, rows);
            if (mask)
                masks[count++] = mask;
        }
        step(&tables[(cell + 1) % 2], &tables[cell % 2], masks, count);
    }
    const table *last = &tables[rows * cols % 2];
    const size_t state = find(last, set->once ? UINT64_MAX << USED_SHIFT : 0)->state;
    if (state)
        mpz_set(total, last->counts + state - 1);
    else
        mpz_set_ui(total, 0);
    release(&tables[0]);
    release(&tables[1]);
}

int main(int argc, char **argv)
{
    const tile_set *set = NULL;
    for (size_t i = 0; argc == 4 && i < sizeof tile_sets / sizeof *tile_sets; i++)
        if (strcmp(argv[3], tile_sets[i].name) == 0)
            set = &tile_sets[i];
    const long m = set ? strtol(argv[1], NULL, 10) : 0, n = set ? strtol(argv[2], NULL, 10) : 0;
    const long rows = m < n ? m : n, cols = m < n ? n : m;
    if (!set || rows < 1 || cols > INT32_MAX || rows > (USED_SHIFT - 2) / (set->area - 1)) {
        fputs("usage: hash_sweep M N L3|tetrominoes|pentominoes:1, with one side short\n", stderr);
        return 2;
    }
    mpz_t total;
    mpz_init(total);
    count_tilings(total, set, rows, cols);
    gmp_printf("%Zd\n", total);
    mpz_clear(total);
    return 0;
}
