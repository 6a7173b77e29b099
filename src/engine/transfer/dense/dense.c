/* The transfer engine for monomers and dimers: an array of every mask. */
#include "base/memory.h"
#include "engine/transfer/array_engine.h"
#include "engine/transfer/array_route.h"
#include "engine/transfer/dense/cell_sweep.h"

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    const bool monomers = true;
    tc_array_route route;
    TC_TRY(tc_array_route_choose(&route, query, monomers, machine, error));
    *cost = route.cost;
    if (!tc_cell_sweep_suits(query))
        return TC_OK;
    if (query->modulus && !mpz_fits_ulong_p(query->modulus))
        return tc_fail(error, TC_UNSUPPORTED, "its alternate sweep takes no modulus past 64 bits");
    tc_cell_sweep_price(cost, query, machine);
    cost->residues = !query->modulus;
    if (cost->residues)
        cost->seconds *= tc_array_prime_count(&route.columns);
    return TC_OK;
}

static tc_status count_tilings(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    if (!tc_cell_sweep_suits(query) || !query->modulus)
        return tc_array_count(values, query, run);
    uint64_t residue;
    TC_TRY(tc_cell_sweep_count(&residue, query, mpz_get_ui(query->modulus), run));
    mpz_set_ui(values, residue);
    return TC_OK;
}

static tc_status residues(uint64_t *out, void *state, size_t factor, const uint64_t *primes,
                          size_t count, const tc_run *run)
{
    const tc_array_state *opened = state;
    if (!tc_cell_sweep_suits(&opened->query))
        return tc_array_residues(out, state, factor, primes, count, run);
    for (size_t i = 0; i < count; i++)
        TC_TRY(tc_cell_sweep_count(out + i, &opened->query, primes[i], run));
    return TC_OK;
}

const tc_engine tc_transfer_dense_engine = {.method = "transfer",
                                            .name = "transfer-dense",
                                            .estimate = estimate,
                                            .count = count_tilings,
                                            .series = tc_array_series,
                                            .open = tc_array_open,
                                            .residues = residues,
                                            .close = tc_free};
