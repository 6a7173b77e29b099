/* Talk among the processes of a cluster. Every process makes the same calls in the same order. */
#ifndef TC_BASE_CLUSTER_H
#define TC_BASE_CLUSTER_H

#include "base/base.h"

/* One piece of work that all the processes do together. Each stretch of talk opens with
 * tc_talk_agree(), and cannot fail. A process that fails between them unwinds, and calls
 * tc_talk_agree() once more with its status: that meets the others' next call, and stops them. */
typedef struct tc_talk {
    const tc_cluster *cluster; /* NULL for a process alone, which agrees with itself */
    tc_error *error;
    bool is_over; /* all have heard of a failure */
} tc_talk;

enum { TC_AGREED_WORDS = 3 };

/* Gives all the status of the first process that failed, and process 0 its message too. Otherwise
 * each of up to TC_AGREED_WORDS words becomes the greatest that any process gave. */
tc_status tc_talk_agree(tc_talk *talk, tc_status status, uint64_t *words, size_t count);

/* Copies process 0's bytes to the rest. */
void tc_cluster_broadcast(const tc_cluster *cluster, void *bytes, size_t length);

/* Adds the others' values to process 0's. */
void tc_cluster_sum(const tc_cluster *cluster, mpz_t value);

static inline void tc_cluster_send(const tc_cluster *cluster, unsigned to, const void *bytes,
                                   size_t length)
{
    cluster->swap(cluster->context, to, bytes, length, 0, NULL, 0);
}

static inline void tc_cluster_receive(const tc_cluster *cluster, unsigned from, void *bytes,
                                      size_t length)
{
    cluster->swap(cluster->context, 0, NULL, 0, from, bytes, length);
}

/* Whether this process reads, writes and reports. */
static inline bool tc_cluster_leads(const tc_cluster *cluster)
{
    return !cluster || cluster->process == 0;
}

#endif
