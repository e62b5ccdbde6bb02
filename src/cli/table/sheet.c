#include "sheet.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "encoding.h"
#include "number.h"
#include "tenor.h"
#include "words.h"

enum exit_status sheet_open(struct sheet *sheet, const char *path, struct table_options *options)
{
    *sheet = (struct sheet){.path = strcmp(path, "-") == 0 ? "<stdin>" : path, .options = options};
    sheet->foot.totals = g_array_new(FALSE, FALSE, sizeof(size_t));
    sheet->column_array = g_array_new(TRUE, TRUE, sizeof *sheet->columns);
    FILE *file = NULL;
    enum exit_status status = open_table(path, options->encoding, &file);
    if (status == EXIT_DONE)
        sheet->records = records_new(file);
    return status;
}

void sheet_free(struct sheet *sheet)
{
    records_free(sheet->records);
    g_clear_pointer(&sheet->foot.totals, g_array_unref);
    strings_free(&sheet->header);
    g_clear_pointer(&sheet->column_array, g_array_unref);
}

enum exit_status sheet_check(const struct sheet *sheet)
{
    const struct records *records = sheet->records;
    return records->fault ? complain(EXIT_PROGRAM, records->hint, "%s, line %zu: %s", sheet->path,
                                     records->line, records->fault)
                          : EXIT_DONE;
}

enum exit_status sheet_refuse_second_table(const struct sheet *sheet)
{
    return complain(EXIT_PROGRAM, "give each table a file of its own",
                    "%s is ambiguous: line %zu seems to start a second table", sheet->path,
                    sheet->foot.stray_row);
}

static void pass_rows(struct sheet *sheet, size_t count)
{
    records_restart(sheet->records, sheet->layout.separator);
    while (count--)
        records_next(sheet->records);
}

void sheet_go_to_names(struct sheet *sheet)
{
    pass_rows(sheet, sheet->layout.title_rows + 1);
}

void sheet_go_to_body(struct sheet *sheet)
{
    pass_rows(sheet, sheet->layout.title_rows + sheet->layout.header_rows);
    /* Programs write a missing number as "" where it would otherwise leave a blank line. */
    sheet->records->keeps_empty_cell = sheet->header.count <= 1;
    sheet->totals_passed = 0;
}

bool sheet_next(struct sheet *sheet)
{
    const struct foot *foot = &sheet->foot;
    while (records_next(sheet->records)) {
        size_t line = sheet->records->line;
        if (sheet->totals_passed < foot->totals->len &&
            g_array_index(foot->totals, size_t, sheet->totals_passed) == line)
            sheet->totals_passed++;
        else if (!foot->footnotes || line < foot->footnotes)
            return true;
    }
    return false;
}

/* A spreadsheet saves a date that has lost its format as its own count of days, from 1900, and some
 * systems leave out the hyphens. */
static bool is_like_date(const char *digits)
{
    if (*digits == '4' || *digits == '5')
        return strlen(digits) == strlen("46477");
    return digits[0] == '2' && digits[1] == '0' && strlen(digits) == strlen("20270331");
}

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

