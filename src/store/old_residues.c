/* Recognises the residues that the sweeps of releases 1.0.0 and 1.1.0 saved.
 *
 * Their key is a hash that includes a bound on the count, and the hashed sweep took that bound from
 * a sweep of its own. Trying every bound in turn costs far less than one more residue does. */
#include "store/checkpoint.h"

typedef struct old_sweep {
    const char *name;
    tc_prime_family primes;
} old_sweep;

static const old_sweep old_sweeps[] = {
    {"transfer-domino", {63, 2, 1}},   {"transfer-dense", {63, 2, 1}},
    {"transfer-frontier", {62, 2, 1}}, {"transfer-frontier", {62, 2, 2}},
    {"transfer-frontier", {62, 2, 8}},
};

bool tc_find_old_residues(tc_factor *factor, const char **stored_name,
                          const tc_checkpoint *checkpoint, const tc_count_name *name,
                          uint64_t most_bits)
{
    for (uint64_t bits = 1; bits <= most_bits; bits++)
        for (size_t i = 0; i < sizeof old_sweeps / sizeof *old_sweeps; i++) {
            *factor = (tc_factor){.bits = bits, .columns = 1, .primes = old_sweeps[i].primes};
            *stored_name = old_sweeps[i].name;
            const tc_factoring factoring = {.count = 1, .factors = factor, .name = *stored_name};
            if (tc_checkpoint_has_windows(checkpoint, tc_residues_key(name, &factoring, 0)))
                return true;
        }
    return false;
}
