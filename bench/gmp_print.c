/* A yardstick: `gmp_print FILE` reads the last field of each line of FILE as a decimal integer, and
 * prints the seconds that GMP takes to turn them all back into decimal. It skips empty lines and
 * those that start with '#'. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#endif

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <gmp.h>

static double now(void)
{
    struct timespec moment;
    clock_gettime(CLOCK_MONOTONIC, &moment);
    return (double)moment.tv_sec + 1e-9 * (double)moment.tv_nsec;
}

/* Ends the line at its last field, and returns that. */
static char *last_field(char *line, size_t length)
{
    while (length && isspace((unsigned char)line[length - 1]))
        length--;
    line[length] = '\0';
    while (length && !isspace((unsigned char)line[length - 1]) && line[length - 1] != ',')
        length--;
    return line + length;
}

/* Negative if a field is not an integer. */
static double seconds_to_print(FILE *file)
{
    double seconds = 0;
    char *line = NULL;
    size_t capacity = 0;
    mpz_t value;
    mpz_init(value);
    for (ssize_t length = 0; (length = getline(&line, &capacity, file)) >= 0;) {
        const char *field = last_field(line, (size_t)length);
        if (line[0] == '#' || line[0] == '\0')
            continue;
        if (mpz_set_str(value, field, 10)) {
            seconds = -1;
            break;
        }
        const double start = now();
        char *text = mpz_get_str(NULL, 10, value);
        seconds += now() - start;
        free(text);
    }
    mpz_clear(value);
    free(line);
    return seconds;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: gmp_print FILE\n", stderr);
        return 2;
    }
    FILE *file = fopen(argv[1], "r");
    if (!file) {
        perror(argv[1]);
        return 2;
    }
    const double seconds = seconds_to_print(file);
    fclose(file);
    if (seconds < 0) {
        fprintf(stderr, "gmp_print: a line of %s does not end in an integer\n", argv[1]);
        return 2;
    }
    printf("%.6f\n", seconds);
    return 0;
}
