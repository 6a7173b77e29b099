/* Bounds the count, prices each route of the array engine, and picks one. */
#include "engine/arrays/arrays.h"

enum {
    PRIME_BITS = 63,
    MOST_SPARE_BITS = 32,      /* so that a carry fits one limb */
    MOST_DEEP_SPARE_BITS = 26, /* past this, shorter limbs cost more than a second pass */
    MOST_SITES = 2 * TC_MAX_PASS_BITS
};

/* Nanoseconds for each word of a vector; the first two by tc_simd. */
static const double PASS_NS[] = {1.5, 0.85, 0.7}, ADDITION_NS[] = {0.42, 0.2, 0.15};
static const double MAIN_MEMORY_NS = 0.3, NEW_WORD_NS = 3.0, PRODUCT_NS = 0.9;

/* Nanoseconds to set up: for a pass, and for each addition of a program. */
static const double SETUP_NS = 600, COMPILE_NS = 8;

static const double CACHE_WORDS = 4e6, TEAM_WORDS = 1e5, SLOW_BAND_BYTES = 2e6, THREAD_YIELD = 0.85;

/* Bits for each cell; doc/algorithms/transfer.md proves them. They are rounded up by far more than
 * a double's error. */
tc_factor tc_array_factor(const tc_board_columns *columns)
{
    static const double proved[2][2] = {{0.574, 1.161}, {0.792, 1.404}};
    const bool solid = columns->width > 1, plain = !solid && !columns->monomers && columns->full;
    const double bits = (plain ? 0.4207 : proved[solid][columns->monomers]) * columns->cells;
    return (tc_factor){(uint64_t)fmin(bits, 0x1p60) + 1, 1, .primes = {PRIME_BITS, 2, 1}};
}

/* The entropy of the lattice, less a fitted share for each cell on a face of the box. */
static double likely_bits(const tc_board_columns *columns)
{
    static const double entropy[2][2] = {{0.4207, 0.9563}, {0.645, 1.135}};
    const bool solid = columns->width > 1;
    const double width = (double)columns->width, girth = solid ? width + columns->sites / width : 1;
    const double faces = columns->sites + girth * (double)columns->length;
    const double lost = columns->board->outline == TC_OUTLINE_BOX ? 0.2 * faces : 0;
    return fmax(entropy[solid][columns->monomers] * columns->cells - lost, 1);
}

static unsigned pass_bits(const tc_mask_format *format)
{
    return format->side[tc_mask_wider_side(format)] + format->shared;
}

/* The alternate sweep cuts the masks elsewhere. */
static void cut_masks(tc_array_route *route, bool alternate)
{
    const tc_board_columns *columns = &route->columns;
    const unsigned sites = (unsigned)fmin(columns->sites, MOST_SITES);
    const unsigned shared = (unsigned)fmin((double)columns->width, TC_MAX_SHARED_BITS);
    const unsigned rest = sites - shared, low = rest / 2 + (alternate && rest);
    route->format = (tc_mask_format){{low, rest - low}, shared, !columns->monomers};
    route->too_wide = columns->sites > MOST_SITES || columns->width > TC_MAX_SHARED_BITS ||
                      pass_bits(&route->format) > TC_MAX_PASS_BITS;
}

/* Leaves room in a limb for the most old entries that a pass sums into a new one. The moves of a
 * column that reach a mask cover disjoint sites, and determine the mask that they came from. The
 * last site is in no move, in a monomer, paired with the site before it, or paired further back. */
static void size_limbs(tc_array_route *route)
{
    const double choices = 1 + route->columns.monomers + (route->columns.width > 1);
    double ways = 1, fewer = 0;
    for (unsigned site = 0; site < pass_bits(&route->format); site++) {
        const double more = choices * ways + fewer;
        fewer = ways;
        ways = more;
    }
    const bool deep = route->modular || ways * ways <= (double)(1 << MOST_DEEP_SPARE_BITS);
    unsigned spare = 1;
    while (ldexp(1, (int)spare) < (deep ? ways * ways : ways))
        spare++;
    route->depth = deep ? 2 : 1;
    route->format.limb_bits = 64 - (spare < MOST_SPARE_BITS ? spare : MOST_SPARE_BITS);
    route->too_wide |= !route->modular && spare > MOST_SPARE_BITS;
}

/* Masks of this many bits that one vector or band holds at most, by Stirling's formula. */
static double masks_of(const tc_mask_format *format, double bits)
{
    return exp2(format->graded ? bits - log2(M_PI / 2 * (bits + 0.5)) / 2 : bits);
}

static double plane_words(const tc_mask_format *format, double sites)
{
    const double blocks = exp2(format->shared) * (format->graded ? format->side[0] + 1 : 1);
    const double side = sqrt(masks_of(format, sites) / blocks);
    const double padded = fmax(format->graded ? side + TC_LANES / 2.0 : side, TC_LANES);
    return blocks * padded * padded;
}

