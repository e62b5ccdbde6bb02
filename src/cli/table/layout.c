#include "layout.h"

#include <stdlib.h>
#include <string.h>

#include "head.h"

/* In a tie the first wins, as a comma may well be part of a number. */
static const char separators[] = "\t;|,";

static const struct outline *row_at(const struct head *head, size_t index)
{
    static const struct outline none;
    return index < head->count ? &head->rows[index] : &none;
}

static const struct outline *values_below(const struct head *head, size_t index)
{
    while (++index < head->count && !head->rows[index].values)
        continue;
    return row_at(head, index);
}

static bool is_on_axis(const struct outline *row)
{
    return is_value(row->label) || row->is_named_tenor;
}

/* Whether the rows below are mostly labelled by numbers, dates or tenors. */
static bool has_axis_below(const struct head *head, size_t index)
{
    const struct outline *first = values_below(head, index);
    size_t on_axis = 0, others = 0;
    for (size_t i = index + 1; i < head->count; i++) {
        const struct outline *row = &head->rows[i];
        /* What follows a gap may be another table. */
        if (on_axis && row->follows_blank && !is_on_axis(row))
            break;
        on_axis += is_on_axis(row);
        others += !is_on_axis(row) && row->values && !row->is_summary;
    }
    return is_on_axis(first) && first->first <= head->rows[index].first && on_axis > others;
}

/* `Date,,,` between a header and its dates. */
static bool is_index_row(const struct head *head, size_t index)
{
    const struct outline *row = row_at(head, index), *below = row_at(head, index + 1);
    return row->filled == 1 && row->label == CELL_TEXT && !row->is_named_tenor &&
           !row->label_starts_like_number && row->first == below->first &&
           row->width < below->width && is_value(below->label);
}

static bool is_words(const struct outline *row)
{
    return row->filled && !row->values && !row->columns[CELL_MISSING];
}

/* The header whose names are in that row goes on with rows of units, or down to an index row. */
static struct layout header_at(const struct head *head, size_t names, char separator)
{
    const struct outline *row = row_at(head, names), *below = values_below(head, names);
    size_t end = names + 1;
    while (is_words(row_at(head, end)) && row_at(head, end)->width == row->width && row->width > 1)
        end++;
    if ((end > names + 1 || row->values) && row->width >= below->width && is_index_row(head, end))
        return (struct layout){separator, names, end + 1 - names, .has_index_row = true};
    end = names + 1;
    while (row_at(head, end)->is_units && below->filled &&
           row_at(head, end)->columns[CELL_TEXT] & below->columns[CELL_NUMBER])
        end++;
    return (struct layout){separator, names, .header_rows = end - names};
}

static bool is_near(double a, double b)
{
    return a == b || (a / b > 2.0 / 3 && a / b < 1.5);
}

/* Strikes are in order, and unlike the volatilities under them. */
static bool looks_like_axis(const struct outline *row, const struct outline *below)
{
    if (is_near(row->last_number, below->last_number) &&
        is_near(row->first_number, below->first_number))
        return false;
    return row->numbers > 1 ? row->is_monotonic : row->is_whole && !below->is_whole;
}

static bool is_run_of_years(const struct outline *row, const struct outline *below)
{
    return row->are_years && row->goes_by_ones && below->values && !below->are_years;
}

/* Whether the cell at the start of a row of numbers is a corner, and not the row's label. */
static bool is_corner(const struct head *head, size_t index, bool is_vector)
{
    const struct outline *row = &head->rows[index], *below = values_below(head, index);
    if (row->label_starts_like_number || row->is_summary || row->label == CELL_MISSING)
        return false;
    /* `Spot`, a 0 or the date of the quotes is a corner only above labels of another kind. */
    if (is_on_axis(row))
        return row->width > row->first + 2 && has_axis_below(head, index) &&
               !below->is_named_tenor &&
               (row->is_named_tenor ? below->label == CELL_NUMBER
                                    : row->label != CELL_TENOR && below->label != row->label) &&
               row->is_monotonic && !is_near(row->last_number, below->last_number);
    if (is_run_of_years(row, below) && !row->names_axis)
        return true;
    if (has_axis_below(head, index))
        return below->label == CELL_NUMBER || row->names_axis || looks_like_axis(row, below);
    /* `Strike,90,100` is a row of a matrix above `Vol`, but a header above `Jun-27`. */
    bool is_above_only_row = is_vector && index + 2 == head->count;
    return (row->is_monotonic || looks_like_axis(row, below)) &&
           (row->names_labels ||
            (row->names_axis && (below->may_name_period || is_above_only_row) && row->numbers > 1));
}

