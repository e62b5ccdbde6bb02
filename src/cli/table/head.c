#include "head.h"

#include <math.h>
#include <string.h>

#include "cells/date.h"
#include "cells/number.h"
#include "cells/text.h"
#include "cells/words.h"

static uint64_t bit_of(size_t column)
{
    return (uint64_t)1 << (column < 63 ? column : 63);
}

static void outline_label(struct outline *row, const char *text)
{
    row->label_holds_separator = strpbrk(text, "\t;|");
    if (row->label != CELL_TEXT)
        return;
    row->is_key = is_key(text);
    row->is_named_tenor = is_named_tenor(text);
    row->is_overnight = is_overnight(text);
    row->is_at_the_money = names_at_the_money(text);
    enum summary summary = summary_named(text);
    row->is_summary = summary && summary != SUMMARY_OVERALL; /* `Average vol` may be a corner */
    row->names_both_axes = names_both_axes(text);
    row->names_axis = names_axis(text);
    row->names_labels = names_labels(text);
    row->may_name_period = strpbrk(text, "0123456789") || is_month(text);
    row->label_starts_like_number = starts_like_number(text);
}

static void outline_number(struct outline *row, const char *text)
{
    double number = NAN;
    if (!number_read(text, '.', &number))
        number_read(text, ',', &number);
    if (!row->numbers)
        row->first_number = number;
    else if (row->numbers == 1)
        row->is_monotonic = number != row->last_number;
    else
        row->is_monotonic &=
            (number - row->last_number) * (row->last_number - row->first_number) > 0;
    row->is_whole &= number == floor(number);
    row->counts_from_zero &= number == (double)row->numbers && !text[strspn(text, "0123456789")];
    row->are_years &= number >= 1900 && number <= 2200 && strlen(text) == 4;
    row->goes_by_ones &= !row->numbers || fabs(number - row->last_number) == 1;
    row->last_number = number;
    row->numbers++;
}

static void outline_cell(struct outline *row, size_t column, const char *text)
{
    enum cell_kind kind = cell_kind(text);
    row->columns[kind] |= bit_of(column);
    if (kind == CELL_EMPTY)
        return;
    if (!row->filled++) {
        row->first = column;
        row->label = kind;
        outline_label(row, text);
    }
    if (kind == CELL_NUMBER)
        outline_number(row, text);
    row->values += is_value(kind);
    row->last = kind;
    row->is_units &= is_unit(text);
    const char *last_word = strrchr(text, ' ');
    row->last_starts_like_number = starts_like_number(text);
    row->ends_like_number =
        row->last_starts_like_number || (last_word && is_value(cell_kind(last_word + 1)));
}

void head_read(struct head *head, struct records *records, char separator,
               const struct strings *names)
{
    records_restart(records, separator);
    for (head->count = 0; head->count < HEAD_ROWS && records_next(records); head->count++) {
        struct outline *row = &head->rows[head->count];
        *row = (struct outline){.cells = records->row.cells.count,
                                .width = records->row.width,
                                .follows_blank = records->row.follows_blank,
                                .is_units = true,
                                .is_whole = true,
                                .are_years = true,
                                .goes_by_ones = true,
                                .counts_from_zero = true};
        for (size_t i = 0; i < records->row.width; i++)
            outline_cell(row, i, records_cell(records, i));
        row->counts_from_zero &= row->numbers == row->width;
        row->are_years &= row->is_monotonic;
        for (size_t i = 0, column = 0; names && i < names->count; i++) {
            if (find_text(&records->row.cells, strings_at(names, i), is_same_name, &column)) {
                row->matches++;
                row->matched_columns |= bit_of(column);
            }
        }
    }
}