/* Returns the address space, which includes planes that are reserved but never written. */
static double price(tc_array_route *route, const tc_query *query, const tc_machine *machine)
{
    const tc_board_columns *columns = &route->columns;
    const bool whole = route->scheme == TC_ARRAY_WHOLE,
               mirrored = route->scheme == TC_ARRAY_MIRRORED;
    const double length = (double)columns->length, swept = mirrored ? ceil(length / 2) : length;
    const double vectors = whole || (mirrored && columns->length % 2 == 0) ? 1 : 2;

    /* A column with a missing cell or a wall costs a map, and a pass of its own. */
    const bool is_box = columns->board->outline == TC_OUTLINE_BOX;
    const double maps = fmin(is_box ? (double)columns->board->hole_count / length : 1, 1) * swept;
    const double stops = query->series ? (double)query->series->terms : 1;
    const double passes = swept + (route->depth == 1 ? swept : maps + stops);

    const double bits =
        fmax(whole ? route->cost.bits : route->cost.bits / 2 - columns->sites / 8, 1);
    const double filled = route->modular ? 1 : bits / route->format.limb_bits, limbs = ceil(filled);
    const double mean_limbs = limbs * (1 - (limbs - 1) / filled / 2);
    const double products = whole ? 0 : limbs * (vectors > 1 ? limbs : (limbs + 1) / 2);

    /* For each word of a plane, in one column. */
    const double width = (double)columns->width, sites = columns->sites;
    const double additions =
        (2 * sites - width - sites / width) / 4 + columns->monomers * sites / 2;
    const double program = exp2(pass_bits(&route->format)) * additions;
    const double words = plane_words(&route->format, sites), held = words * mean_limbs;
    const double band_bytes = masks_of(&route->format, pass_bits(&route->format)) * TC_LANES * 8;
    const double threads = held < TEAM_WORDS ? 1 : machine->threads;

    const double per_limb =
        passes * (PASS_NS[machine->simd] + (held > CACHE_WORDS ? MAIN_MEMORY_NS : 0)) +
        maps * NEW_WORD_NS +
        swept * additions * ADDITION_NS[machine->simd] * (route->modular ? 1.25 : 1);
    const double shared = held * per_limb * (1 + fmin(band_bytes / SLOW_BAND_BYTES, 1.5)) +
                          words * (products * PRODUCT_NS + vectors * limbs * NEW_WORD_NS);
    const double serial = (passes + 16) * SETUP_NS + (2 + maps) * program * COMPILE_NS;
    const tc_factor factor = tc_array_factor(columns);
    route->words = held * passes;
    route->cost.seconds = 1e-9 * (shared / (1 + THREAD_YIELD * (threads - 1)) + serial) *
                          (route->cost.residues ? (double)tc_factor_primes(&factor) : 1);
    route->cost.bytes =
        8 * words * (vectors * limbs + (maps > 0)) +
        vectors * (2.5 * machine->threads * band_bytes + 2 * program * sizeof(tc_row_addition)) +
        24 * exp2(pass_bits(&route->format)) + 16384;
    /* Entries may also need a limb more than is likely. */
    return route->cost.bytes + (route->modular ? 0 : 8 * words * vectors * (2 + limbs / 8));
}

tc_status tc_array_open_snapshot(tc_snapshot *snapshot, const tc_array_route *route,
                                 const tc_run *run)
{
    enum { LAYOUT_VERSION = 1 };
    const tc_mask_format *format = &route->format;
    const uint64_t name[] = {LAYOUT_VERSION,    format->side[0], format->side[1], format->shared,
                             format->limb_bits, route->modular,  route->scheme,   route->depth};
    return tc_snapshot_open(snapshot, run, name, sizeof name / sizeof *name);
}

static bool has_snapshot(const tc_array_route *route, const tc_run *run)
{
    tc_snapshot snapshot;
    if (tc_array_open_snapshot(&snapshot, route, run) == TC_OK)
        tc_snapshot_close(&snapshot, TC_CANCELLED);
    return snapshot.found;
}

/* Residues serve a modulus of one word, and an exact count by primes. Shards take only those. */
static bool allows_arithmetic(const tc_query *query, bool modular)
{
    if (query->modulus)
        return !modular || mpz_cmp_ui(query->modulus, (uint64_t)1 << 63) <= 0;
    return modular ? !query->series : query->series || !query->shards;
}

tc_status tc_array_route_choose(tc_array_route *route, const tc_query *query, const tc_run *run)
{
    tc_array_route base = {.cost.vectorised = run->machine.simd != TC_SIMD_NONE};
    TC_TRY(tc_columns_init(&base.columns, query, run->error));
    cut_masks(&base, query->alternate);
    base.cost.bits = likely_bits(&base.columns);
    const bool may_meet = !query->series && !query->alternate && base.columns.length > 1;
    const tc_array_scheme halves =
        may_meet && tc_columns_are_mirrored(&base.columns) ? TC_ARRAY_MIRRORED : TC_ARRAY_MEETING;

    double quickest = INFINITY; /* of those that fit; one that resumes counts as 0 */
    *route = (tc_array_route){0};
    for (int option = may_meet ? 0 : 2; option < 4; option++) {
        tc_array_route other = base;
        other.scheme = option < 2 ? halves : TC_ARRAY_WHOLE;
        other.modular = option % 2 == 0;
        if (!allows_arithmetic(query, other.modular))
            continue;
        other.cost.residues = other.modular && !query->modulus;
        other.cost.saves = !other.cost.residues;
        size_limbs(&other);
        const double reserved = price(&other, query, &run->machine);
        if (other.too_wide || reserved > (double)run->machine.memory) {
            other.cost.bytes = reserved;
            if (!route->depth || (isinf(quickest) && reserved < route->cost.bytes))
                *route = other;
            continue;
        }
        const double seconds = has_snapshot(&other, run) ? 0 : other.cost.seconds;
        other.cost.rough = base.columns.board->outline != TC_OUTLINE_BOX;
        if (seconds < quickest)
            *route = other;
        quickest = fmin(quickest, seconds);
    }
    return TC_OK;
}
