/* Bounds the count, prices each route of the array engine, and picks one. */
#include <math.h>

#include "engine/arrays/arrays.h"

enum {
    PRIME_BITS = 63,
    MOST_SPARE_BITS = 32,      /* so that a carry fits one limb */
    MOST_DEEP_SPARE_BITS = 26, /* past this, shorter limbs cost more than a second pass */
    MOST_SITES = 2 * TC_MAX_PASS_BITS
};

/* Nanoseconds for each word, by tc_simd. */
typedef struct rates {
    double pass, addition, modular_addition;
} rates;
static const rates RATES[] = {{1.5, 0.42, 0.6}, {0.85, 0.2, 0.27}, {0.7, 0.15, 0.16}};
static const double MAIN_MEMORY_NS = 0.3, NEW_WORD_NS = 3.0, MAP_NS = 0.8, PRODUCT_NS = 0.9;
static const double BAND_NS = 25, PASS_NS = 400, COMPILE_NS = 8, START_NS = 10000;
static const double CACHE_BYTES = 32e6, SLOW_BAND_BYTES = 2e6, THREAD_YIELD = 0.85;

/* Bits for each cell; doc/algorithms/transfer.md proves them. */
static double proved_entropy(const tc_board_columns *columns)
{
    if (columns->width > 1)
        return columns->monomers ? 1.404 : 0.792;
    return columns->monomers ? 1.161 : columns->full ? 0.4207 : 0.574;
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

tc_factor tc_array_factor(const tc_board_columns *columns)
{
    /* The constants are rounded up by far more than a double's error. */
    const double bits = fmin(proved_entropy(columns) * columns->cells, 0x1p60);
    return (tc_factor){.bits = (uint64_t)bits + 1, .columns = 1, .primes = {PRIME_BITS, 2, 1}};
}

/* The alternate sweep cuts the masks elsewhere. */
static void cut_masks(tc_array_route *route, bool alternate)
{
    const tc_board_columns *columns = &route->columns;
    const unsigned sites = (unsigned)fmin(columns->sites, MOST_SITES);
    const unsigned shared = (unsigned)fmin((double)columns->width, TC_MAX_SHARED_BITS);
    const unsigned rest = sites - shared, low = rest / 2 + (alternate && rest);
    route->shape = (tc_mask_shape){{low, rest - low}, shared, !columns->monomers};
    route->too_wide = columns->sites > MOST_SITES || columns->width > TC_MAX_SHARED_BITS ||
                      (low > rest - low ? low : rest - low) + shared > TC_MAX_PASS_BITS;
}

/* False if no limb leaves room for one column's growth. */
static bool size_limbs(tc_array_route *route)
{
    const double growth = tc_column_sweep_growth(&route->columns, &route->shape);
    const bool deep = route->modular || growth * growth <= (double)(1 << MOST_DEEP_SPARE_BITS);
    unsigned spare = 1;
    while (spare < 64 && (double)((uint64_t)1 << spare) < (deep ? growth * growth : growth))
        spare++;
    route->depth = deep ? 2 : 1;
    route->limb_bits = 64 - (spare < MOST_SPARE_BITS ? spare : MOST_SPARE_BITS);
    return route->modular || spare <= MOST_SPARE_BITS;
}

/* Masks of this many bits that one vector or band holds at most, by Stirling's formula. */
static double masks_of(const tc_array_route *route, double bits)
{
    return exp2(route->shape.graded ? bits - log2(M_PI / 2 * (bits + 0.5)) / 2 : bits);
}

static double block_count(const tc_array_route *route)
{
    return exp2(route->shape.shared) * (route->shape.graded ? route->shape.side[0] + 1 : 1);
}

static double plane_words(const tc_array_route *route)
{
    const double blocks = block_count(route);
    const double side = sqrt(masks_of(route, route->columns.sites) / blocks);
    const double padded = fmax(route->shape.graded ? side + TC_LANES / 2.0 : side, TC_LANES);
    return blocks * padded * padded;
}

/* The counts of one route that its time and memory follow from. */
typedef struct workload {
    double columns, passes, maps; /* over all sweeps */
    double limbs, mean_limbs;
    double vectors, products;
} workload;

static workload measure(const tc_array_route *route, const tc_query *query)
{
    const tc_board_columns *columns = &route->columns;
    const double length = (double)columns->length;
    const bool whole = route->scheme == TC_ARRAY_WHOLE;
    const bool mirrored = route->scheme == TC_ARRAY_MIRRORED;
    const bool copied = mirrored && columns->length % 2;
    const double bits = whole ? route->cost.bits : route->cost.bits / 2 - columns->sites / 8;
    const double limbs = fmax(bits, 1) / route->limb_bits;
    const double stops = query->series ? (double)query->series->terms : 1;
    workload load = {.columns = mirrored ? ceil(length / 2) : length,
                     .maps = tc_columns_irregular(columns) / (mirrored ? 2 : 1),
                     .limbs = route->modular ? 1 : floor(limbs) + 1,
                     .mean_limbs =
                         route->modular ? 1 : (floor(limbs) + 1) * (1 - floor(limbs) / limbs / 2),
                     .vectors = route->scheme == TC_ARRAY_MEETING || copied ? 2 : 1};
    load.passes = load.columns + (route->depth == 1 ? load.columns : load.maps + stops);
    if (!whole)
        load.products = load.limbs * (load.vectors > 1 ? load.limbs : (load.limbs + 1) / 2);
    return load;
}

static double additions_per_word(const tc_board_columns *columns)
{
    const double pairs =
        2 * columns->sites - (double)columns->width - columns->sites / (double)columns->width;
    return pairs / 4 + (columns->monomers ? columns->sites / 2 : 0);
}

static double pass_bits(const tc_array_route *route)
{
    return route->shape.side[route->shape.side[1] > route->shape.side[0]] + route->shape.shared;
}

static double band_bytes(const tc_array_route *route)
{
    return masks_of(route, pass_bits(route)) * TC_LANES * sizeof(uint64_t);
}

static double sweep_seconds(const tc_array_route *route, const workload *load,
                            const tc_machine *machine)
{
    const rates *rate = RATES + machine->simd;
    const double words = plane_words(route), additions = additions_per_word(&route->columns);
    const double distant = words * load->mean_limbs * 8 > CACHE_BYTES ? MAIN_MEMORY_NS : 0;
    const double per_limb =
        load->passes * (rate->pass + distant) + load->maps * (MAP_NS + NEW_WORD_NS) +
        load->columns * additions * (route->modular ? rate->modular_addition : rate->addition);
    const double spill = 1 + fmin(band_bytes(route) / SLOW_BAND_BYTES, 1.5);
    const double per_word = per_limb * spill * load->mean_limbs + load->products * PRODUCT_NS +
                            load->vectors * load->limbs * NEW_WORD_NS;
    const double helpers = words * load->mean_limbs < TC_MASK_TEAM_WORDS ? 0 : machine->threads - 1;
    const double bands = block_count(route) / exp2(route->shape.shared);
    const double serial = START_NS + load->passes * (PASS_NS + bands * load->mean_limbs * BAND_NS) +
                          (2 + load->maps) * exp2(pass_bits(route)) * additions * COMPILE_NS;
    return 1e-9 * (words * per_word / (1 + THREAD_YIELD * helpers) + serial);
}

/* Returns the address space, which includes planes that are reserved but never written. */
static double price(tc_array_route *route, const tc_query *query, const tc_machine *machine)
{
    const workload load = measure(route, query);
    const double plane = plane_words(route) * sizeof(uint64_t);
    const double threads = plane * load.limbs < TC_MASK_TEAM_WORDS * 8.0 ? 1 : machine->threads;
    const double band = 1.25 * band_bytes(route);
    const double programs =
        2 * exp2(pass_bits(route)) * additions_per_word(&route->columns) * sizeof(tc_band_addition);
    const double planes = load.vectors * load.limbs + (load.maps > 0);
    route->words = plane_words(route) * (load.passes * load.mean_limbs + 1);
    route->cost.bytes = plane * planes + load.vectors * (2 * threads * band + programs) +
                        24 * exp2(pass_bits(route)) + 16384;
    route->cost.seconds = sweep_seconds(route, &load, machine);
    const tc_factor factor = tc_array_factor(&route->columns);
    if (route->cost.residues)
        route->cost.seconds *= (double)tc_factor_primes(&factor);
    /* Entries may also need a limb more than is likely. */
    return route->cost.bytes + (route->modular ? 0 : plane * load.vectors * (2 + load.limbs / 8));
}

static bool has_word_modulus(const tc_query *query)
{
    return query->modulus && mpz_cmp_ui(query->modulus, (uint64_t)1 << 63) <= 0;
}

static bool allows_arithmetic(const tc_query *query, bool modular)
{
    const bool has_residue_route = !query->modulus && !query->series;
    if (modular)
        return has_word_modulus(query) || has_residue_route;
    return !(query->shards && has_residue_route);
}

typedef struct choice {
    tc_array_route route;
    bool made, fits;
} choice;

static void consider(choice *best, tc_array_route route, const tc_query *query,
                     const tc_machine *machine)
{
    if (!allows_arithmetic(query, route.modular))
        return;
    route.too_wide |= !size_limbs(&route);
    route.cost.residues = route.modular && !query->modulus;
    const double reserved = price(&route, query, machine);
    const bool fits = !route.too_wide && reserved <= (double)machine->memory;
    if (!fits)
        route.cost.bytes = reserved;
    const tc_cost *old = &best->route.cost;
    if (!best->made || (fits ? !best->fits || route.cost.seconds < old->seconds
                             : !best->fits && route.cost.bytes < old->bytes))
        *best = (choice){route, true, fits};
}

tc_status tc_array_route_choose(tc_array_route *route, const tc_query *query,
                                const tc_machine *machine, tc_error *error)
{
    *route = (tc_array_route){0};
    TC_TRY(tc_columns_init(&route->columns, query, error));
    const tc_board_columns *columns = &route->columns;
    cut_masks(route, query->alternate);
    route->cost.bits = likely_bits(columns);
    route->cost.vectorised = machine->simd != TC_SIMD_NONE;

    const bool may_meet = !query->series && !query->alternate && columns->length > 1;
    const tc_array_scheme halves =
        may_meet && tc_columns_are_mirrored(columns) ? TC_ARRAY_MIRRORED : TC_ARRAY_MEETING;
    choice best = {.made = false};
    for (int option = may_meet ? 0 : 2; option < 4; option++) {
        route->scheme = option < 2 ? halves : TC_ARRAY_WHOLE;
        route->modular = option % 2 == 0;
        route->cost.route = 1 + (unsigned)option;
        if (!query->route || query->route == route->cost.route)
            consider(&best, *route, query, machine);
    }
    *route = best.route;
    route->cost.rough = best.fits && columns->board->outline != TC_OUTLINE_BOX;
    return TC_OK;
}
