/* The rows from the body on that are not data, or may not be: totals, subtotals and footnotes. */
#ifndef SPL_CELLS_FOOT_H
#define SPL_CELLS_FOOT_H

#include "cell.h"
#include "conventions.h"
#include "text.h"

enum fate { ROW_READ, ROW_NOTED, ROW_REFUSED, ROW_LEFT_OUT, FATES };

struct lines {
    size_t *at, count, capacity;
};

/* Each place is a line of the file, or 0 if there is none. */
struct foot {
    struct lines lines[FATES];  /* in order; rows that are just read are not listed */
    struct shown labels[FATES]; /* of one row of each */
    size_t footnotes;           /* they go on to the end */
    struct shown footnote;

    size_t hidden_total; /* its numbers show that some rows of the body are subtotals */
    size_t stray_row;    /* it starts something else, such as a second table */
    size_t off_axis;     /* from here on, words follow the axis in `label_column` */
    size_t label_column;
};

/* A scan is shown each row as `record` gives it, with a cell for each of its `width`. Ending it
 * completes `foot`, and frees the scan. Without memory, these give NULL and false. */
struct scan *foot_begin(struct foot *foot, const struct record *record,
                        const struct strings *header, const struct conventions *conventions);
void foot_add(struct scan *scan, const struct surveyed *cells);
bool foot_end(struct scan *scan);

void foot_free(struct foot *foot);
bool foot_has(const struct foot *foot, enum fate fate, size_t line);
/* As a total or a footnote. */
bool foot_leaves_out(const struct foot *foot, size_t line);

/* Whether that many terms, printed to that unit, add up to the total as it is printed. */
bool adds_up(struct numeral total, double sum, double terms, double unit);

#endif