/* Whether a row that holds values is a header. It takes more to show that under a row of names. */
static bool is_axis(const struct head *head, size_t index, bool is_under_names, bool is_vector)
{
    const struct outline *row = &head->rows[index], *below = values_below(head, index);
    if (!below->values || row->width + 1 < below->width)
        return false;
    bool is_aligned = row->width >= below->width, has_empty_corner = row->first > below->first;
    uint64_t times = row->columns[CELL_DATE] | row->columns[CELL_TENOR];
    bool has_times = !row->numbers && times & below->columns[CELL_NUMBER];
    bool is_above_axis = is_aligned && has_axis_below(head, index);
    if ((is_above_axis && (row->names_axis || row->names_both_axes)) ||
        (is_aligned && row->names_both_axes && !below->names_both_axes && !is_under_names))
        return true;
    if (is_under_names && has_empty_corner)
        return has_times || (is_above_axis && row->numbers > 1 && looks_like_axis(row, below));
    if (is_under_names)
        return !is_on_axis(row) && is_index_row(head, index + 1);
    if (!is_aligned) /* R writes no cell above the labels */
        return is_value(row->label) && row->values == row->width && row->width > 1 &&
               (below->label == CELL_TEXT ||
                (below->label == CELL_TENOR && (row->label == CELL_NUMBER || has_times)));
    if (has_times) /* with no corner, dates are a row of a matrix like any other */
        return is_vector || row->label != CELL_DATE || row->last != CELL_DATE || has_empty_corner ||
               row->filled == 1;
    if (is_vector && index + 2 == head->count && is_run_of_years(row, below))
        return true;
    return has_empty_corner || is_corner(head, index, is_vector);
}

/* Whether a row without values is one of data all the same. `names` is the row above it, if that is
 * the header so far. */
static bool is_spoilt_data(const struct head *head, size_t index, const struct outline *names)
{
    const struct outline *row = &head->rows[index], *below = values_below(head, index);
    if (row->is_key)
        return false;
    if (row->last == CELL_MISSING || (row->is_overnight && below->label == CELL_TENOR))
        return true;
    if (!names || names->filled + names->first < below->filled)
        return false;
    bool is_bare_label = row->filled == 1 && row->first == below->first && names->filled > 1 &&
                         below == row_at(head, index + 1) && below->filled > 1 &&
                         !is_axis(head, index + 1, false, false);
    return is_bare_label || (row->ends_like_number && !row->follows_blank);
}

/* Rows with values, such as `As of,2027-03-31`, are titles if a header follows that is set off from
 * them, and they are no table themselves. `names` is the header before them, if there is one. */
static bool ends_titles(const struct head *head, size_t first, size_t index,
                        const struct outline *names)
{
    const struct outline *row = &head->rows[index], *above = row - 1;
    const struct outline *below = values_below(head, index);
    if (!below->values || row->filled + 1 < below->filled ||
        (row->filled == 1 && !row->first && below->filled > 1))
        return false;
    bool are_rows = true;
    for (const struct outline *title = &head->rows[first]; title < row; title++)
        are_rows &= !title->is_key && title->filled >= below->filled &&
                    (title->last == CELL_NUMBER || title->label == CELL_DATE);
    if (are_rows && (names || !row->follows_blank || below->label == above->label))
        return false;
    return row->follows_blank || above->is_key || row->names_both_axes ||
           (above->filled < row->filled && (!names || names->width < row->width)) ||
           (is_value(below->label) && below->label != above->label);
}

