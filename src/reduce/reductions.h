/* The reductions, and what they share. A new one is one file here and one row in reductions.c. */
#ifndef TC_REDUCE_REDUCTIONS_H
#define TC_REDUCE_REDUCTIONS_H

#include "plan/plan.h"

/* Ends in NULL. The planner is handed it by tc_work_start(). */
extern const tc_reduction *const tc_reductions[];

extern const tc_reduction tc_burnside_reduction;
extern const tc_reduction tc_components_reduction;
extern const tc_reduction tc_fault_free_reduction;
extern const tc_reduction tc_few_pieces_reduction;
extern const tc_reduction tc_strip_reduction;
extern const tc_reduction tc_simplify_reduction;
extern const tc_reduction tc_one_piece_reduction;

/* The whole of some work, for counts that must not come back to a reduction. */
tc_work tc_work_without(const tc_work *work, const tc_reduction *reduction);

/* The work of count number `turn` of so many equal ones. */
tc_work tc_work_turn(const tc_work *work, size_t turn, size_t turns);

/* Adds the cost of a count to that of others before it. */
tc_status tc_price_part(tc_cost *cost, const tc_task *task, mpz_srcptr modulus,
                        const tc_work *work);

/* ---- burnside.c ---- */

/* Conjugate symmetries fix equally many tilings, so one of each class is counted. */
typedef struct tc_conjugacy_classes {
    size_t order, count;
    tc_symmetry member[TC_MAX_SYMMETRIES]; /* the identity first */
    unsigned long size[TC_MAX_SYMMETRIES];
} tc_conjugacy_classes;

/* A task that is not up to symmetry has the identity alone. */
tc_status tc_find_classes(tc_conjugacy_classes *found, const tc_task *task, const tc_run *run);

/* The tilings that a member of a class fixes. It borrows the task's memory. */
tc_task tc_fixed_by(const tc_task *task, const tc_conjugacy_classes *group, size_t class);

/* ---- cache.c ---- */

/* The first member of something that later jobs of the request may need again. */
struct tc_cache_entry {
    tc_cache_entry *next;
    tc_buffer key;
    double bytes;
    void (*clear)(tc_cache_entry *entry); /* the rest */
};

/* The entry of this kind for a count, by the engines that the work allows. If there is none it is
 * new, with `size` bytes that are zero after its first member; NULL if memory ran out. It is the
 * caller's alone, whatever other threads do, until it is put back. */
tc_cache_entry *tc_cache_take(const char *kind, const tc_query *query, size_t size,
                              void (*clear)(tc_cache_entry *entry), const tc_work *work);

/* Takes the entry over, and may free it or older ones. */
void tc_cache_put(tc_cache_entry *entry, const tc_work *work);
void tc_cache_clear(const tc_work *work);

#endif
