/* Where a table starts in its file. From the top, a table is: titles, a row of names, more rows of
 * the header, the body, totals and footnotes. Any of them but the body may be absent.
 *
 * This finds the parts above the body, foot.h those below it, and body.h its columns of labels.
 * A row that only fails to hold numbers counts as data, so that its cells get their errors. */
#ifndef SPL_CLI_TABLE_LAYOUT_H
#define SPL_CLI_TABLE_LAYOUT_H

#include "records.h"

enum layout_doubt {
    NO_DOUBT,
    HEADER_MAY_BE_DATA, /* a first row of data, with a slip in it */
    DATA_MAY_BE_HEADER, /* a first row such as `Smile,90,100` or `0` */
    YEARS_OR_DATA,      /* a first row 2020,2021,2022 */
    ONE_NUMBER_OR_MANY, /* the only row is 100,95 */
};

/* Blank rows do not count. */
struct layout {
    char separator;
    size_t title_rows, header_rows; /* the first row of the header holds the names */
    bool has_index_row;             /* its last row names the labels, as pandas writes it */
    enum layout_doubt doubt;
};

/* For a table that is read whole, which need have no header. */
struct layout layout_by_shape(struct records *records, bool is_vector);

/* The header is the row that holds most of the names; if none holds any, it goes by shape. */
struct layout layout_by_names(struct records *records, const struct strings *names);

#endif