static enum cell_kind survey_cell(struct sheet_column *column, const char *text)
{
    column->last[0] = column->last[1] = 0;
    enum number_marks marks = number_survey(text, column->last);
    struct date date;
    if (marks != NOT_A_NUMBER) {
        column->serials += marks == NUMBER_UNMARKED && is_like_date(text);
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
    /* A column of names is long in a book, and one of them is enough to know it by. */
    return column->cells[CELL_TEXT] && isalpha((unsigned char)*text) ? CELL_TEXT
                                                                     : other_cell_kind(text);
}

enum cell_kind sheet_survey_cell(struct sheet_column *column, const char *text)
{
    enum cell_kind kind = survey_cell(column, text);
    column->cells[kind]++;
    return kind;
}

static void widen(struct sheet *sheet, size_t width)
{
    sheet->width = MAX(sheet->width, width);
    if (sheet->width > sheet->column_array->len)
        g_array_set_size(sheet->column_array, (guint)sheet->width);
    sheet->columns = (void *)sheet->column_array->data;
}

static void read_header(struct sheet *sheet)
{
    struct records *records = sheet->records;
    g_autofree char *index_name = NULL;
    size_t index = 0;
    if (sheet->layout.has_index_row) {
        sheet_go_to_body(sheet);
        index = records->width - 1;
        index_name = g_strdup(records_cell(records, index));
    }
    sheet_go_to_names(sheet);
    for (size_t i = 0; i < records->cells.count; i++) {
        const char *name = index_name && i == index ? index_name : records_cell(records, i);
        strings_add(&sheet->header, name, strlen(name));
    }
    sheet->header_width = records->width;
}

struct row_survey {
    struct row_look look;
    bool has_number;
    bool is_odd; /* its label names a summary, or is not of the kind of those above it */
};

static struct row_survey survey_row(struct sheet *sheet)
{
    const struct records *records = sheet->records;
    struct row_survey row = {.is_odd = sheet->rows && records->follows_blank};
    widen(sheet, records->width);
    for (size_t i = 0; i < sheet->width; i++) {
        struct sheet_column *column = &sheet->columns[i];
        if (i >= records->width) {
            column->last[0] = column->last[1] = 0;
            continue;
        }
        const char *text = records_cell(records, i);
        enum cell_kind kind = sheet_survey_cell(column, text);
        for (size_t mark = 0; mark < MARKS; mark++)
            column->sum[mark] += column->last[mark];
        row.has_number |= kind == CELL_NUMBER;
        row.is_odd |= !row.look.filled && !is_value(kind) && column->cells[kind] <= sheet->rows;
        row.is_odd |=
            kind == CELL_TEXT && !row.has_number && may_name_summary(text) && summary_named(text);
        if (kind == CELL_TEXT && !row.look.filled) {
            row.look.is_wordy = is_wordy(text);
            row.look.is_capitals = !islower((unsigned char)text[1]);
        }
        row.look.filled += kind != CELL_EMPTY;
    }
    if (records->cells.count < sheet->fewest_cells)
        sheet->fewest_cells = records->cells.count;
    return row;
}

/* Whether, in some column, the last row surveyed is the sum of those above it. */
static bool ends_with_sum(const struct sheet *sheet)
{
    for (const struct sheet_column *at = sheet->columns; at < sheet->columns + sheet->width; at++)
        for (size_t mark = 0; mark < MARKS; mark++)
            if (at->last[mark] != 0 && is_exact_total(2 * at->last[mark], at->sum[mark]))
                return true;
    return false;
}

/* Returns whether any column may still fall into groups. */
static bool add_to_groups(struct sheet *sheet, struct row_look row, struct row_look above)
{
    bool is_possible = false;
    for (struct sheet_column *at = sheet->columns; at < sheet->columns + sheet->width; at++) {
        for (size_t mark = 0; at->cells[CELL_NUMBER] && mark < MARKS; mark++) {
            groups_add(&at->groups[mark], at->last[mark], &row, sheet->rows ? &above : NULL);
            is_possible |= !at->groups[mark].is_broken;
        }
    }
    return is_possible;
}

static bool falls_into_groups(const struct sheet *sheet)
{
    int evidence = 0;
    for (const struct sheet_column *at = sheet->columns; at < sheet->columns + sheet->width; at++)
        evidence += MAX(groups_evidence(&at->groups[0]), groups_evidence(&at->groups[1]));
    return evidence >= ENOUGH_EVIDENCE;
}

/* Returns whether any row may be a total or a footnote. Finding those takes longer, and most books
 * have none. */
static bool survey_body(struct sheet *sheet)
{
    enum { MOST_SIDES = 4 }; /* Long, Short, Gross and Net */
    struct row_survey last = {.has_number = true};
    g_autoptr(GString) last_label = g_string_new(NULL);
    size_t wordy_labels = 0;
    bool has_odd_row = false, may_have_groups = true;
    sheet_go_to_body(sheet);
    widen(sheet, sheet->header_width);
    for (sheet->fewest_cells = SIZE_MAX; sheet_next(sheet); sheet->rows++) {
        struct row_look above = last.look;
        last = survey_row(sheet);
        has_odd_row |= last.is_odd || (last.look.is_wordy && last.look.filled < above.filled &&
                                       ends_with_sum(sheet));
        may_have_groups = may_have_groups && add_to_groups(sheet, last.look, above);
        wordy_labels += last.look.is_wordy;
        g_string_assign(last_label, records_first_text(sheet->records));
    }
    const char *label = last_label->str;
    return has_odd_row || !last.has_number || summary_named(label) || is_key(label) ||
           (last.look.is_wordy &&
            (ends_with_sum(sheet) || (names_side(label) && wordy_labels <= MOST_SIDES))) ||
           (sheet->width && sheet->columns[0].cells[CELL_EMPTY]);
}

static enum exit_status refuse_subtotals(const struct sheet *sheet, size_t line)
{
    return complain(
        EXIT_PROGRAM,
        "remove any subtotals, or label each `Subtotal`; if there are none, move that row",
        "%s is ambiguous: the numbers on line %zu suggest that some rows are subtotals",
        sheet->path, line);
}

enum exit_status sheet_survey(struct sheet *sheet, struct layout layout)
{
    sheet->layout = layout;
    if (layout.header_rows)
        read_header(sheet);
    if (survey_body(sheet) && !sheet->records->fault) {
        sheet_go_to_body(sheet);
        foot_find(&sheet->foot, sheet->records, &sheet->header, sheet->options);
    }
    if (sheet->foot.hidden_total)
        return refuse_subtotals(sheet, sheet->foot.hidden_total);
    if (sheet->foot.totals->len || sheet->foot.footnotes) {
        memset(sheet->columns, 0, sheet->width * sizeof *sheet->columns);
        sheet->width = sheet->rows = 0;
        survey_body(sheet);
    }
    if (sheet->records->fault || !falls_into_groups(sheet))
        return sheet_check(sheet);
    sheet_go_to_body(sheet);
    sheet_next(sheet);
    return refuse_subtotals(sheet, sheet->records->line);
}

struct problem sheet_column_list(const struct sheet *sheet)
{
    struct problem list = {.text = "it has no header"};
    size_t size = 0;
    for (size_t i = 0; i < sheet->header_width; i++) {
        const char *heading = strings_at(&sheet->header, i);
        if (!is_utf8(heading)) {
            snprintf(list.text, sizeof list.text, "its column `%s` is not UTF-8; %s",
                     shown(heading).text, encoding_hint);
            break;
        }
        if (size + 2 * SHOWN_BYTES < sizeof list.text)
            size += (size_t)snprintf(list.text + size, sizeof list.text - size, "%s`%s`",
                                     i ? ", " : "its columns are ", shown(heading).text);
    }
    return list;
}

/* Among commas, a cell with no name above it may well be the end of a number. */
size_t sheet_copied_width(const struct sheet *sheet)
{
    if (sheet->layout.separator == ',')
        return sheet->header_width;
    return sheet->width < sheet->header.count ? sheet->width : sheet->header.count;
}

bool sheet_row_fits(const struct sheet *sheet, struct problem *problem)
{
    const struct records *records = sheet->records;
    size_t names = sheet->header.count;
    bool is_by_commas = sheet->layout.separator == ',';
    /* A comma inside a number may push the row along into a last column that is often empty. */
    bool may_be_shifted = is_by_commas && records->cells.count > names &&
                          records->cells.count > sheet->fewest_cells &&
                          sheet->columns[sheet->header_width - 1].role != COLUMN_READ &&
                          is_value(cell_kind(records_cell(records, sheet->header_width - 1)));
    if (records->width <= sheet_copied_width(sheet) && !may_be_shifted)
        return true;
    snprintf(problem->text, sizeof problem->text, "line %zu has %zu cells, but the header has %zu",
             records->line, records->cells.count, sheet->header_width);
    problem->hint = sheet->fewest_cells == names + 1 && sheet->width == names + 1
                        ? "if each row starts with its name, as R's write.table has it, start the "
                          "header with an empty cell; if a cell holds the separator, quote it"
                        : "a cell that holds the separator needs quotes";
    return false;
}

/* `Decimals` or `January mean` among the dates of a series. */
static bool has_lost_date(const struct sheet *sheet)
{
    const struct sheet_column *first = &sheet->columns[0];
    const char *label = records_cell(sheet->records, 0);
    return first->role != COLUMN_READ && first->cells[CELL_TEXT] &&
           first->cells[CELL_DATE] > first->cells[CELL_TEXT] && cell_kind(label) == CELL_TEXT &&
           !is_named_tenor(label);
}

bool sheet_row_is_data(const struct sheet *sheet, struct problem *problem)
{
    const struct records *records = sheet->records;
    bool is_undated = has_lost_date(sheet);
    size_t doubtful = sheet->foot.doubtful_total;
    if (!is_undated && (!doubtful || records->line < doubtful))
        return true;
    snprintf(problem->text, sizeof problem->text, "line %zu is ambiguous: %s", records->line,
             is_undated ? "it has no date, unlike the other rows"
                        : "it could be data, or a total of the rows above it");
    problem->hint = !is_utf8(records_first_text(records)) ? encoding_hint
                    : is_undated
                        ? "remove that row, or give it a date"
                        : "remove that row or, if it is data, give it a label such as `Row 9`";
    return false;
}
