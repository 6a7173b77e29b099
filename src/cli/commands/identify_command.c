/* tilecount identify: the problems that give some terms. */
#include <unistd.h>

#include "cli/cli.h"

/* One word is a list if it is all digits and separators, or starts as a list and names no file. */
static bool is_list(const char *word)
{
    if (!word[strspn(word, "0123456789, ")])
        return true;
    return strpbrk(word, ", ") && strspn(word, "0123456789+-?[{( ") && access(word, F_OK) != 0;
}

static tc_status read_terms(tc_terms **terms, tc_invocation *invocation)
{
    const char *first = invocation->line->operands[0];
    if (invocation->line->operand_count == 1 && !is_list(first))
        return tc_terms_read(terms, first, NULL, &invocation->error);
    size_t size = 1;
    for (size_t i = 0; i < invocation->line->operand_count; i++)
        size += strlen(invocation->line->operands[i]) + 2;
    char *list = malloc(size), *end = list;
    if (!end)
        return tc_cli_fail(invocation, TC_LIMIT, "out of memory");
    for (size_t i = 0; i < invocation->line->operand_count; i++)
        end = stpcpy(stpcpy(end, i && end[-1] != ',' ? ", " : ""), invocation->line->operands[i]);
    const tc_status status = tc_terms_parse(terms, list, &invocation->error);
    free(list);
    return status;
}

static tc_status run(tc_invocation *invocation)
{
    tc_terms *terms;
    TRY(read_terms(&terms, invocation));
    const tc_status status =
        tc_identify_in(terms, tc_cli_option(invocation, "in"), invocation->options, tc_cli_write,
                       NULL, &invocation->error);
    tc_terms_free(terms);
    return status;
}

const tc_command tc_identify_command = {
    .name = "identify",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .reads_files = true,
    .operands = "TERMS | FILE",
    .summary = "find the OEIS ids and simple families that give some terms",
    .description =
        "Prints a line for each catalogued id, strip or square that gives the terms, allowing\n"
        "for a shift, a stride or dropped zeros. With no match it says what it searched,\n"
        "and exits 1. --in searches every entry of OEIS too, in a copy of its stripped file.\n"
        "A family is searched as far as it can be counted in a moment. A term may be ?.\n",
    .examples = "  tilecount identify 1,3,11,41,153\n",
    .run = run};
