/* What the cells of a column show about each other. */
#ifndef SPL_CELLS_COLUMN_H
#define SPL_CELLS_COLUMN_H

#include "cell.h"
#include "conventions.h"

struct marks_seen {
    bool point, comma;
};

enum column_role { COLUMN_UNUSED, COLUMN_READ, COLUMN_LABELS, COLUMN_REMARKS, COLUMN_TOTALS };

/* How the program uses the values, numbered as `spl_date_use` is. */
enum dating { NO_DATES, DATES_RELATIVE, DATES_ABSOLUTE };

struct sheet_column {
    enum column_role role; /* these are set by the caller, up to the mapping */
    enum dating dating;
    bool is_bool, is_axis;
    bool is_of_one_kind; /* unlike a list of parameters, or a column that entries share */
    const struct mapping *mapping;

    size_t cells[CELL_KINDS];
    size_t serials;      /* numbers such as 46477 and 20270331, and lists that start with one */
    bool has_early_days; /* such as 21184, which a spreadsheet would put before 1970 */
    double last;
    bool falls, has_fractions; /* unlike ages, years, row numbers and maturities in quarters */
    struct marks_seen marks;
    bool has_lists; /* cells such as [0.5, 1] */
    bool shows_day_first, shows_month_first;
    bool holds_amounts;               /* such as 500K, 25bp or 1.2M */
    bool holds_times;                 /* such as 1Y, 3 Mo or ON, beside which 5M is a tenor */
    bool holds_quarters, holds_fives; /* 3M or 6M, as tenors go; 5M or 10M, as amounts go */
    bool is_named_as_time, is_named_as_amount, is_named_as_birth;
    size_t axis_line; /* where a first column turns to values */
};

void column_survey_cell(struct sheet_column *column, const char *text, struct surveyed *cell);
/* For a cell that has a number or a date already, and no text. */
void column_survey_value(struct sheet_column *column, double value, bool is_date,
                         struct surveyed *cell);
/* Call it after the row's cells are surveyed. `kind` is that of the first. */
void column_survey_label(struct sheet_column *first, const struct record *row, enum cell_kind kind);

#endif
