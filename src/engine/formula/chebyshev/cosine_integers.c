/* Cosine sums over GMP's integers: exact, or under a modulus of any size. Between operations every
 * coefficient is non-negative. */
#include "engine/formula/chebyshev/cosine.h"

#include "base/memory.h"

static bool allocate(tc_cosine_store *store)
{
    if (tc_integers_init(&store->integers, TC_COSINE_ELEMENTS * (size_t)store->places, NULL) !=
        TC_OK)
        return false;
    for (size_t i = 0; i < TC_COSINE_ELEMENTS; i++)
        store->element[i] = store->integers.values + i * store->places;
    return true;
}

/* Makes the coefficients non-negative and small: by the modulus, or else by subtracting the least
 * of them, which also keeps the value at z = 1 from outgrowing the others. */
static void settle(const tc_cosine_store *store, mpz_ptr x, tc_cosine_orbits at)
{
    mpz_srcptr modulus = store->setting->modulus;
    mpz_ptr least = x;
    for (uint32_t i = 0; i <= at.order / 2; i++) {
        if (at.orbit[i] != i)
            continue;
        if (modulus)
            mpz_mod(x + i, x + i, modulus);
        least = mpz_cmp(x + i, least) < 0 ? x + i : least;
    }
    if (modulus || mpz_sgn(least) == 0)
        return;
    for (uint32_t i = 0; i <= at.order / 2; i++)
        if (at.orbit[i] == i && x + i != least)
            mpz_sub(x + i, x + i, least);
    mpz_set_ui(least, 0);
}

static void combine(const tc_cosine_store *store, void *out, const mpz_srcptr times[3],
                    const void *a, const void *b, tc_cosine_orbits at)
{
    mpz_srcptr x = a;
    for (uint32_t i = 0; i <= at.order / 2; i++) {
        if (at.orbit[i] != i)
            continue;
        mpz_ptr sum = (mpz_ptr)out + i;
        mpz_mul(sum, (mpz_srcptr)b + i, times[2]);
        mpz_addmul(sum, x + i, times[0]);
        mpz_addmul(sum, x + (i ? i - 1 : 1), times[1]);
        mpz_addmul(sum, x + tc_cosine_place(i + 1, at.order), times[1]);
    }
    settle(store, out, at);
}

static void add(const tc_cosine_store *store, void *x, uint32_t place, mpz_srcptr value,
                tc_cosine_orbits at)
{
    mpz_add((mpz_ptr)x + place, (mpz_ptr)x + place, value);
    settle(store, x, at);
}

static tc_status multiply(tc_cosine_store *store, void *out, const void *left, const void *right,
                          uint32_t order, const tc_tower_move *move)
{
    const double seconds =
        tc_cosine_multiply(out, left, right, order, move, store->element[TC_COSINE_ELEMENTS - 1],
                           store->setting->run->machine.simd);
    settle(store, out, (tc_cosine_orbits){order, move->product_orbit});
    return tc_chebyshev_spend(store->setting, seconds);
}

static void fold(const tc_cosine_store *store, void *out, const void *x, uint32_t order,
                 tc_cosine_orbits at)
{
    for (uint32_t r = 0; r <= at.order / 2; r++) {
        mpz_ptr sum = (mpz_ptr)out + r;
        mpz_set_ui(sum, 0);
        for (uint32_t i = r; i < order; i += at.order)
            mpz_add(sum, sum, (mpz_srcptr)x + tc_cosine_place(i, order));
    }
    settle(store, out, at);
}

static void get(mpz_t value, const void *x, uint32_t place)
{
    mpz_set(value, (mpz_srcptr)x + place);
}

const tc_cosine_arithmetic tc_cosine_integers = {allocate, combine, add, multiply, fold, NULL, get};
