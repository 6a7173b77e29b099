/* The Chinese remainder theorem on a product tree.
 *
 * With P the product of the moduli p, the answer is the sum of (r w mod p) P / p, reduced modulo P,
 * where the weight w is the inverse of P / p modulo p. P / p is congruent to S, the sum of all the
 * P / p, and S is reduced by Bernstein's scaled remainder tree: the fraction S / P, times the
 * product of one half, is S over the product of the other, modulo 1. */
#include "arith/arith.h"

/* A leaf's product has at most so many limbs. Threads share a node of so many leaves, and take
 * whole columns where there are so many. */
enum { LEAF_LIMBS = 31, SHARED_LEAVES = 12, SHARED_COLUMNS = 4 };

typedef struct tree {
    const uint64_t *moduli;
    size_t count, per_leaf;
    uint64_t *weights;
    mpz_ptr products; /* of the nodes, from left to right */
    tc_simd simd;
} tree;

/* Some consecutive leaves. */
typedef struct node {
    size_t first, leaves;
} node;

/* Left subtrees have 2^k leaves, so that with a guard limb they just fit their transforms. They are
 * the larger, so it is the right ones that are left to other threads. */
static node left_of(node at)
{
    return (node){at.first, (size_t)1 << (63 - __builtin_clzll(at.leaves - 1))};
}

static node right_of(node at)
{
    return (node){at.first + left_of(at).leaves, at.leaves - left_of(at).leaves};
}

static mpz_ptr product_at(const tree *t, node at)
{
    return t->products + (at.leaves == 1 ? 2 * at.first : 2 * right_of(at).first - 1);
}

/* Just past a leaf's moduli. */
static size_t end_of(const tree *t, node leaf)
{
    const size_t end = (leaf.first + 1) * t->per_leaf;
    return end < t->count ? end : t->count;
}

static void find_products(const tree *t, node at)
{
    mpz_ptr product = product_at(t, at);
    if (at.leaves == 1) {
        mpz_realloc2(product, (LEAF_LIMBS + 1) * GMP_NUMB_BITS);
        mpz_set_ui(product, 1);
        for (size_t i = at.first * t->per_leaf; i < end_of(t, at); i++)
            mpz_mul_ui(product, product, t->moduli[i]);
        return;
    }
    TC_OMP(task if (at.leaves >= SHARED_LEAVES))
    find_products(t, right_of(at));
    find_products(t, left_of(at));
    TC_OMP(taskwait)
    tc_multiply(product, product_at(t, left_of(at)), product_at(t, right_of(at)), t->simd);
}

/* One column of the residues. Without residues, every coefficient of a sum is 1. */
typedef struct column {
    const uint64_t *residues;
    size_t stride;
} column;

static void sum_leaf(mpz_ptr value, const tree *t, node leaf, column from)
{
    mp_limb_t before[LEAF_LIMBS + 2] = {1}, sum[LEAF_LIMBS + 2] = {0};
    mp_size_t size = 1;
    for (size_t i = leaf.first * t->per_leaf; i < end_of(t, leaf); i++) {
        const uint64_t p = t->moduli[i];
        const uint64_t coefficient =
            from.residues ? tc_mul_mod(from.residues[i * from.stride], t->weights[i], p) : 1;
        /* Both carries are below p < 2^63. */
        sum[size] = mpn_mul_1(sum, sum, size, p);
        sum[size] += mpn_addmul_1(sum, before, size, coefficient);
        before[size] = mpn_mul_1(before, before, size, p);
        size += (sum[size] | before[size]) != 0;
    }
    mpn_copyi(mpz_limbs_write(value, size), sum, size);
    mpz_limbs_finish(value, size);
}

/* Sets the value to the sum over the node's moduli p of a coefficient times product / p. */
static void find_sum(mpz_ptr value, const tree *t, node at, column from)
{
    if (at.leaves == 1) {
        sum_leaf(value, t, at, from);
        return;
    }
    TC_INTEGER(other);
    TC_OMP(task shared(other) if (at.leaves >= SHARED_LEAVES))
    {
        find_sum(other, t, right_of(at), from);
        tc_multiply(other, other, product_at(t, left_of(at)), t->simd);
    }
    find_sum(value, t, left_of(at), from);
    tc_multiply(value, value, product_at(t, right_of(at)), t->simd);
    TC_OMP(taskwait)
    mpz_add(value, value, other);
}

static size_t fraction_bits(node at)
{
    return (at.leaves * LEAF_LIMBS + 1) * GMP_NUMB_BITS;
}

