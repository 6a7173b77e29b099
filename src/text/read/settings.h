/* The settings that define a problem, sorted by name; and command lines, which give them. */
#ifndef TC_TEXT_READ_SETTINGS_H
#define TC_TEXT_READ_SETTINGS_H

#include "options/table.h"
#include "problem/problem.h"
#include "request/request.h"

typedef struct tc_settings {
    const char *value[TC_KEYS]; /* NULL if absent; "" for a switch; the last of any repeats */
    uint64_t keys;              /* a bit for each that was given */
    const tc_setting *list;     /* as given, for the other repeats */
    size_t count;
} tc_settings;

/* Borrows the list. Refuses unknown names, missing values and repeats that conflict. */
tc_status tc_settings_sort(tc_settings *settings, const tc_setting *list, size_t count,
                           tc_error *error);

/* The next value of a key that may be repeated, from *position on; NULL after the last. */
const char *tc_settings_next(const tc_settings *settings, tc_key key, size_t *position);

/* tc_problem_new() on sorted settings. `graph`, unless it is NULL, stands for the file of --graph,
 * and the problem takes it over. */
tc_status tc_settings_build(tc_problem **problem, const tc_settings *settings, tc_graph *graph,
                            tc_error *error);

/* tc_arguments_sort() on the words of a line, whose quotes work as in a shell. */
tc_status tc_arguments_split(tc_arguments **arguments, const char *line, tc_error *error);

/* The same for a line that holds a problem alone. Its operands become its board. */
tc_status tc_arguments_of_problem(tc_arguments **arguments, const char *line, tc_error *error);

/* The value of --k, such as 0..2n:2. It needs clearing even on failure. */
tc_status tc_read_k_range(tc_k_range *range, const char *text, tc_error *error);

#endif
