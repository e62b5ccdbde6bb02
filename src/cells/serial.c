#include "serial.h"

#include <math.h>

#include "words.h"

/* A spreadsheet's 1990-01-01, which is our 2060-01-02, and its 2100-01-01. */
enum { FIRST_LIKELY = 32874, LAST_LIKELY = 73051 };

static bool is_unhyphenated(double value)
{
    double month = fmod(floor(value / 100), 100), day = fmod(value, 100);
    return value > 19e6 && value < 22e6 && value == floor(value) && month >= 1 && month <= 12 &&
           day >= 1 && day <= 31;
}

bool is_like_serial(double value)
{
    return value >= FIRST_LIKELY && (value < LAST_LIKELY || is_unhyphenated(value));
}

/* Early days show a count from 1970, which may go on past 2059. Only births are that early in a
 * spreadsheet. */
static bool holds_serials(const struct sheet_column *column, double value)
{
    return column->is_named_as_birth ||
           (!column->has_early_days && (column->serials || value >= FIRST_LIKELY));
}

bool serial_is_anchor(const struct sheet_column *column)
{
    return column->dating == DATES_ABSOLUTE || (column->dating && column->cells[CELL_DATE]);
}

bool serial_is_stray(const struct sheet_column *column, double value, bool is_anchored)
{
    if (value < LEAST_SERIAL || isinf(value))
        return false;
    if (column->cells[CELL_DATE])
        return column->dating || column->is_named_as_birth ||
               ((column->is_of_one_kind || column->is_named_as_time) && is_like_serial(value));
    if (!column->dating)
        return false;
    return is_unhyphenated(value) || (is_anchored && holds_serials(column, value));
}

const char *serial_doubt(const struct sheet_column *column, const char *heading)
{
    size_t numbers = column->cells[CELL_NUMBER];
    if (column->cells[CELL_DATE] && (numbers || column->cells[CELL_TENOR]))
        return numbers ? "holds both dates and numbers" : "holds both dates and tenors";
    if (column->serials &&
        (column->dating ? column->dating == DATES_RELATIVE || column->has_early_days
                        : column->serials >= numbers && names_dates(heading)))
        return "may hold dates that are written as numbers";
    return NULL;
}
