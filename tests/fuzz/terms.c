/* Fuzzes files of terms. One that is accepted has terms, in order. */
#include "text/read/terms/terms.h"
#include "fuzz/problem_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_error error = {""};
    tc_lines *lines;
    tc_terms *terms;
    if (!succeeded(tc_lines_from_bytes(&lines, "terms", data, size, &error), &error))
        return 0;
    if (succeeded(tc_terms_scan(&terms, lines, NULL, &error), &error)) {
        require(terms->length > 0 || tc_terms_are_many(terms));
        for (size_t i = 1; i < terms->length; i++)
            require(terms->items[i - 1].index <= terms->items[i].index);
        tc_terms_free(terms);
    }
    tc_lines_free(lines);
    return 0;
}
