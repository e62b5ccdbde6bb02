/* A table in a file: its header, the rows of its body, and what each column holds.
 *
 * What 1,234 or 03/04/2027 means may be settled by the last row, so a table is read twice: once to
 * survey its columns, and once for its values. */
#ifndef SPL_CLI_TABLE_SHEET_H
#define SPL_CLI_TABLE_SHEET_H

#include "cell.h"
#include "foot.h"
#include "layout.h"
#include "number.h"

struct marks_seen {
    bool point, comma;
};

enum column_role { COLUMN_UNUSED, COLUMN_READ, COLUMN_LABELS, COLUMN_REMARKS, COLUMN_TOTALS };

struct sheet_column {
    enum column_role role; /* these three are set by the caller */
    bool is_bool, is_axis;
    const struct mapping *mapping;

    size_t cells[CELL_KINDS];
    size_t serials; /* numbers such as 46477 and 20270331 */
    double last;
    bool falls, has_fractions; /* unlike ages, years, row numbers and maturities in quarters */
    struct marks_seen marks;
    bool has_lists; /* cells such as [0.5, 1] */
    bool shows_day_first, shows_month_first;
    bool holds_amounts;               /* such as 500K, 25bp or 1.2M */
    bool holds_times;                 /* such as 1Y, 3 Mo or ON, beside which 5M is a tenor */
    bool holds_quarters, holds_fives; /* 3M or 6M, as tenors go; 5M or 10M, as amounts go */
    bool is_named_as_time, is_named_as_amount;
};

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
    size_t axis_line;  /* where the first column turns to values */
    size_t blank_line; /* the first inside the body, or 0 */
    struct marks_seen in_read_columns, in_other_columns;
};

/* Why a row cannot be read. */
struct problem {
    char text[400];
    const char *hint;
};

/* Free the sheet whether or not these succeed. */
enum exit_status sheet_open(struct sheet *sheet, const char *path, struct table_options *options);
enum exit_status sheet_survey(struct sheet *sheet, struct layout layout);
void sheet_free(struct sheet *sheet);

void sheet_survey_cell(struct sheet_column *column, const char *text, struct surveyed *cell);

/* These put `records` on the row of names, before the body, and on the body's next row. */
void sheet_go_to_names(struct sheet *sheet);
void sheet_go_to_body(struct sheet *sheet);
bool sheet_next(struct sheet *sheet);

/* The columns that a row may fill. */
size_t sheet_copied_width(const struct sheet *sheet);

/* Reports the fault that ended the rows, if any did. */
enum exit_status sheet_check(const struct sheet *sheet);
/* Reports `foot.stray_row`. */
enum exit_status sheet_refuse_second_table(const struct sheet *sheet);

/* These two are about the row in hand, and set the problem if they return false. */
bool sheet_row_fits(const struct sheet *sheet, struct problem *problem);
bool sheet_row_is_data(const struct sheet *sheet, struct problem *problem);

/* "its columns are a, b, c" */
struct problem sheet_column_list(const struct sheet *sheet);

#endif
