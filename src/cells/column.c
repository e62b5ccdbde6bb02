#include "column.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "serial.h"
#include "tenor.h"
#include "words.h"

static void survey_unit(struct sheet_column *column, const char *text)
{
    double years = 0;
    const char *unit = text + strspn(text, "+-0123456789., ");
    if (!tenor_read(text, &years)) {
        column->holds_amounts |= is_listed("k|b|bn|mm|mn|mio", unit, strlen(unit)) || is_unit(unit);
    } else if (strcasecmp(unit, "m") != 0) {
        column->holds_times = true;
    } else {
        /* Tenors go by whole months, and beyond a year by quarters. */
        bool is_fives = fabs(remainder(12 * years, 5)) < 1e-6;
        column->holds_amounts |= fabs(remainder(12 * years, years > 1 ? 3 : 1)) > 1e-6;
        column->holds_quarters |= !is_fives && fabs(remainder(12 * years, 3)) < 1e-6;
        column->holds_fives |= is_fives;
    }
}

static void survey_number(struct sheet_column *column, double value)
{
    column->has_early_days |= value >= LEAST_SERIAL && value < SERIAL_OF_1970;
    column->falls |= column->cells[CELL_NUMBER] && value <= column->last;
    column->has_fractions = column->has_fractions || 4 * value != floor(4 * value);
    column->last = value;
}

static enum cell_kind survey_cell(struct sheet_column *column, const char *text,
                                  struct numeral numbers[MARKS])
{
    enum number_marks marks = number_survey(text, numbers);
    struct date date;
    if (marks != NOT_A_NUMBER) {
        column->serials +=
            is_like_serial(numbers[0].value) ||
            (marks == NUMBER_DOUBTFUL && strchr(text, ',') && is_like_serial(numbers[1].value));
        survey_number(column, numbers[0].value);
        column->marks.point |= marks == NUMBER_WITH_POINT;
        column->marks.comma |= marks == NUMBER_WITH_COMMA;
        return CELL_NUMBER;
    }
    if (date_read(text, &date)) {
        column->shows_day_first |= date_order_shown(date) == ORDER_DAY_FIRST;
        column->shows_month_first |= date_order_shown(date) == ORDER_MONTH_FIRST;
        return CELL_DATE;
    }
    if (starts_like_number(text))
        survey_unit(column, text);
    column->holds_times |= is_overnight(text);
    column->has_lists |= *text == '[';
    column->serials += *text == '[' && is_like_serial((double)strtol(text + 1, NULL, 10));
    /* A column of names is long in a book, and one of them is enough to know it by. */
    return column->cells[CELL_TEXT] && isalpha((unsigned char)*text) ? CELL_TEXT
                                                                     : other_cell_kind(text);
}

void column_survey_cell(struct sheet_column *column, const char *text, struct surveyed *cell)
{
    cell->kind = survey_cell(column, text, cell->numbers);
    column->cells[cell->kind]++;
}

/* As a spreadsheet would print it, with no more decimals than it needs. */
static struct numeral shortest(double value)
{
    double scale = 1;
    for (int decimals = 0; decimals < DBL_DIG && rint(value * scale) / scale != value; decimals++)
        scale *= 10;
    return (struct numeral){value, 1 / scale};
}

void column_survey_value(struct sheet_column *column, double value, bool is_date,
                         struct surveyed *cell)
{
    cell->kind = isnan(value) ? CELL_EMPTY : is_date ? CELL_DATE : CELL_NUMBER;
    if (cell->kind != CELL_EMPTY)
        cell->numbers[0] = cell->numbers[1] = shortest(value);
    if (cell->kind == CELL_NUMBER) {
        column->serials += is_like_serial(value);
        survey_number(column, value);
    }
    column->cells[cell->kind]++;
}

void column_survey_label(struct sheet_column *first, const struct record *row, enum cell_kind kind)
{
    if (kind == CELL_TEXT && first->axis_line && !continues_axis(record_cell(row, 0)))
        first->falls = true;
    if (is_value(kind) && !first->axis_line)
        first->axis_line = row->line;
}
