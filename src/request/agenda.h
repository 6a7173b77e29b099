/* A request as a numbered list of jobs, each made when it is wanted. */
#ifndef TC_REQUEST_AGENDA_H
#define TC_REQUEST_AGENDA_H

#include "engine/engine.h"
#include "problem/family.h"
#include "store/layout.h"

typedef struct tc_agenda {
    tc_request request;
    uint64_t count;
    const tc_problem *problem; /* for all but a batch */
    tc_range rows, cols;
    bool antidiagonals; /* of a table: the jobs past the last whole one are left out */
    const tc_job *jobs; /* for a batch */
    bool symmetric;     /* a table in which m x n and n x m are one problem */
    tc_run limits;      /* the memory and time_limit for making one task */
} tc_agenda;

typedef struct tc_agenda_job {
    tc_task task;
    mpz_srcptr modulus;
    const tc_options *options; /* the job's own, or NULL */
    const char *convention;    /* the digits of a term that has no board, or NULL */
    bool is_left_out;
    bool is_root; /* the term is the square root of the count over 2^n */
    uint64_t n;
} tc_agenda_job;

/* Checks the ranges and sets the count and the symmetry. */
tc_status tc_agenda_prepare(tc_agenda *agenda, tc_error *error);

/* The task needs tc_task_clear() even on failure. */
tc_status tc_agenda_job_at(tc_agenda_job *job, const tc_agenda *agenda, uint64_t index,
                           tc_error *error);

/* The label may be written in `room`. */
const char *tc_agenda_label(tc_name *room, const tc_agenda *agenda, uint64_t index);

/* The other job of a symmetric table that has the same count, or `index` itself. */
uint64_t tc_agenda_twin(const tc_agenda *agenda, uint64_t index);

/* How many jobs from `index` on differ only in their n, which rises by `step`. */
uint64_t tc_agenda_run(const tc_agenda *agenda, uint64_t index, tc_task_choice *first,
                       uint64_t *step);

/* Text that differs between requests that have different results. */
void tc_agenda_describe(tc_buffer *text, const tc_agenda *agenda);
void tc_agenda_job_describe(tc_buffer *text, const tc_agenda_job *job);

#endif
