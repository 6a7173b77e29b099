/* Collective steps, made from the one exchange that a cluster offers. */
#include "base/cluster.h"

/* The word before the caller's tells of a failure. It is greatest for the first process. */
enum { STATUS_BITS = 8 };

static tc_status hear_failure(tc_talk *talk, uint64_t word)
{
    const tc_cluster *cluster = talk->cluster;
    const unsigned culprit = cluster->processes - (unsigned)(word >> STATUS_BITS);
    const tc_status status = (tc_status)(word % (1 << STATUS_BITS));
    talk->is_over = true;
    if (culprit && cluster->process == culprit)
        tc_cluster_send(cluster, 0, talk->error, sizeof *talk->error);
    if (!culprit || cluster->process)
        return status;
    tc_cluster_receive(cluster, culprit, talk->error, sizeof *talk->error);
    return tc_fail(talk->error, status, "on rank %u, %s", culprit, talk->error->message);
}

/* Each round doubles the processes that one has heard from. Hearing twice does no harm. */
tc_status tc_talk_agree(tc_talk *talk, tc_status status, uint64_t *words, size_t count)
{
    const tc_cluster *cluster = talk->cluster;
    if (!cluster || talk->is_over)
        return status;
    const unsigned all = cluster->processes, own = cluster->process;
    uint64_t known[1 + TC_AGREED_WORDS] = {0}, heard[1 + TC_AGREED_WORDS];
    if (status != TC_OK)
        known[0] = (uint64_t)(all - own) << STATUS_BITS | status;
    for (size_t i = 0; i < count; i++)
        known[1 + i] = words[i];
    for (unsigned gap = 1; gap < all; gap *= 2) {
        cluster->swap(cluster->context, (own + gap) % all, known, sizeof known,
                      (own + all - gap) % all, heard, sizeof heard);
        for (size_t i = 0; i <= TC_AGREED_WORDS; i++)
            known[i] = heard[i] > known[i] ? heard[i] : known[i];
    }
    for (size_t i = 0; i < count; i++)
        words[i] = known[1 + i];
    return known[0] ? hear_failure(talk, known[0]) : TC_OK;
}

void tc_cluster_broadcast(const tc_cluster *cluster, void *bytes, size_t length)
{
    const unsigned own = cluster->process;
    for (unsigned told = 1; told < cluster->processes; told *= 2)
        if (own < told && own + told < cluster->processes)
            tc_cluster_send(cluster, own + told, bytes, length);
        else if (own >= told && own < 2 * told)
            tc_cluster_receive(cluster, own - told, bytes, length);
}

void tc_cluster_sum(const tc_cluster *cluster, mpz_t value)
{
    mp_size_t size = mpz_sgn(value) * (mp_size_t)mpz_size(value);
    if (cluster->process) {
        tc_cluster_send(cluster, 0, &size, sizeof size);
        tc_cluster_send(cluster, 0, mpz_limbs_read(value), mpz_size(value) * sizeof(mp_limb_t));
        return;
    }
    TC_INTEGER(term);
    for (unsigned from = 1; from < cluster->processes; from++) {
        tc_cluster_receive(cluster, from, &size, sizeof size);
        const mp_size_t limbs = size < 0 ? -size : size;
        tc_cluster_receive(cluster, from, mpz_limbs_write(term, limbs + 1),
                           (size_t)limbs * sizeof(mp_limb_t));
        mpz_limbs_finish(term, size);
        mpz_add(value, value, term);
    }
}
