/* A table whose cells are read as numbers.
 *
 * What 1,234 or 03/04/2027 means may be settled by the last row, so a table is read twice: once to
 * survey its columns, and once for its values. */
#ifndef SPL_CLI_TABLE_SHEET_H
#define SPL_CLI_TABLE_SHEET_H

#include "layout.h"
#include "options.h"

struct marks_seen {
    bool point, comma;
};

struct sheet_column {
    bool is_read, is_bool; /* set by the caller */
    const struct mapping *mapping;

    size_t numbers, dates, texts, placeholders;
    size_t serials; /* numbers such as 46477 and 20270331 */
    struct marks_seen marks;
    bool shows_day_first, shows_month_first;
};

struct sheet {
    const char *path;
    const struct table_options *options;
    struct records *records;
    struct layout layout;
    struct strings header;
    size_t header_width; /* up to its last name */

    struct sheet_column *columns;
    size_t width, capacity, rows, fewest_cells;
    struct marks_seen in_read_columns, in_other_columns;
};

/* Why a row cannot be read. */
struct problem {
    char text[400];
    const char *hint;
};

struct reading {
    double value;
    char plain[40]; /* if it was written in a local way, how it is written in plain CSV; else "" */
};

/* Free the sheet whether or not these succeed. */
enum exit_status sheet_open(struct sheet *sheet, const char *path,
                            const struct table_options *options);
enum exit_status sheet_survey(struct sheet *sheet, struct layout layout);
void sheet_free(struct sheet *sheet);

/* Says which columns are read, and goes back to the first row. */
void sheet_begin(struct sheet *sheet);

/* The columns that a row may fill. */
size_t sheet_copied_width(const struct sheet *sheet);

/* Reports the fault that ended the rows, if any did. */
enum exit_status sheet_check(const struct sheet *sheet);

/* These two are about the row in hand, and set the problem if they return false. */
bool sheet_row_fits(const struct sheet *sheet, struct problem *problem);
bool sheet_read(const struct sheet *sheet, size_t column, struct reading *reading,
                struct problem *problem);

/* "the columns are a, b, c" */
struct problem sheet_column_list(const struct sheet *sheet);

#endif
