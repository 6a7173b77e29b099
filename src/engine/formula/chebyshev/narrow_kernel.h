/* Products in the ring for small orders and moduli M, on integers held exactly in doubles. It needs
 * rounding to nearest.
 *
 * A reduced coefficient has size at most M (1/2 + 2^-13) < 2^31 + 2^20. One factor is cut into
 * halves of size at most 2^15 + 16, so a convolution of order <= 120 stays under 121 * 2^46, and
 * every value here under 2^53. Nothing is rounded but the estimate of a quotient. */

#include "engine/formula/chebyshev/chebyshev.h"

#ifdef LANES_FUSED
#define MULTIPLY_ADD LANES_FUSED
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

/* An element has room for whole blocks of two or three vectors. */
enum { WIDTH = LANES > 1 ? LANES : 2, MOST_PLACES = 72 };
typedef double doubles __attribute__((vector_size(WIDTH * sizeof(double))));

/* Vectors run on past the coefficients, over reduced integers that no result depends on. */
typedef union narrow_element {
    double at[MOST_PLACES];
    doubles vectors[MOST_PLACES / WIDTH];
} narrow_element;

/* A product reads shifted vectors of its right factor from `periodic`, which has c(i) at
 * MOST_PLACES + i. Such loads stall on recent stores, so AVX-512 instead holds a factor of two
 * vectors in registers, and permutes them by `places`, which has the place of c(i) at HELD + i. */
enum { HELD = 2 * WIDTH };
typedef struct narrow_ring {
    size_t order;
    double modulus, reciprocal;
    double periodic[3 * MOST_PLACES];
    int64_t places[3 * HELD];
} narrow_ring;

/* Returns whether a factor is held. */
static inline bool start_ring(narrow_ring *ring, uint32_t order, uint64_t modulus)
{
    ring->order = order, ring->modulus = (double)modulus, ring->reciprocal = 1 / ring->modulus;
    if (LANES < 8 || order / 2 >= HELD) {
        memset(ring->periodic, 0, sizeof ring->periodic);
        return false;
    }
    memset(ring->places, 0, sizeof ring->places);
    for (uint32_t i = 0; i <= order / 2; i++)
        ring->places[HELD - i] = ring->places[HELD + i] = ring->places[HELD + order - i] = i;
    return true;
}

static inline doubles spread(double x)
{
    return x - (doubles){0};
}

/* The integer nearest to a product of size under 2^51. */
static inline doubles round_product(doubles x, double factor)
{
    return MULTIPLY_ADD(x, spread(factor), spread(0x1.8p52)) - 0x1.8p52;
}

static inline doubles reduce(const narrow_ring *ring, doubles x)
{
    return MULTIPLY_ADD(round_product(x, ring->reciprocal), spread(-ring->modulus), x);
}

/* Congruent to 2^16 high + low. If the product is fused, one quotient will do: it is under 2^38 and
 * off by at most 1/2 + 2^-13, and the fused difference is an integer under 2^53. */
static inline doubles reduce_halves(const narrow_ring *ring, doubles high, doubles low)
{
#ifdef LANES_FUSED
    const doubles quotient =
        round_product(LANES_FUSED(high, spread(0x1p16), low), ring->reciprocal);
    return LANES_FUSED(quotient, spread(-ring->modulus), high * 0x1p16) + low;
#else
    return reduce(ring, reduce(ring, high) * 0x1p16 + low);
#endif
}

/* A vector of the right factor's coefficients, from c(i) on. */
static inline doubles shifted(const narrow_ring *ring, const doubles held[2], ptrdiff_t i)
{
#if LANES == 8
    if (held)
        return _mm512_permutex2var_pd(held[0], _mm512_loadu_si512(ring->places + HELD + i),
                                      held[1]);
#endif
    (void)held;
    doubles x;
    memcpy(&x, ring->periodic + MOST_PLACES + i, sizeof x);
    return x;
}

/* x[k] = x[k] * right + added[k], for one or two elements; the first may be `right` itself. The sum
 * pairs c(r - i) with c(r + i), which counts the middle of an even order twice, so it is halved.
 * `holds` says that the right factor stays in registers. Sum j is for element j % count. */