static bool may_be_title(const struct outline *row)
{
    return row->label == CELL_TEXT || (row->label == CELL_DATE && row->filled == 1);
}

static size_t body_start(struct layout layout)
{
    return layout.title_rows + layout.header_rows;
}

static enum layout_doubt doubt_of(const struct head *head, struct layout layout)
{
    size_t start = body_start(layout);
    const struct outline *first = row_at(head, start), *second = row_at(head, start + 1);
    if (!layout.header_rows && first->are_years && second->values && !second->are_years)
        return first->goes_by_ones ? YEARS_OR_DATA : DATA_MAY_BE_HEADER;
    bool may_be_corner = first->label == CELL_TEXT && !first->is_named_tenor &&
                         !first->is_at_the_money && second->values;
    bool may_be_axis = may_be_corner && looks_like_axis(first, second);
    if ((layout.header_rows ? may_be_axis : may_be_corner) && has_axis_below(head, start))
        return DATA_MAY_BE_HEADER;
    if (!layout.header_rows)
        return (may_be_axis && first->numbers > 1) || (first->counts_from_zero && second->values)
                   ? DATA_MAY_BE_HEADER
                   : NO_DOUBT;
    const struct outline *names = &head->rows[layout.title_rows];
    bool follows_header = layout.title_rows && !names->follows_blank && !names[-1].is_key &&
                          names[-1].filled >= first->filled;
    bool may_be_slip = names->last_starts_like_number && first->values == 1;
    return !names->values && layout.header_rows == 1 && (follows_header || may_be_slip)
               ? HEADER_MAY_BE_DATA
               : NO_DOUBT;
}

/* The header is the last of the rows above the body that could be one. */
static struct layout find_header(const struct head *head, char separator, bool is_vector)
{
    struct layout layout = {.separator = separator};
    for (size_t i = 0; i < head->count; i++) {
        const struct outline *row = &head->rows[i], *below = values_below(head, i);
        const struct outline *names = layout.header_rows ? &head->rows[layout.title_rows] : NULL;
        size_t start = body_start(layout);
        if (i < start)
            continue;
        if (!row->values && i == start && is_spoilt_data(head, i, names))
            break;
        bool is_under_names = i == start && names && !names->is_key && names->width >= row->width &&
                              names->filled + (names->first ? names->first : 1) >= row->filled &&
                              !(row->follows_blank && names->filled < row->filled);
        bool is_header = !row->values || is_axis(head, i, is_under_names, is_vector);
        if (is_header && (i == start || ends_titles(head, start, i, names)))
            layout = header_at(head, i, separator);
        else if (!may_be_title(row))
            break;
        else if (i == start && !is_under_names && row->width < below->width &&
                 below->label == CELL_NUMBER)
            layout = (struct layout){separator, .title_rows = i + 1};
    }
    return layout;
}

/* How well the separator splits the head into rows of numbers, which may have labels. */
static size_t merit_of(const struct head *head, char separator)
{
    size_t merit = head->count && head->rows[head->count - 1].cells > 1;
    for (const struct outline *row = head->rows; row < head->rows + head->count; row++)
        if (row->values && (row->cells > 1 || separator == ','))
            merit += row->values == row->filled ? 4 : row->label_holds_separator ? 1 : 2;
    return merit;
}

static char best_separator(struct head *head, struct records *records)
{
    char best = ',';
    size_t best_merit = 0;
    for (const char *separator = separators; *separator; separator++) {
        head_read(head, records, *separator, NULL);
        size_t merit = merit_of(head, *separator);
        best = merit > best_merit ? *separator : best;
        best_merit = merit > best_merit ? merit : best_merit;
    }
    return best;
}

/* Under a header of one cell, the commas of a vector's rows may lie inside its numbers. */
static struct layout as_one_column(struct records *records, struct layout layout)
{
    size_t rows = 0, with_commas = 0, values = 0;
    records_restart(records, NO_SEPARATOR);
    for (size_t row = 0; row < HEAD_ROWS && records_next(records); row++) {
        if (row < body_start(layout))
            continue;
        rows++;
        with_commas += strchr(records_cell(records, 0), ',') != NULL;
        values += is_value(cell_kind(records_cell(records, 0)));
    }
    if (2 * values > rows) {
        layout.separator = NO_SEPARATOR;
        layout.doubt = rows == 1 && with_commas ? ONE_NUMBER_OR_MANY : layout.doubt;
    }
    return layout;
}

