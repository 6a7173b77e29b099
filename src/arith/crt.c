/* The Chinese remainder theorem on a product tree.
 *
 * With P the product of the moduli p, the answer is the sum of (r w mod p) P / p, reduced modulo P,
 * where the weight w is the inverse of P / p modulo p. P / p is congruent to S, the sum of all the
 * P / p, and S is reduced by Bernstein's scaled remainder tree: the fraction S / P, times the
 * product of one half, is S over the product of the other, modulo 1. */
#include "arith/crt.h"

#include <math.h>

#include "arith/fork.h"
#include "arith/modular.h"
#include "arith/multiply.h"
#include "base/error.h"
#include "base/memory.h"

/* Left subtrees have 2^k leaves, so that with a guard limb they just fit their transforms. */
enum { LEAF_LIMBS = 31, NEWTON_LIMBS = 512, FORK_MODULI = 512 };

typedef struct node {
    size_t first, count; /* its moduli */
    size_t limbs;        /* the sum of its leaves' sizes */
    mpz_t product;
    struct node *left, *right;
} node;

typedef struct tree {
    const uint64_t *moduli, *residues;
    uint64_t *weights;
    size_t width, per_leaf;
    tc_simd simd;
    unsigned threads; /* for forks */
} tree;

/* One pass's work at a node. */
typedef struct visit {
    const tree *tree;
    node *node;
    mpz_ptr value;
    size_t column;
} visit;

/* The descendants follow the node in its array. */
static void lay_out(node *at, size_t first, size_t count, size_t per_leaf)
{
    *at = (node){.first = first, .count = count};
    mpz_init(at->product);
    if (count <= per_leaf)
        return;
    size_t leaves = 1;
    while (2 * leaves * per_leaf < count)
        leaves *= 2;
    at->left = at + 1, at->right = at + 2 * leaves;
    lay_out(at->left, first, leaves * per_leaf, per_leaf);
    lay_out(at->right, first + leaves * per_leaf, count - leaves * per_leaf, per_leaf);
}

static bool forks(const visit *v)
{
    return v->tree->threads > 1 && v->node->count >= FORK_MODULI;
}

static void visit_children(tc_fork_fn run, const visit *v, mpz_ptr left_value, mpz_ptr right_value)
{
    visit left = {v->tree, v->node->left, left_value, v->column};
    visit right = {v->tree, v->node->right, right_value, v->column};
    tc_fork(run, &left, &right, forks(v));
}

static void find_product(void *job)
{
    const visit *v = job;
    node *at = v->node;
    if (at->left) {
        visit_children(find_product, v, NULL, NULL);
        tc_multiply(at->product, at->left->product, at->right->product, v->tree->simd);
        at->limbs = at->left->limbs + at->right->limbs;
        return;
    }
    mpz_realloc2(at->product, (LEAF_LIMBS + 1) * GMP_NUMB_BITS);
    mpz_set_ui(at->product, 1);
    for (size_t i = at->first; i < at->first + at->count; i++)
        mpz_mul_ui(at->product, at->product, v->tree->moduli[i]);
    at->limbs = mpz_size(at->product);
}

/* Without residues, every coefficient is 1. */
static void sum_leaf(const visit *v)
{
    const tree *t = v->tree;
    mp_limb_t before[LEAF_LIMBS + 2] = {1}, sum[LEAF_LIMBS + 2] = {0};
    mp_size_t size = 1;
    for (size_t i = v->node->first; i < v->node->first + v->node->count; i++) {
        const uint64_t p = t->moduli[i];
        const uint64_t coefficient =
            t->residues ? tc_mul_mod(t->residues[i * t->width + v->column], t->weights[i], p) : 1;
        /* Both carries are below p < 2^63. */
        sum[size] = mpn_mul_1(sum, sum, size, p);
        sum[size] += mpn_addmul_1(sum, before, size, coefficient);
        before[size] = mpn_mul_1(before, before, size, p);
        size += (sum[size] | before[size]) != 0;
    }
    mpn_copyi(mpz_limbs_write(v->value, size), sum, size);
    mpz_limbs_finish(v->value, size);
}

static void scale(void *job)
{
    const visit *v = job;
    tc_multiply(v->value, v->value, v->node->product, v->tree->simd);
}

/* Sets the value to the sum over the node's moduli p of a coefficient times product / p. */
static void find_sum(void *job)
{
    const visit *v = job;
    if (!v->node->left) {
        sum_leaf(v);
        return;
    }
    mpz_t other;
    mpz_init(other);
    visit_children(find_sum, v, v->value, other);
    visit_children(scale, v, other, v->value);
    mpz_add(v->value, v->value, other);
    mpz_clear(other);
}

static void weigh_leaf(const tree *t, const node *leaf, mpz_srcptr sum)
{
    for (size_t i = leaf->first; i < leaf->first + leaf->count; i++)
        t->weights[i] = tc_inverse_mod(mpz_fdiv_ui(sum, t->moduli[i]), t->moduli[i]);
}

typedef struct descent {
    const tree *tree;
    const node *node, *sibling; /* the root has no sibling */
    mpz_srcptr above;           /* the parent's fraction, or the root's own */
} descent;

/* A node's fraction is S / product modulo 1, to one limb more than `limbs`. Measured in units of
 * 1 / product, its error is its parent's plus at most 2^-63, so rounding at a leaf is exact. */