static void weigh_leaf(const tree *t, node leaf, mpz_srcptr sum)
{
    for (size_t i = leaf.first * t->per_leaf; i < end_of(t, leaf); i++)
        t->weights[i] = tc_inverse_mod(mpz_fdiv_ui(sum, t->moduli[i]), t->moduli[i]);
}

static void weigh_children(const tree *t, node at, mpz_srcptr fraction);

/* A node's fraction is S / product modulo 1, to one limb more than its leaves can have. Measured in
 * units of 1 / product, its error is its parent's plus at most 2^-63, so rounding at a leaf is
 * exact. */
static void weigh_child(const tree *t, node at, node sibling, mpz_srcptr above)
{
    TC_INTEGER(fraction);
    tc_multiply_middle(fraction, above, product_at(t, sibling), sibling.leaves * LEAF_LIMBS,
                       (sibling.leaves + at.leaves) * LEAF_LIMBS + 1, t->simd);
    if (at.leaves > 1) {
        weigh_children(t, at, fraction);
        return;
    }
    mpz_mul(fraction, fraction, product_at(t, at));
    mpz_tdiv_q_2exp(fraction, fraction, fraction_bits(at) - 1);
    mpz_add_ui(fraction, fraction, 1);
    mpz_tdiv_q_2exp(fraction, fraction, 1);
    weigh_leaf(t, at, fraction);
}

static void weigh_children(const tree *t, node at, mpz_srcptr fraction)
{
    TC_OMP(task if (at.leaves >= SHARED_LEAVES))
    weigh_child(t, right_of(at), left_of(at), fraction);
    weigh_child(t, left_of(at), right_of(at), fraction);
    TC_OMP(taskwait)
}

/* A reciprocal within 2 leaves the root's fraction within 2 of its last place. */
static void find_weights(const tree *t, node root)
{
    TC_INTEGER(sum);
    find_sum(sum, t, root, (column){0});
    if (root.leaves == 1) {
        weigh_leaf(t, root, sum);
        return;
    }
    TC_INTEGER(reciprocal);
    tc_reciprocal(reciprocal, product_at(t, root), fraction_bits(root) + GMP_NUMB_BITS, t->simd);
    tc_multiply(sum, sum, reciprocal, t->simd);
    mpz_tdiv_q_2exp(sum, sum, mpz_sizeinbase(product_at(t, root), 2) + GMP_NUMB_BITS);
    mpz_tdiv_r_2exp(sum, sum, fraction_bits(root));
    weigh_children(t, root, sum);
}

static void find_values(mpz_ptr values, const tree *t, node root, const uint64_t *residues,
                        size_t width)
{
    find_products(t, root);
    find_weights(t, root);
    for (size_t j = 0; j < width; j++) {
        TC_OMP(task if (width >= SHARED_COLUMNS))
        {
            find_sum(values + j, t, root, (column){residues + j, width});
            mpz_tdiv_r(values + j, values + j, product_at(t, root));
        }
    }
    TC_OMP(taskwait)
}

tc_status tc_crt(mpz_ptr values, mpz_t product, size_t width, const uint64_t *moduli,
                 const uint64_t *residues, size_t count, const tc_machine *machine, tc_error *error)
{
    uint64_t all_bits = 1;
    for (size_t i = 0; i < count; i++)
        all_bits |= moduli[i];
    const size_t per_leaf = LEAF_LIMBS * GMP_NUMB_BITS / tc_bit_length(all_bits);
    const node root = {0, (count - 1) / per_leaf + 1};
    TC_TRY_INTEGERS(products, 2 * root.leaves - 1, error);
    TC_TRY_SCRATCH(uint64_t, weights, count, error);
    const tree t = {moduli, count, per_leaf, weights, products.values, machine->simd};
    TC_WITH_TEAM(count * (width + 3) >= 4096 ? machine->threads : 1,
                 find_values(values, &t, root, residues, width));
    for (size_t i = 0; i < count; i++)
        if (!weights[i])
            return tc_fail(error, TC_INVALID, "two moduli share a factor");
    mpz_swap(product, product_at(&t, root));
    return TC_OK;
}

/* For moduli of about 50 bits. */
double tc_crt_seconds(double count, double width, const tc_machine *machine)
{
    const double products = tc_multiply_all_seconds(50 * count, count / 40, machine->simd);
    const double weights = count * 5e-7 + 6 * products, each = 1e-7 + count * 6e-8 + 2 * products;
    const double share = count * width < 1024 ? 1 : 0.15 + 0.85 / machine->threads;
    return 1e-6 + (weights + width * each) * share;
}

double tc_crt_bytes(double count, double width)
{
    return count * (16 * width + 7 * log2(count + 1) + 100) + 48 * width;
}
