/* Linked into a copy of the command, to show that the checks can fail: the engine that
 * FAULTY_ENGINE names finds one tiling too many. With the name "list", it prints the engines. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "plan/plan.h"

static tc_engine sound;

static tc_status count_wrongly(mpz_ptr values, const tc_query *query, const tc_run *run)
{
    TC_TRY(sound.count(values, query, run));
    mpz_add_ui(values, values, 1);
    if (query->modulus)
        mpz_mod(values, values, query->modulus);
    return TC_OK;
}

/* The table is constant, so its page is made writable first. Without series(), the terms of a
 * sequence come from the faulty count() too. */
static void plant_fault(const tc_engine *engine)
{
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE),
                    start = (uintptr_t)engine / page * page;
    tc_engine *writable, faulty = *engine;
    char *first;
    memcpy((void *)&writable, (const void *)&engine, sizeof(void *));
    memcpy((void *)&first, &start, sizeof first);
    if (mprotect(first, (uintptr_t)(engine + 1) - start, PROT_READ | PROT_WRITE) != 0)
        abort();
    sound = *engine;
    faulty.count = count_wrongly;
    faulty.series = NULL;
    *writable = faulty;
}

__attribute__((constructor)) static void choose_engine(void)
{
    const char *name = getenv("FAULTY_ENGINE");
    for (const tc_engine *const *row = tc_engines; name && *row; row++)
        if (strcmp(name, "list") == 0 && (*row)->count)
            fprintf(stderr, "%s\n", (*row)->name);
        else if (strcmp(name, (*row)->name) == 0)
            plant_fault(*row);
}