static void find_weights(void *job)
{
    const descent *d = job;
    const node *at = d->node;
    mpz_t own;
    mpz_init(own);
    if (d->sibling)
        tc_multiply_middle(own, d->above, d->sibling->product, d->sibling->limbs,
                           d->sibling->limbs + at->limbs + 1, d->tree->simd);
    if (at->left) {
        descent left = {d->tree, at->left, at->right, d->sibling ? own : d->above};
        descent right = {d->tree, at->right, at->left, left.above};
        tc_fork(find_weights, &left, &right, d->tree->threads > 1 && at->count >= FORK_MODULI);
    } else {
        mpz_mul(own, own, at->product);
        mpz_tdiv_q_2exp(own, own, (at->limbs + 1) * GMP_NUMB_BITS - 1);
        mpz_add_ui(own, own, 1);
        mpz_tdiv_q_2exp(own, own, 1);
        weigh_leaf(d->tree, at, own);
    }
    mpz_clear(own);
}

/* The root's fraction, from S. A reciprocal within 2 leaves it within 2 of its last place. */
static void divide_sum(mpz_ptr sum, const node *root, tc_simd simd)
{
    const size_t bits = (root->limbs + 1) * GMP_NUMB_BITS;
    if (simd == TC_SIMD_NONE || root->limbs < NEWTON_LIMBS) {
        mpz_mul_2exp(sum, sum, bits);
        mpz_tdiv_q(sum, sum, root->product);
    } else {
        mpz_t reciprocal;
        mpz_init(reciprocal);
        tc_reciprocal(reciprocal, root->product, bits + GMP_NUMB_BITS, simd);
        tc_multiply(sum, sum, reciprocal, simd);
        mpz_tdiv_q_2exp(sum, sum, mpz_sizeinbase(root->product, 2) + GMP_NUMB_BITS);
        mpz_clear(reciprocal);
    }
    mpz_tdiv_r_2exp(sum, sum, bits);
}

/* Finds the products and the weights; the value is scratch. */
static void prepare(void *job)
{
    const visit *v = job;
    find_product(job);
    find_sum(job);
    if (v->node->left) {
        divide_sum(v->value, v->node, v->tree->simd);
        find_weights(&(descent){v->tree, v->node, NULL, v->value});
    } else {
        weigh_leaf(v->tree, v->node, v->value);
    }
}

static void find_value(void *job)
{
    const visit *v = job;
    find_sum(job);
    mpz_tdiv_r(v->value, v->value, v->node->product);
}

/* Threads take whole columns where there are many, and otherwise share each. */
static void find_values(mpz_ptr values, tree *t, node *root, unsigned threads)
{
    const bool by_columns = threads > 1 && t->width >= 2 * (size_t)threads &&
                            t->width * root->count >= 8 * (size_t)FORK_MODULI;
    if (by_columns) {
        t->threads = 1;
        TC_OMP(parallel for num_threads(threads) schedule(guided))
        for (size_t j = 0; j < t->width; j++)
            find_value(&(visit){t, root, values + j, j});
    } else {
        for (size_t j = 0; j < t->width; j++)
            tc_run_with_team(find_value, &(visit){t, root, values + j, j}, t->threads);
    }
}

static tc_status rebuild(mpz_ptr values, mpz_t product, tree *t, node *root,
                         const uint64_t *residues, unsigned threads, tc_error *error)
{
    tc_run_with_team(prepare, &(visit){t, root, product, 0}, t->threads);
    for (size_t i = 0; i < root->count; i++)
        if (!t->weights[i])
            return tc_fail(error, TC_INVALID, "two moduli share a factor");
    t->residues = residues;
    find_values(values, t, root, threads);
    mpz_swap(product, root->product);
    return TC_OK;
}

tc_status tc_crt(mpz_ptr values, mpz_t product, size_t width, const uint64_t *moduli,
                 const uint64_t *residues, size_t count, const tc_machine *machine, tc_error *error)
{
    uint64_t all_bits = 1;
    for (size_t i = 0; i < count; i++)
        all_bits |= moduli[i];
    tree t = {.moduli = moduli,
              .weights = tc_alloc(count, sizeof *t.weights),
              .width = width,
              .per_leaf = LEAF_LIMBS * GMP_NUMB_BITS / (size_t)(64 - __builtin_clzll(all_bits)),
              .simd = machine->simd,
              .threads = count >= 2 * (size_t)FORK_MODULI ? machine->threads : 1};
    const size_t node_count = (count - 1) / t.per_leaf * 2 + 1;
    node *nodes = t.weights ? tc_alloc(node_count, sizeof *nodes) : NULL;
    if (!nodes) {
        tc_free(t.weights);
        return tc_out_of_memory(error);
    }
    lay_out(nodes, 0, count, t.per_leaf);
    const tc_status status = rebuild(values, product, &t, nodes, residues, machine->threads, error);
    for (size_t i = 0; i < node_count; i++)
        mpz_clear(nodes[i].product);
    tc_free(nodes);
    tc_free(t.weights);
    return status;
}

/* For moduli of about 50 bits. */
double tc_crt_seconds(double count, double width, const tc_machine *machine)
{
    const double products = tc_multiply_all_seconds(50 * count, count / 40, machine->simd);
    const double weights = count * 5e-7 + 6 * products, column = 1e-7 + count * 6e-8 + 2 * products;
    const double sharing =
        count * width < 2 * FORK_MODULI ? 1 : 1 / (0.15 + 0.85 / machine->threads);
    return 1e-6 + (weights + width * column) / sharing;
}

double tc_crt_bytes(double count, double width)
{
    return count * (16 * width + 7 * log2(count + 1) + 100) + 48 * width;
}
