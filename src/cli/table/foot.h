/* The rows from the body on that are not data: totals, subtotals and footnotes. */
#ifndef SPL_CLI_TABLE_FOOT_H
#define SPL_CLI_TABLE_FOOT_H

#include "options.h"
#include "records.h"
#include "text.h"

/* Each place is a line of the file, or 0 if there is none. */
struct foot {
    GArray *totals;           /* of size_t, in order */
    struct shown total_label; /* of the last */
    size_t footnotes;         /* they go on to the end */
    struct shown footnote;

    size_t doubtful_total; /* the first of the last rows, if those may as well be data */
    size_t hidden_total;   /* its numbers show that some rows of the body may be subtotals */
    size_t stray_row;      /* it starts something else, such as a second table */
};

/* `records` is about to give the first row of the body. */
void foot_find(struct foot *foot, struct records *records, const struct strings *header,
               const struct table_options *options);

bool is_exact_total(double total, double sum);
/* A labelled total may have been added up before its terms were rounded for display. */
bool is_rounded_total(double total, double sum);

#endif
