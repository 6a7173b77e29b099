/* What any engine may ask of a finished cover. */
#include "cover/cover.h"

size_t tc_cover_pieces(tc_placement *pieces, const tc_cover *cover, const tc_board *board,
                       const uint32_t *placements, size_t count)
{
    size_t made = 0;
    for (size_t i = 0; i < count; i++) {
        const tc_cover_placement *placement = &cover->placements[placements[i]];
        for (uint32_t j = 0; j < placement->pieces; j++) {
            const tc_cover_label *label = &cover->labels[placement->first_piece + j];
            if (label->tile != TC_GAP)
                pieces[made++] =
                    (tc_placement){label->tile, label->shape, tc_board_point(board, label->offset)};
        }
    }
    return made;
}

bool tc_cover_is_graph(const tc_cover *cover)
{
    bool is_graph = cover->multiplier == 1;
    for (size_t item = 0; item < cover->item_count; item++)
        is_graph &= tc_cover_is_exclusive(cover, item);
    for (size_t p = 0; p < cover->placement_count; p++)
        is_graph &= cover->placements[p].size <= 2;
    return is_graph;
}

tc_status tc_cover_pad(tc_cover *padded, const tc_cover *cover, tc_budget *budget)
{
    static const mp_limb_t zero = 0;
    const tc_cover_placement *last = &cover->placements[cover->placement_count - 1];
    const uint32_t items = last->start + last->size;
    *padded = *cover;
    padded->placement_count += cover->stops;
    padded->placements = tc_budget_alloc(budget, padded->placement_count, sizeof *last);
    padded->first = tc_budget_alloc(budget, cover->stops + 1, sizeof *cover->first);
    padded->covered = tc_budget_alloc(budget, items + cover->stops, sizeof *cover->covered);
    padded->weights = tc_budget_alloc(budget, ++padded->weight_count, sizeof *cover->weights);
    if (!padded->placements || !padded->first || !padded->covered || !padded->weights)
        return TC_LIMIT;
    memcpy(padded->covered, cover->covered, items * sizeof *cover->covered);
    memcpy(padded->weights, cover->weights, cover->weight_count * sizeof *cover->weights);
    mpz_roinit_n(padded->weights + cover->weight_count, &zero, 0);
    for (uint32_t stop = 0; stop < cover->stops; stop++) {
        const uint32_t from = cover->first[stop], to = cover->first[stop + 1];
        memcpy(padded->placements + from + stop, cover->placements + from,
               (to - from) * sizeof *last);
        padded->placements[to + stop] =
            (tc_cover_placement){items + stop, 1, (uint32_t)cover->weight_count};
        padded->covered[items + stop] = stop;
        padded->first[stop + 1] = to + stop + 1;
    }
    return TC_OK;
}

bool tc_rank_enters(mpz_t rank, mpz_srcptr completions, mpz_srcptr colours)
{
    mpz_submul(rank, completions, colours);
    if (mpz_sgn(rank) >= 0)
        return false;
    mpz_mod(rank, rank, completions);
    return true;
}

/* Let each placement that a walk lays pay for the choice at its anchor: log2 of the weights there,
 * spread over the stops that it alone may cover. Each of those stops is covered once, so no walk
 * pays more than the sum of their dearest shares, and by Kraft's inequality that bounds log2 of
 * the count. Every rounding here is far below the margin that is added. */
tc_status tc_cover_bound(uint64_t *bits, const tc_cover *cover, tc_budget *budget)
{
    TC_TRY_ARRAY(budget, double, shares, cover->stops);
    double sum = 0;
    for (size_t stop = 0; stop < cover->stops; stop++) {
        const tc_cover_placement *first = cover->placements + cover->first[stop];
        const tc_cover_placement *end = cover->placements + cover->first[stop + 1];
        double heaviest = 0;
        for (const tc_cover_placement *p = first; p < end; p++)
            if (mpz_cmpabs_ui(cover->weights + p->weight, 1) > 0)
                heaviest = fmax(heaviest, (double)mpz_sizeinbase(cover->weights + p->weight, 2));
        for (const tc_cover_placement *p = first; p < end; p++) {
            const uint32_t *items = tc_cover_items_of(cover, p);
            unsigned own = 0;
            for (uint32_t i = 0; i < p->size; i++)
                own += i == 0 || tc_cover_is_exclusive(cover, items[i]);
            const double share = (heaviest + log2((double)(end - first))) / own;
            for (uint32_t i = 0; i < p->size; i++)
                if (i == 0 || tc_cover_is_exclusive(cover, items[i]))
                    shares[items[i]] = fmax(shares[items[i]], share);
        }
        sum += shares[stop];
    }
    tc_budget_free(budget, shares);
    *bits = (uint64_t)(sum * (1 + 1e-6)) + 2;
    return TC_OK;
}
