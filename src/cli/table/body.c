#include "body.h"

#include <math.h>
#include <string.h>

#include "cells/number.h"
#include "cells/words.h"

static const char *heading_of(const struct sheet *sheet, size_t index)
{
    return strings_at(&sheet->header, index);
}

static bool holds(const struct sheet *sheet, size_t index, enum cell_kind kind)
{
    return sheet->columns[index].cells[kind];
}

static bool holds_values(const struct sheet *sheet, size_t index)
{
    return holds(sheet, index, CELL_NUMBER) || holds(sheet, index, CELL_DATE) ||
           holds(sheet, index, CELL_TENOR);
}

static bool is_blank(const struct sheet *sheet, size_t index)
{
    return !holds_values(sheet, index) && !holds(sheet, index, CELL_TEXT) &&
           !holds(sheet, index, CELL_MISSING) && !*heading_of(sheet, index);
}

static bool is_words(const struct sheet *sheet, size_t index)
{
    return holds(sheet, index, CELL_TEXT) && !holds_values(sheet, index) &&
           !sheet->columns[index].holds_amounts;
}

static bool is_mapped(const struct sheet *sheet, size_t index)
{
    return mapping_for(&sheet->options->cells, heading_of(sheet, index));
}

static bool any_holds(const struct sheet *sheet, size_t from, enum cell_kind kind)
{
    while (from < sheet->width && !holds(sheet, from, kind))
        from++;
    return from < sheet->width;
}

/* Whether most of the headings after that column are numbers, dates or tenors. */
static bool has_axis_after(const struct sheet *sheet, size_t index)
{
    size_t values = 0, others = 0;
    for (size_t i = index + 1; i < sheet->header_width; i++) {
        const char *heading = heading_of(sheet, i);
        values += is_value(cell_kind(heading));
        others +=
            cell_kind(heading) == CELL_TEXT && !is_named_tenor(heading) && !summary_named(heading);
    }
    return values > others;
}

/* Whether the heading of a column is a corner cell, so that even numbers under it are labels. In
 * `step,time,rate` it is a name like the others. */
static bool is_corner(const struct sheet *sheet, size_t index)
{
    const char *heading = heading_of(sheet, index);
    if (sheet->header_width < sheet->width)
        return false;
    if (!*heading || names_both_axes(heading))
        return true;
    if (!has_axis_after(sheet, index))
        return false;
    /* A heading that could be on the axis is a corner only if it, or its column, is the odd one. */
    enum cell_kind kind = cell_kind(heading), next = cell_kind(heading_of(sheet, index + 1));
    if (is_named_tenor(heading))
        return next == CELL_NUMBER;
    return kind == CELL_TEXT || (kind == CELL_DATE && next != CELL_DATE) ||
           (holds_values(sheet, index) && !holds(sheet, index, CELL_NUMBER) &&
            holds(sheet, index + 1, CELL_NUMBER));
}

/* Whether a column numbers the rows: 1, 2, 3, or whole numbers in any order, of which one is 0. */
static bool counts_rows(struct sheet *sheet, size_t index)
{
    size_t row = 0;
    bool has_zero = false, is_from_one = true;
    for (sheet_go_to_body(sheet); sheet_next(sheet);) {
        const char *text = records_cell(sheet->records, index);
        guint64 number = 0;
        if (!g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &number, NULL))
            return false;
        has_zero |= !number;
        is_from_one &= number == ++row;
    }
    return has_zero || is_from_one;
}

/* The labels are the columns from `first` to the one before the first for which this is false. */
static bool is_label(struct sheet *sheet, size_t first, size_t index, bool is_matrix)
{
    bool has_numbers = any_holds(sheet, index + 1, CELL_NUMBER);
    /* The labels may follow pandas's own count of the rows, or a caption at their side. */
    bool is_first =
        index == first || (index == first + 1 && !*heading_of(sheet, first) &&
                           (holds(sheet, first, CELL_NUMBER) || !*heading_of(sheet, index)));
    const char *heading = heading_of(sheet, index);
    if (names_index(heading) && counts_rows(sheet, index))
        return true;
    bool holds_amounts = sheet->columns[index].holds_amounts ||
                         (holds(sheet, index, CELL_TENOR) && names_amounts(heading));
    bool holds_numbers = holds(sheet, index, CELL_NUMBER) || (!is_first && holds_amounts);
    if (is_corner(sheet, index) && (is_first || !holds_numbers || names_axis(heading)))
        return true;
    if (holds_numbers || is_value(cell_kind(heading)) ||
        (is_mapped(sheet, index) && (is_matrix || sheet->rows == 1 || !has_numbers)))
        return false;
    if (holds(sheet, index, CELL_DATE))
        return has_numbers && (!is_matrix || (sheet->layout.header_rows &&
                                              (is_first || holds(sheet, index - 1, CELL_DATE))));
    if (holds(sheet, index, CELL_TENOR))
        return has_numbers || any_holds(sheet, index + 1, CELL_DATE);
    if (sheet->rows == 1 && sheet->columns[index].holds_times && !has_numbers) /* ON,1W,1M */
        return false;
    /* In a single row, more text may as well be a spoilt number. */
    return holds(sheet, index, CELL_TEXT) && (is_first || sheet->rows > 1 || *heading);
}

