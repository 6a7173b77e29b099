/* Euclid's algorithm on words. */
#include "arith/arith.h"

uint64_t tc_inverse_mod(uint64_t a, uint64_t modulus)
{
    /* The cofactors alternate in sign, so only their sizes are kept; none exceeds the modulus. */
    uint64_t larger = modulus, smaller = a, previous = 0, cofactor = 1;
    bool negative = false;
    while (smaller > 1) {
        const uint64_t quotient = larger / smaller, rest = larger % smaller;
        const uint64_t next = previous + quotient * cofactor;
        larger = smaller, smaller = rest;
        previous = cofactor, cofactor = next;
        negative = !negative;
    }
    if (smaller == 0)
        return 0;
    return negative ? modulus - cofactor : cofactor;
}

uint64_t tc_gcd(uint64_t a, uint64_t b)
{
    while (b) {
        const uint64_t rest = a % b;
        a = b, b = rest;
    }
    return a;
}