struct layout layout_by_shape(struct records *records, bool is_vector)
{
    g_autofree struct head *head = g_new0(struct head, 1);
    char separator = best_separator(head, records);
    head_read(head, records, separator, NULL);
    struct layout layout = find_header(head, separator, is_vector);
    layout.doubt = doubt_of(head, layout);
    const struct outline *names = row_at(head, layout.title_rows);
    if (is_vector && layout.header_rows && separator == ',' && names->cells == 1)
        layout = as_one_column(records, layout);
    /* One cell above several columns names none of them. */
    if (layout.separator != NO_SEPARATOR && layout.header_rows && names->filled == 1 &&
        names->width < row_at(head, body_start(layout))->width) {
        layout = (struct layout){separator, .title_rows = body_start(layout)};
        layout.doubt = doubt_of(head, layout);
    }
    return layout;
}

/* How well a row serves as the header that holds the names. Later criteria only break ties. */
struct fitness {
    size_t matches, rank;
};

static struct fitness fitness_of(const struct head *head, struct layout layout,
                                 struct layout by_shape)
{
    size_t index = layout.title_rows;
    const struct outline *row = &head->rows[index], *below = row_at(head, body_start(layout));
    bool is_by_shape = by_shape.header_rows && index == by_shape.title_rows;
    bool is_in_header = by_shape.has_index_row && index + 1 == body_start(by_shape);
    bool is_in_body = row->values && index >= body_start(by_shape) + !by_shape.header_rows &&
                      !row->follows_blank && row->width <= row[-1].width;
    if (!is_by_shape && (row->is_key || is_in_header || is_in_body))
        return (struct fitness){0};
    size_t matches = row->matches + (layout.has_index_row ? below[-1].matches : 0);
    /* A date under one word is more of a title. */
    uint64_t data = below->columns[CELL_NUMBER] |
                    (row->filled > 1 ? below->columns[CELL_DATE] | below->columns[CELL_TENOR] : 0);
    /* The first header with data under it wins, so a second table cannot hide the first. */
    if (!row->values && row->matched_columns & data)
        return (struct fitness){matches, SIZE_MAX};
    return (struct fitness){matches, is_by_shape ? SIZE_MAX - 1 : row->values ? 0 : row->filled};
}

/* Words in the place of both the date and the numbers are no record: `Ticker,ABC,ABC`. */
static bool continues_header(const struct head *head, size_t index)
{
    const struct outline *row = row_at(head, index), *below = values_below(head, index);
    return is_words(row) && !row->ends_like_number && !row->is_named_tenor && below->numbers &&
           (below->label == CELL_DATE || below->label == CELL_TENOR) &&
           !(below->columns[CELL_NUMBER] & ~row->columns[CELL_TEXT]);
}

struct layout layout_by_names(struct records *records, const struct strings *names)
{
    g_autofree struct head *head = g_new0(struct head, 1);
    struct fitness best = {0};
    struct layout chosen = {0};
    for (const char *separator = separators; *separator; separator++) {
        head_read(head, records, *separator, names);
        struct layout by_shape = find_header(head, *separator, true);
        for (size_t i = 0; i < head->count; i++) {
            struct layout layout = header_at(head, i, *separator);
            struct fitness fitness = fitness_of(head, layout, by_shape);
            if (!fitness.matches || fitness.matches < best.matches ||
                (fitness.matches == best.matches && fitness.rank <= best.rank))
                continue;
            best = fitness;
            chosen = layout;
            while (!chosen.has_index_row && continues_header(head, body_start(chosen)))
                chosen.header_rows++;
            if (head->rows[i].cells == 1)
                chosen.separator = NO_SEPARATOR;
        }
    }
    return best.matches ? chosen : layout_by_shape(records, false);
}
