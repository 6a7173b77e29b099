/* Draws the tilings of list and sample on standard output. */
#ifndef TC_CLI_GALLERY_H
#define TC_CLI_GALLERY_H

#include "cli/cli.h"

#define GALLERY_FORMATS (PLAIN_OR_JSON | FORMAT_BIT(TC_FORMAT_SVG))

typedef struct tc_gallery {
    tc_invocation *invocation;
    tc_sheet *sheet;
    uint64_t drawn;
    tc_error failure; /* the sheet's own, which says more than that a callback failed */
} tc_gallery;

/* Only an SVG sheet needs the number of boards. */
tc_status tc_gallery_open(tc_gallery *gallery, tc_invocation *invocation, uint64_t boards);

/* A tc_tiling_fn. */
tc_status tc_gallery_add(void *context, const tc_tiling *tiling);

/* Takes the status of the drawing, and returns that of the whole gallery. */
tc_status tc_gallery_close(tc_gallery *gallery, tc_status status);

#endif
