/* The rows from the body on that are not data, or may not be: totals, subtotals and footnotes. */
#ifndef SPL_CLI_TABLE_FOOT_H
#define SPL_CLI_TABLE_FOOT_H

#include "cell.h"
#include "options.h"
#include "records.h"
#include "text.h"

enum fate { ROW_READ, ROW_NOTED, ROW_REFUSED, ROW_LEFT_OUT, FATES };

/* Each place is a line of the file, or 0 if there is none. */
struct foot {
    GArray *lines[FATES];       /* of size_t, in order; rows that are just read are not listed */
    struct shown labels[FATES]; /* of one row of each */
    size_t footnotes;           /* they go on to the end */
    struct shown footnote;

    size_t hidden_total; /* its numbers show that some rows of the body are subtotals */
    size_t stray_row;    /* it starts something else, such as a second table */
    size_t off_axis;     /* from here on, words follow the axis in `label_column` */
    size_t label_column;
};

/* A scan is shown each row as `records` gives it, with a cell for each of its `width`. Ending it
 * completes `foot`, and frees the scan. */
struct scan *foot_begin(struct foot *foot, const struct records *records,
                        const struct strings *header, const struct table_options *options);
void foot_add(struct scan *scan, const struct surveyed *cells);
void foot_end(struct scan *scan);

void foot_free(struct foot *foot);
bool foot_has(const struct foot *foot, enum fate fate, size_t line);

/* Whether that many terms, printed to that unit, add up to the total as it is printed. */
bool adds_up(struct numeral total, double sum, double terms, double unit);

#endif