/* Among commas, a row such as 1,5,2 may as well hold a decimal comma. */
static bool has_row_names(struct sheet *sheet)
{
    bool has_points = false;
    for (size_t i = 0; i < sheet->width; i++)
        has_points |= sheet->columns[i].marks.point;
    if (holds(sheet, 0, CELL_NUMBER))
        return (sheet->layout.separator != ',' || has_points) &&
               sheet->fewest_cells == sheet->width && counts_rows(sheet, 0);
    return !holds(sheet, 0, CELL_DATE);
}

/* R writes no cell above the labels. */
static void align_header(struct sheet *sheet)
{
    if (sheet->header_width < 2 || sheet->header_width + 1 != sheet->width ||
        sheet->header.count != sheet->header_width || !*heading_of(sheet, 0) ||
        !has_row_names(sheet))
        return;
    struct strings aligned = {0};
    strings_add(&aligned, "", 0);
    for (size_t i = 0; i < sheet->header.count; i++)
        strings_add(&aligned, heading_of(sheet, i), strlen(heading_of(sheet, i)));
    strings_free(&sheet->header);
    sheet->header = aligned;
    sheet->header_width++;
    sheet->header_shift = 1;
}

static bool row_adds_up(const struct sheet *sheet, size_t mark, bool is_mean)
{
    struct numeral last[MARKS] = {0};
    double sum = 0, terms = -1, unit = INFINITY;
    for (size_t i = 0; i < sheet->width; i++) {
        if (sheet->columns[i].role != COLUMN_READ)
            continue;
        sum += last[mark].value;
        terms++;
        if (!number_survey(records_cell(sheet->records, i), last))
            return false;
        unit = fmin(unit, last[mark].unit);
    }
    return adds_up(last[mark], is_mean ? sum / terms : sum, is_mean ? 1 : terms, unit);
}

/* Of the last column. Without labels, a matrix is a plain list of named columns. */
static bool ends_with_totals(struct sheet *sheet, size_t labels_end, bool may_be_plain)
{
    enum summary summary = summary_named(heading_of(sheet, sheet->width - 1));
    if (!summary || (may_be_plain && summary != SUMMARY_AVERAGE) || sheet->width < labels_end + 3)
        return false;
    if (summary == SUMMARY_AVERAGE || has_axis_after(sheet, labels_end - !!labels_end))
        return true;
    bool is_mean = summary > SUMMARY_CERTAIN;
    for (sheet_go_to_body(sheet); sheet_next(sheet);)
        if (!row_adds_up(sheet, 0, is_mean) && !row_adds_up(sheet, 1, is_mean))
            return summary == SUMMARY_CERTAIN;
    return summary <= SUMMARY_MEAN;
}

static enum column_role role_after_labels(const struct sheet *sheet, size_t index)
{
    if (is_blank(sheet, index) && index < sheet->header_width)
        return COLUMN_UNUSED;
    return is_words(sheet, index) && sheet->rows > 1 && !is_mapped(sheet, index) &&
                   cell_kind(heading_of(sheet, index)) == CELL_TEXT
               ? COLUMN_REMARKS
               : COLUMN_READ;
}

void body_find(struct sheet *sheet, bool is_matrix)
{
    align_header(sheet);
    size_t first = 0;
    while (first < sheet->width && is_blank(sheet, first))
        first++;
    size_t end = first;
    for (; end + 1 < sheet->width && is_label(sheet, first, end, is_matrix); end++)
        sheet->columns[end].role = COLUMN_LABELS;
    for (size_t i = end; i < sheet->width; i++)
        sheet->columns[i].role = role_after_labels(sheet, i);
    if (sheet->width && ends_with_totals(sheet, end, is_matrix && end == first))
        sheet->columns[sheet->width - 1].role = COLUMN_TOTALS;
}
