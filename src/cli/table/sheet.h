/* A table in a file: its header, the rows of its body, and what each column holds.
 *
 * What 1,234 or 03/04/2027 means may be settled by the last row, so a table is read twice: once to
 * survey its columns, and once for its values. */
#ifndef SPL_CLI_TABLE_SHEET_H
#define SPL_CLI_TABLE_SHEET_H

#include "cells/value.h"
#include "layout.h"
#include "options.h"

struct sheet {
    const char *path;
    struct table_options *options;
    struct records *records;
    struct layout layout;
    struct foot foot;
    struct strings header;
    size_t header_width; /* up to its last name */
    size_t header_shift; /* how many cells its row lacks at the start */

    GArray *column_array;
    struct sheet_column *columns; /* its elements, and then one of zeros */
    size_t width, rows, fewest_cells;
    size_t blank_line; /* the first inside the body, or 0 */
    struct reader reader;
};

/* Free the sheet whether or not these succeed. */
enum exit_status sheet_open(struct sheet *sheet, const char *path, struct table_options *options);
enum exit_status sheet_survey(struct sheet *sheet, struct layout layout);
void sheet_free(struct sheet *sheet);

/* These put `records` on the row of names, before the body, and on the body's next row. */
void sheet_go_to_names(struct sheet *sheet);
void sheet_go_to_body(struct sheet *sheet);
bool sheet_next(struct sheet *sheet);

/* Sets up `reader`, once the columns have their roles. It leaves the sheet before its body. */
void values_begin(struct sheet *sheet);
/* The headings of the columns that are read. It sets the problem if it returns false. */
bool values_of_header(struct sheet *sheet, double *values, struct problem *problem);

/* The columns that a row may fill. */
size_t sheet_copied_width(const struct sheet *sheet);

/* Reports the fault that ended the rows, if any did. */
enum exit_status sheet_check(const struct sheet *sheet);
/* Reports `foot.stray_row`. */
enum exit_status sheet_refuse_second_table(const struct sheet *sheet);

/* It is about the row in hand, and sets the problem if it returns false. */
bool sheet_row_fits(const struct sheet *sheet, struct problem *problem);

/* "its columns are a, b, c" */
struct problem sheet_column_list(const struct sheet *sheet);

#endif
