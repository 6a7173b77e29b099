/* The transfer engine for dominoes alone: an array of the masks that balance the colours. */
#include "base/memory.h"
#include "engine/transfer/array_engine.h"
#include "engine/transfer/array_route.h"

static tc_status estimate(tc_cost *cost, const tc_query *query, const tc_machine *machine,
                          tc_error *error)
{
    const bool monomers = false;
    tc_array_route route;
    TC_TRY(tc_array_route_choose(&route, query, monomers, machine, error));
    *cost = route.cost;
    return TC_OK;
}

const tc_engine tc_transfer_domino_engine = {.method = "transfer",
                                             .name = "transfer-domino",
                                             .estimate = estimate,
                                             .count = tc_array_count,
                                             .series = tc_array_series,
                                             .open = tc_array_open,
                                             .residues = tc_array_residues,
                                             .close = tc_free};
