/* Reads the settings that say which cells a problem has. */
#ifndef TC_TEXT_READ_READ_BOARD_H
#define TC_TEXT_READ_READ_BOARD_H

#include "problem/definition.h"
#include "text/read/picture.h"
#include "text/read/settings.h"

/* `graph`, unless it is NULL, stands for the file of --graph, and is taken over. */
tc_status tc_read_board(tc_problem *problem, const tc_settings *settings, tc_graph *graph,
                        const tc_picture_style *style, tc_error *error);

#endif
