/* The transfer engine for monomers and dimers: an array of every mask. */
#include "base/memory.h"
#include "engine/transfer/array_engine.h"
#include "engine/transfer/dense/cell_sweep.h"

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    const bool monomers = true;
    TC_TRY(tc_array_estimate(cost, query, monomers, machine, error));
    if (tc_cell_sweep_suits(query))
        tc_cell_sweep_price(cost, query, machine);
    return TC_OK;
}

static tc_status count(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    return tc_cell_sweep_suits(query) ? tc_cell_sweep_count(values, query, run)
                                      : tc_array_count(values, query, run);
}

const tc_engine tc_transfer_dense_engine = {.method = "transfer",
                                            .name = "transfer-dense",
                                            .estimate = estimate,
                                            .count = count,
                                            .series = tc_array_series,
                                            .open = tc_array_open,
                                            .residues = tc_array_residues,
                                            .close = tc_free};
