/* Forecasts a sweep from its start. The frontier at a stop is the later stops that earlier
 * placements reach, and the states grow about exponentially with its size. */
#include "cover/guess.h"

tc_status tc_frontier_init(tc_frontier *frontier, const tc_cover *cover, tc_budget *budget)
{
    *frontier = (tc_frontier){.stops = cover->stops, .largest = 1};
    TC_TRY_ARRAY(budget, bool, reached, cover->stops);
    TC_TRY_RESERVE(budget, frontier->sizes, cover->stops + 1);
    for (size_t stop = 0; stop < cover->stops; stop++) {
        uint32_t size = frontier->sizes[stop] - reached[stop];
        for (uint32_t p = cover->first[stop]; p < cover->first[stop + 1]; p++) {
            const tc_cover_placement *placement = &cover->placements[p];
            const uint32_t *items = tc_cover_items_of(cover, placement);
            for (uint32_t i = 1; i < placement->size && items[i] < cover->stops; i++) {
                size += !reached[items[i]];
                reached[items[i]] = true;
                frontier->largest = fmax(frontier->largest, i + 1);
            }
        }
        frontier->sizes[stop + 1] = size;
    }
    tc_budget_free(budget, reached);
    return TC_OK;
}

tc_states_forecast tc_forecast_states(const tc_frontier *frontier, size_t stop, double states)
{
    enum { SAMPLES = 256, MOST_BITS = 200 };
    /* A further stop in the frontier at most doubles the states. It is taken to add a little less
     * than the present ones have. Before there are any, large pieces promise few states. */
    const double size = frontier->sizes[stop];
    const double bits_each =
        size > 0 ? 0.8 * fmin(1, log2(states) / size) : 1 / (frontier->largest * frontier->largest);
    const size_t stride = (frontier->stops / SAMPLES) | 1;
    tc_states_forecast forecast = {.behind = states, .peak = states};
    for (size_t other = 0; other < frontier->stops; other += stride) {
        const double bits = fmin(MOST_BITS, bits_each * (frontier->sizes[other] - size));
        const double there = states * exp2(bits);
        if (other < stop) {
            forecast.behind += there * (double)stride;
        } else {
            forecast.ahead += there * (double)stride;
            forecast.peak = fmax(forecast.peak, there);
        }
    }
    return forecast;
}
