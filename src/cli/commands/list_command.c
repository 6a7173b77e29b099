/* tilecount list: every tiling in order, and then their number. */
#include "cli/cli.h"

typedef struct listing {
    tc_invocation *invocation;
    mpz_t start, count;
    uint64_t limit;
} listing;

static tc_status count_tilings(listing *list)
{
    tc_invocation *invocation = list->invocation;
    return tc_count_listed(list->count, invocation->problem, invocation->options,
                           &invocation->error);
}

/* How many boards the count says that there are to draw. */
static uint64_t boards_due(const listing *list)
{
    mpz_t left;
    mpz_init(left);
    mpz_add_ui(left, list->count, 1);
    mpz_sub(left, left, list->start);
    uint64_t boards = list->limit;
    if (mpz_cmp_ui(left, list->limit) < 0)
        boards = mpz_sgn(left) < 0 ? 0 : mpz_get_ui(left);
    mpz_clear(left);
    return boards;
}

static tc_status draw(const listing *list, uint64_t boards, uint64_t *drawn)
{
    tc_invocation *invocation = list->invocation;
    tc_gallery gallery;
    TRY(tc_gallery_open(&gallery, invocation, boards));
    const tc_status status = tc_list(invocation->problem, list->start, boards, invocation->options,
                                     tc_gallery_add, &gallery, &invocation->error);
    *drawn = gallery.drawn;
    return tc_gallery_close(&gallery, status);
}

/* The sheet is laid out for a number of boards. Where they cannot be counted, --limit says. */
static tc_status list_on_sheet(listing *list)
{
    const tc_status counted = count_tilings(list);
    if (counted != TC_OK && !(counted == TC_LIMIT && tc_cli_option(list->invocation, "limit")))
        return counted;
    uint64_t drawn;
    return draw(list, counted == TC_OK ? boards_due(list) : list->limit, &drawn);
}

/* The boards come first, since they may be in reach when their number is not. */
static tc_status list_as_text(listing *list)
{
    uint64_t drawn;
    TRY(draw(list, list->limit, &drawn));
    /* The patience is for the count alone, and only to decide whether to say so. */
    tc_status status = TC_LIMIT;
    if (!tc_cli_option(list->invocation, "time-limit") && drawn == list->limit) {
        tc_options_set_time_limit(list->invocation->options, 1);
        status = count_tilings(list);
        tc_options_set_time_limit(list->invocation->options, 0);
        if (status == TC_LIMIT)
            tc_cli_say("now counting all the tilings, which may take very long; tilecount solve "
                       "draws one and stops");
    }
    TRY(status == TC_LIMIT ? count_tilings(list) : status);
    if (drawn != boards_due(list))
        return tc_cli_fail(list->invocation, TC_MISMATCH,
                           "the number of tilings listed disagrees with their count");
    if (list->invocation->layout.format == TC_FORMAT_LINES)
        list->invocation->layout.format = TC_FORMAT_PLAIN;
    return tc_report_count(list->invocation, tc_problem_label(list->invocation->problem),
                           list->count);
}

static tc_status read_and_list(listing *list)
{
    tc_invocation *invocation = list->invocation;
    const char *start = tc_cli_option(invocation, "start");
    TRY(tc_cli_number(invocation, "limit", &list->limit));
    if (tc_parse_integer(list->start, start ? start : "1", NULL) != TC_OK || !mpz_sgn(list->start))
        return tc_cli_fail(invocation, TC_INVALID,
                           "--start counts from 1, and \"%.60s\" is no such number", start);
    TRY(tc_cli_read_board(invocation));
    return invocation->layout.format == TC_FORMAT_SVG ? list_on_sheet(list) : list_as_text(list);
}

static tc_status run(tc_invocation *invocation)
{
    listing list = {.invocation = invocation, .limit = UINT64_MAX};
    mpz_inits(list.start, list.count, NULL);
    const tc_status status = read_and_list(&list);
    mpz_clears(list.start, list.count, NULL);
    return status;
}

const tc_command tc_list_command = {
    .name = "list",
    .most_operands = SIZE_MAX,
    .operands = "BOARD",
    .summary = "draw every tiling, and then count them",
    .description =
        "Draws every tiling, and then prints how many there are in all. Dominoes are <> and\n"
        "A over V; other tiles get letters. Cells fill down each column from the left.\n",
    .formats = "plain, lines, json, and svg for one sheet of boards with no count",
    .examples = "  tilecount list 3x4\n"
                "  tilecount list 2x5 --format lines\n"
                "  tilecount list 8x8 --start 10^6 --limit 2\n"
                "  tilecount list 4x4 --format svg > sheet.svg\n",
    .run = run};
