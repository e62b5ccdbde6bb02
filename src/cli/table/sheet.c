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
    foot_free(&sheet->foot);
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
}

bool sheet_next(struct sheet *sheet)
{
    const struct foot *foot = &sheet->foot;
    while (records_next(sheet->records)) {
        size_t line = sheet->records->line;
        if (!foot_has(foot, ROW_LEFT_OUT, line) && (!foot->footnotes || line < foot->footnotes))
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

static enum cell_kind survey_cell(struct sheet_column *column, const char *text,
                                  struct numeral numbers[MARKS])
{
    enum number_marks marks = number_survey(text, numbers);
    struct date date;
    if (marks != NOT_A_NUMBER) {
        column->serials += marks == NUMBER_UNMARKED && is_like_date(text);
        double value = numbers[0].value;
        column->falls |= column->cells[CELL_NUMBER] && value <= column->last;
        column->has_fractions = column->has_fractions || 4 * value != floor(4 * value);
        column->last = value;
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
    /* A column of names is long in a book, and one of them is enough to know it by. */
    return column->cells[CELL_TEXT] && isalpha((unsigned char)*text) ? CELL_TEXT
                                                                     : other_cell_kind(text);
}

void sheet_survey_cell(struct sheet_column *column, const char *text, struct surveyed *cell)
{
    cell->kind = survey_cell(column, text, cell->numbers);
    column->cells[cell->kind]++;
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

/* With a scan, it takes in every row; without, those that the scan has left as data. */
static void survey_body(struct sheet *sheet, struct scan *scan)
{
    struct records *records = sheet->records;
    struct surveyed *cells = NULL;
    sheet->width = sheet->rows = sheet->blank_line = sheet->axis_line = 0;
    sheet->fewest_cells = SIZE_MAX;
    g_array_set_size(sheet->column_array, 0);
    widen(sheet, sheet->header_width);
    sheet_go_to_body(sheet);
    for (; scan ? records_next(records) : sheet_next(sheet); sheet->rows++) {
        if (!cells || records->width > sheet->width) {
            widen(sheet, records->width);
            cells = g_renew(struct surveyed, cells, sheet->width + 1);
        }
        for (size_t i = 0; i < records->width; i++)
            sheet_survey_cell(&sheet->columns[i], records_cell(records, i), &cells[i]);
        sheet->fewest_cells = MIN(sheet->fewest_cells, records->cells.count);
        if (sheet->rows && records->follows_blank && !sheet->blank_line)
            sheet->blank_line = records->line - 1;
        if (records->width && cells[0].kind == CELL_TEXT && sheet->axis_line &&
            !continues_axis(records_cell(records, 0)))
            sheet->columns[0].falls = true;
        if (records->width && is_value(cells[0].kind) && !sheet->axis_line)
            sheet->axis_line = records->line;
        if (scan)
            foot_add(scan, cells);
    }
    g_free(cells);
}

enum exit_status sheet_survey(struct sheet *sheet, struct layout layout)
{
    struct foot *foot = &sheet->foot;
    sheet->layout = layout;
    if (layout.header_rows)
        read_header(sheet);
    struct scan *scan = foot_begin(foot, sheet->records, &sheet->header, sheet->options);
    survey_body(sheet, scan);
    foot_end(scan);
    if (foot->hidden_total && !sheet->records->fault)
        return complain(
            EXIT_PROGRAM,
            "remove any subtotals, or label each `Subtotal`; if there are none, move that row",
            "%s is ambiguous: the numbers on line %zu suggest that some rows are subtotals",
            sheet->path, foot->hidden_total);
    if (foot->lines[ROW_LEFT_OUT]->len || foot->footnotes)
        survey_body(sheet, NULL);
    return sheet_check(sheet);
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

/* `January mean` among the dates of a series, `Strike` above tenors or rising numbers, or `NPV`
 * under years. */
static bool is_off_axis(const struct sheet *sheet)
{
    const struct foot *foot = &sheet->foot;
    if (foot->off_axis && sheet->records->line >= foot->off_axis)
        return sheet->columns[foot->label_column].role != COLUMN_READ;
    const struct sheet_column *first = &sheet->columns[0];
    const size_t *cells = first->cells;
    bool is_above = sheet->records->line < sheet->axis_line && !first->falls &&
                    cells[CELL_NUMBER] + cells[CELL_DATE] + cells[CELL_TENOR] > 1;
    const char *label = records_cell(sheet->records, 0);
    return first->role != COLUMN_READ && cells[CELL_TEXT] &&
           (cells[CELL_DATE] > cells[CELL_TEXT] || (is_above && is_wordy(label))) &&
           cell_kind(label) == CELL_TEXT && !continues_axis(label);
}

bool sheet_row_is_data(const struct sheet *sheet, struct problem *problem)
{
    const struct records *records = sheet->records;
    bool is_off = is_off_axis(sheet);
    if (!is_off && !foot_has(&sheet->foot, ROW_REFUSED, records->line))
        return true;
    snprintf(problem->text, sizeof problem->text, "line %zu is ambiguous: %s", records->line,
             is_off ? "it has no date, tenor or number for a label, unlike the other rows"
                    : "it could be data, or a total of the other rows");
    problem->hint = !is_utf8(records_first_text(records)) ? encoding_hint
                    : is_off ? "remove that row, or label it as the others are"
                             : "remove that row or, if it is data, move it among the others";
    return false;
}
