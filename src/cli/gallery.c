/* Draws the tilings of list, sample and solve on standard output. */
#include "cli/cli.h"

tc_status tc_gallery_open(tc_gallery *gallery, tc_invocation *invocation, uint64_t boards)
{
    *gallery = (tc_gallery){.invocation = invocation};
    TRY(tc_sheet_open(&gallery->sheet, invocation->layout.format, tc_cli_wants_colour(), boards,
                      tc_cli_write_bulk, NULL, &invocation->error));
    const tc_status status =
        tc_sheet_set_problem(gallery->sheet, invocation->problem, true, &invocation->error);
    if (status != TC_OK)
        tc_sheet_free(gallery->sheet);
    return status;
}

tc_status tc_gallery_add(void *context, const tc_tiling *tiling)
{
    tc_gallery *gallery = context;
    gallery->drawn++;
    return tc_sheet_add(gallery->sheet, tiling, &gallery->failure);
}

tc_status tc_gallery_close(tc_gallery *gallery, tc_status status)
{
    if (status == TC_OK)
        status = tc_sheet_finish(gallery->sheet, &gallery->invocation->error);
    else if (gallery->failure.message[0])
        gallery->invocation->error = gallery->failure;
    tc_sheet_free(gallery->sheet);
    const tc_status flushed = tc_cli_flush();
    return status == TC_OK ? flushed : status;
}
