/* The transfer engine for monomers and dimers: an array of every mask. */
#include "base/memory.h"
#include "engine/transfer/array_engine.h"

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    const bool monomers = true;
    return tc_array_estimate(cost, query, monomers, machine, error);
}

const tc_engine tc_transfer_dense_engine = {.method = "transfer",
                                            .name = "transfer-dense",
                                            .estimate = estimate,
                                            .count = tc_array_count,
                                            .series = tc_array_series,
                                            .open = tc_array_open,
                                            .residues = tc_array_residues,
                                            .close = tc_free};
