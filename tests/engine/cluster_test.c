/* A sweep that is spread over a cluster gives what one process gives. The processes are threads
 * here, and a send waits for its receiver, as MPI's may. */
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/base.h"
#include "plan/plan.h"
#include "support/support.h"

enum { MOST_PROCESSES = 7 };

typedef struct letter {
    const void *bytes;
    size_t length;
    unsigned to;
} letter;

typedef struct network network;

typedef struct member {
    tc_cluster cluster;
    network *net;
    letter outgoing;
    pthread_t thread;
} member;

struct network {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    member members[MOST_PROCESSES];
    size_t traffic;
    bool misfit; /* a message was not as long as its receiver thought */
};

static void swap(void *context, unsigned to, const void *sent, size_t sent_length, unsigned from,
                 void *received, size_t received_length)
{
    member *self = context;
    network *net = self->net;
    letter *incoming = &net->members[from].outgoing;
    pthread_mutex_lock(&net->lock);
    self->outgoing = (letter){sent, sent_length, to};
    net->traffic += sent_length;
    pthread_cond_broadcast(&net->changed);
    while (received_length && (!incoming->length || incoming->to != self->cluster.process))
        pthread_cond_wait(&net->changed, &net->lock);
    if (received_length) {
        net->misfit |= incoming->length != received_length;
        if (!net->misfit)
            memcpy(received, incoming->bytes, received_length);
        incoming->length = 0;
        pthread_cond_broadcast(&net->changed);
    }
    while (self->outgoing.length)
        pthread_cond_wait(&net->changed, &net->lock);
    pthread_mutex_unlock(&net->lock);
}

static void *serve(void *cluster)
{
    tc_cluster_serve(cluster);
    return NULL;
}

static tc_machine open_network(network *net, unsigned processes)
{
    *net = (network){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    for (unsigned i = 0; i < processes; i++)
        net->members[i] = (member){{i, processes, 1, swap, &net->members[i]}, net};
    for (member *other = net->members + 1; other < net->members + processes; other++)
        ck_assert_int_eq(pthread_create(&other->thread, NULL, serve, &other->cluster), 0);
    tc_machine machine = test_machine(tc_simd_available(), 1);
    machine.cluster = &net->members[0].cluster;
    return machine;
}

/* Fails unless arrays were sent. */
static void close_network(network *net)
{
    tc_cluster_dismiss(&net->members[0].cluster);
    for (unsigned i = 1; i < net->members[0].cluster.processes; i++)
        pthread_join(net->members[i].thread, NULL);
    ck_assert(!net->misfit);
    ck_assert_uint_gt(net->traffic, 100000);
}

static void compare(const tc_query *query, unsigned processes, uint64_t memory)
{
    network net;
    tc_machine machine = open_network(&net, processes);
    machine.memory = memory ? memory : machine.memory;
    tc_integers spread, alone;
    ck_assert_int_eq(test_run_engine(&spread, &tc_transfer_indexed_engine, query, machine), TC_OK);
    close_network(&net);
    ck_assert_int_eq(test_run_engine(&alone, &tc_transfer_indexed_engine, query,
                                     test_machine(tc_simd_available(), 1)),
                     TC_OK);
    ck_assert_uint_eq(spread.length, alone.length);
    for (size_t i = 0; i < alone.length; i++)
        ck_assert_int_eq(mpz_cmp(spread.values + i, alone.values + i), 0);
    tc_integers_clear(&spread);
    tc_integers_clear(&alone);
}

static const char *const problems[] = {
    "14x%u --tiles domino,L3",
    "14x%u --tiles 1x1,L3 --total L3",
    "14x%u --tiles 1x1,L3,2x2 --at-max 2x2",
    "14x%u --tiles 1x1,L3 --min pieces",
    "14x%u --tiles domino,L3 --weight L3:-3",
    "9x%u --tiles 1x1,trominoes,2x2 --by 2x2",
    "9x%u --tiles 1x1,trominoes,2x2:2",
    "6x%u --tiles 1x1,L3 --wrap torus",
};

START_TEST(test_a_spread_count_is_the_same)
{
    tc_random random = test_random((uint64_t)_i);
    mpz_t modulus;
    mpz_init_set_ui(modulus, test_between(&random, 2, UINT64_MAX - 1) >> (_i % 3 * 20));
    for (unsigned round = 0; round < test_rounds(1); round++) {
        char line[100];
        const char *format = problems[_i], *gap = strstr(format, "%u");
        snprintf(line, sizeof line, "%.*s%" PRIu64 "%s", (int)(gap - format), format,
                 test_between(&random, 14, 16), gap + 2);
        tc_task task;
        test_task(&task, "%s --hole %" PRIu64 ",%" PRIu64, line, test_between(&random, 1, 6),
                  test_between(&random, 1, 14));
        /* So that parts and messages begin and end within pages, blocks and leaves. */
        const char *small = "paged_states=0,page_bits=7,block_bytes=8192,leaf_states=256";
        ck_assert_int_eq(setenv("TILECOUNT_THRESHOLDS", (round + (unsigned)_i) % 2 ? small : "", 1),
                         0);
        const bool modular = task.tally != TC_TALLY_MIN && test_between(&random, 0, 1);
        compare(&(tc_query){&task, modular ? modulus : NULL}, (unsigned)test_between(&random, 2, 4),
                0);
        tc_task_clear(&task);
    }
    mpz_clear(modulus);
}
END_TEST

START_TEST(test_a_spread_series_is_the_same)
{
    tc_task task;
    test_task(&task, "14x20 --tiles domino,L3");
    compare(&(tc_query){&task, NULL, &(tc_series){TC_COL, 2, 3, 7}}, MOST_PROCESSES, 0);
    tc_task_clear(&task);
}
END_TEST

static tc_status refuse_term(void *context, mpz_srcptr term)
{
    (void)context;
    (void)term;
    return TC_CANCELLED;
}

START_TEST(test_a_failure_leaves_the_cluster_ready)
{
    network net;
    tc_task task;
    tc_error error;
    atomic_bool cancelled = false;
    test_task(&task, "14x20 --tiles domino,L3");
    tc_work work = {.options = tc_options_or_default(NULL),
                    .method = tc_transfer_indexed_engine.name,
                    .machine = open_network(&net, 3),
                    .cancelled = &cancelled,
                    .error = &error};
    const tc_query query = {&task, NULL, &(tc_series){TC_COL, 5, 5, 4}};
    tc_plan plan;
    ck_assert_int_eq(tc_plan_choose(&plan, &query, &work), TC_OK);
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(tc_plan_series(&plan, &query, &work, refuse_term, NULL), TC_CANCELLED);
    close_network(&net);
    tc_task_clear(&task);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cluster");
    TCase *cases = tcase_create("spread");
    tcase_add_loop_test(cases, test_a_spread_count_is_the_same, 0,
                        (int)(sizeof problems / sizeof *problems));
    tcase_add_test(cases, test_a_spread_series_is_the_same);
    tcase_add_test(cases, test_a_failure_leaves_the_cluster_ready);
    suite_add_tcase(suite, cases);
    return suite;
}