TC_EXPANDED void multiply_narrow(narrow_ring *ring, narrow_element *const *x,
                                 const narrow_element *right, const narrow_element *const *added,
                                 size_t count, bool holds)
{
    const size_t block = holds || count == 1 || LANES < 8 ? 2 : 3; /* vectors summed at once */
    const size_t half = ring->order / 2, vectors = holds ? 2 : half / WIDTH + 1;
    const doubles first_two[] = {right->vectors[0], right->vectors[1]};
    const doubles *held = holds ? first_two : NULL;
    double *zero = ring->periodic + MOST_PLACES;
    for (size_t i = 0; !holds && i <= half; i++)
        *(zero - i) = zero[i] = zero[ring->order - i] = right->at[i];
    narrow_element high[2], low[2];
    TC_UNROLLED
    for (size_t k = 0; k < count; k++) {
        TC_UNROLLED
        for (size_t v = 0; v < vectors; v++) {
            const doubles whole = x[k]->vectors[v], top = round_product(whole, 0x1p-16);
            high[k].vectors[v] = top;
            low[k].vectors[v] = MULTIPLY_ADD(top, spread(-0x1p16), whole);
        }
        if (ring->order % 2 == 0)
            high[k].at[half] /= 2, low[k].at[half] /= 2;
    }
    for (size_t first = 0; first < vectors; first += block) {
        doubles highs[6], lows[6];
        TC_UNROLLED
        for (size_t j = 0; j < block * count; j++) {
            const size_t k = j % count, v = first + j / count;
            highs[j] = right->vectors[v] * high[k].at[0];
            lows[j] = MULTIPLY_ADD(right->vectors[v], spread(low[k].at[0]), added[k]->vectors[v]);
        }
        for (ptrdiff_t i = 1; i <= (ptrdiff_t)half; i++) {
            TC_UNROLLED
            for (size_t j = 0; j < block * count; j++) {
                const ptrdiff_t r = (ptrdiff_t)(first + j / count) * WIDTH;
                const doubles pair = shifted(ring, held, r - i) + shifted(ring, held, r + i);
                highs[j] = MULTIPLY_ADD(pair, spread(high[j % count].at[i]), highs[j]);
                lows[j] = MULTIPLY_ADD(pair, spread(low[j % count].at[i]), lows[j]);
            }
        }
        TC_UNROLLED
        for (size_t j = 0; j < block * count; j++)
            x[j % count]->vectors[first + j / count] = reduce_halves(ring, highs[j], lows[j]);
    }
}

static void read_words(narrow_element *x, const uint64_t *words, uint32_t order, uint64_t modulus)
{
    *x = (narrow_element){0};
    for (size_t i = 0; i <= order / 2; i++)
        x->at[i] = (double)(int64_t)(words[i] - (2 * words[i] > modulus ? modulus : 0));
}

static void write_words(uint64_t *words, const narrow_element *x, const narrow_ring *ring)
{
    for (size_t i = 0; i <= ring->order / 2; i++) {
        const int64_t word = (int64_t)x->at[i];
        words[i] = (uint64_t)(word + (word < 0) * (int64_t)ring->modulus);
    }
}

void LANES_NAME(tc_narrow_multiply)(uint64_t *out, const uint64_t *left, const uint64_t *right,
                                    uint32_t order, uint64_t modulus)
{
    static const narrow_element nothing;
    narrow_ring ring;
    narrow_element x, y, *const product = &x;
    const narrow_element *const added = &nothing;
    read_words(&x, left, order, modulus);
    read_words(&y, right, order, modulus);
    if (start_ring(&ring, order, modulus))
        multiply_narrow(&ring, &product, &y, &added, 1, true);
    else
        multiply_narrow(&ring, &product, &y, &added, 1, false);
    write_words(out, &x, &ring);
}

/* The ladder of ring.c. Its two products share a factor, and so are taken together. */
TC_EXPANDED void climb_narrow(narrow_ring *ring, narrow_element terms[2], int y0, int y1,
                              uint64_t index, bool holds)
{
    static const narrow_element minus_two = {{-2}};
    narrow_element step = {.vectors = {{y0, y1}}};
    for (; index; index >>= 1)
        multiply_narrow(ring, (narrow_element *[]){&step, terms + (index & 1)}, &step,
                        (const narrow_element *[]){&minus_two, terms + (~index & 1)}, 2, holds);
}

/* Apart from the other form, with which it would compete for registers. */
__attribute__((noinline)) static void climb_unheld(narrow_ring *ring, narrow_element terms[2],
                                                   int y0, int y1, uint64_t index)
{
    climb_narrow(ring, terms, y0, y1, index, false);
}

void LANES_NAME(tc_narrow_evaluate)(uint64_t *out, tc_chebyshev polynomial, int y0, int y1,
                                    uint32_t order, uint64_t modulus)
{
    enum { LOWER, UPPER };
    narrow_ring ring;
    narrow_element terms[] = {{{tc_lower_term(polynomial.kind)}}, {{1}}};
    if (polynomial.kind == TC_CHEBYSHEV_FIRST)
        terms[LOWER].at[0] = -y0, terms[LOWER].at[1] = -y1, terms[UPPER].at[0] = 2;
    if (start_ring(&ring, order, modulus))
        climb_narrow(&ring, terms, y0, y1, polynomial.degree, true);
    else
        climb_unheld(&ring, terms, y0, y1, polynomial.degree);
    write_words(out, terms + UPPER, &ring);
}
