/* tilecount solve: any one tiling. */
#include "cli/cli.h"

static tc_status run(tc_invocation *invocation)
{
    TRY(tc_cli_read_board(invocation));
    tc_gallery gallery;
    TRY(tc_gallery_open(&gallery, invocation, 1));
    TRY(tc_gallery_close(&gallery, tc_find_tiling(invocation->problem, invocation->options,
                                                  tc_gallery_add, &gallery, &invocation->error)));
    if (!gallery.drawn && invocation->layout.format != TC_FORMAT_SVG)
        tc_cli_print("%s\n", invocation->layout.format == TC_FORMAT_JSON ? "null" : "none");
    return TC_OK;
}

const tc_command tc_solve_command = {
    .name = "solve",
    .most_operands = SIZE_MAX,
    .operands = "BOARD",
    .summary = "draw any one tiling",
    .description = "Draws one tiling, any one, or prints none. It never counts.\n",
    .formats = "plain, lines, json, svg",
    .examples = "  tilecount solve 6x10 --tiles pentominoes:1\n"
                "  tilecount solve 3x3x3 --tiles soma\n",
    .run = run};
