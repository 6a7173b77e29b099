/* The parts of the readers' suite, and what they share. */
#ifndef TESTS_TEXT_READERS_H
#define TESTS_TEXT_READERS_H

#include "support/support.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

void add_syntax_tests(TCase *tests);
void add_picture_tests(TCase *tests);
void add_catalogue_tests(TCase *tests);
void add_sheet_tests(TCase *tests);

/* The line must be valid. */
tc_problem *parse_problem(const char *line);

void assert_mentions(const char *text, const char *words);

#endif
