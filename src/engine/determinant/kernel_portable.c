/* The eliminations modulo one prime of any size up to a word, in portable code. */
#include <string.h>

#include "arith/montgomery.h"
#include "engine/determinant/pfaffian.h"

/* Montgomery forms from 0 to p, both included; modulo 2, where there are none, plain numbers. */
enum { LANES = 1 };
typedef uint64_t vector;
typedef tc_montgomery moduli;
typedef uint64_t sign; /* a mask */

static inline moduli moduli_of(const uint64_t *primes)
{
    return primes[0] == 2 ? (moduli){.modulus = 2, .square = 1} : tc_montgomery_of(primes[0]);
}

static inline vector mul(vector a, vector b, const moduli *m)
{
    return m->modulus == 2 ? a & b : tc_montgomery_mul(a, b, m);
}

static inline vector enter(const uint64_t *words, const moduli *m)
{
    return mul(words[0], m->square, m);
}

static inline void leave(uint64_t *words, vector x, const moduli *m)
{
    words[0] = mul(x, 1, m);
}

static inline vector zero(void)
{
    return 0;
}

static inline sign sign_of(bool negative)
{
    return 0 - (uint64_t)negative;
}

/* Masks take the place of branches, which random residues would defeat. */
static inline vector subtract(vector a, vector b, const moduli *m)
{
    return a - b + (m->modulus & (0 - (uint64_t)(a < b)));
}

static inline vector add(vector a, vector b, const moduli *m)
{
    return subtract(a, m->modulus - b, m);
}

static inline vector apply_sign(vector x, sign negative, const moduli *m)
{
    return (x ^ negative) + ((m->modulus + 1) & negative);
}

static inline vector sum_of_three(vector a, vector b, vector c, const moduli *m)
{
    return add(add(a, b, m), c, m);
}

static inline vector mul_add(vector a, vector b, vector c, const moduli *m)
{
    return add(mul(a, b, m), c, m);
}

static inline unsigned zero_lanes(vector x, const moduli *m)
{
    return x == 0 || x == m->modulus;
}

static inline vector choose(unsigned lanes, vector chosen, vector otherwise)
{
    return lanes ? chosen : otherwise;
}

/* Two words, of which the high one is kept at most the modulus. */
enum { PANEL = 16 };
typedef tc_uint128 wide;

static inline vector tighten(vector x, const moduli *m)
{
    (void)m;
    return x;
}

static inline wide wide_zero(void)
{
    return 0;
}

static inline wide wide_mul_add(wide sum, vector a, vector b, const moduli *m)
{
    const wide low = (wide)a * b + (uint64_t)sum;
    return (wide)add((uint64_t)(sum >> 64), (uint64_t)(low >> 64), m) << 64 | (uint64_t)low;
}

static inline vector wide_reduce(wide sum, vector c, const moduli *m)
{
    return add(m->modulus == 2 ? (uint64_t)sum & 1 : tc_montgomery_reduce(sum, m), c, m);
}

#include "engine/determinant/field_body.h"
#include "engine/determinant/fronts_body.h"
#include "engine/determinant/propagation_body.h"

tc_status tc_run_pass_portable(tc_pass *pass)
{
    return pass->pfaffian->propagation.steps ? propagate(pass) : eliminate_fronts(pass);
}
