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
extern const tc_reduction tc_from_split_reduction;
extern const tc_reduction tc_one_piece_reduction;

/* The whole of some work, for counts that must not come back to a reduction. */
static inline tc_work tc_work_without(const tc_work *work, const tc_reduction *reduction)
{
    tc_work part = tc_work_part(work, 0, 1);
    part.barred.reductions |= tc_reduction_row(work, reduction);
    return part;
}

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
    void (*free)(tc_cache_entry *entry); /* all but the key */
};

/* Adds what tells this count, by the engines that the work allows, from every other. */
void tc_cache_key(tc_buffer *key, const char *kind, const tc_task *task, mpz_srcptr modulus,
                  const tc_work *work);

/* An entry, or NULL. It is the caller's alone, whatever other threads do, until it is put back. */
tc_cache_entry *tc_cache_take(const tc_work *work, const tc_buffer *key);

/* Takes the entry over, and may free it or older ones. */
void tc_cache_put(const tc_work *work, tc_cache_entry *entry);
void tc_cache_clear(const tc_work *work);

#endif
