/* A result's figures as a table for people, with a line for each output or each item of one. */
#ifndef SPL_CLI_REPORT_GRID_H
#define SPL_CLI_REPORT_GRID_H

#include <glib.h>

#include "report.h"

struct grid {
    GPtrArray *columns; /* the first figure of each */
    GPtrArray *names;   /* of each line's output */
    GPtrArray *cells;   /* line by line */
};

/* Of the statistic that is a list; or with NULL, of all those that are not. */
struct grid grid_of(const spl_result *result, const char *statistic);
void grid_free(struct grid grid);

void grid_write(FILE *stream, struct grid grid, bool has_names, bool has_headings);

#endif
