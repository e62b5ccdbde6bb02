#include "sheet.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "cells/serial.h"
#include "cells/words.h"
#include "encoding.h"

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
                                     records->row.line, records->fault)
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
    while (records_next(sheet->records))
        if (!foot_leaves_out(&sheet->foot, sheet->records->row.line))
            return true;
    return false;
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
        index = records->row.width - 1;
        index_name = g_strdup(records_cell(records, index));
    }
    sheet_go_to_names(sheet);
    for (size_t i = 0; i < records->row.cells.count; i++) {
        const char *name = index_name && i == index ? index_name : records_cell(records, i);
        strings_add(&sheet->header, name, strlen(name));
    }
    sheet->header_width = records->row.width;
}

/* With a scan, it takes in every row; without, those that the scan has left as data. */
static void survey_body(struct sheet *sheet, struct scan *scan)
{
    struct records *records = sheet->records;
    struct surveyed *cells = NULL;
    sheet->width = sheet->rows = sheet->blank_line = 0;
    sheet->fewest_cells = SIZE_MAX;
    g_array_set_size(sheet->column_array, 0);
    widen(sheet, sheet->header_width);
    sheet_go_to_body(sheet);
    for (; scan ? records_next(records) : sheet_next(sheet); sheet->rows++) {
        if (!cells || records->row.width > sheet->width) {
            widen(sheet, records->row.width);
            cells = g_renew(struct surveyed, cells, sheet->width + 1);
        }
        for (size_t i = 0; i < records->row.width; i++)
            column_survey_cell(&sheet->columns[i], records_cell(records, i), &cells[i]);
        sheet->fewest_cells = MIN(sheet->fewest_cells, records->row.cells.count);
        if (sheet->rows && records->row.follows_blank && !sheet->blank_line)
            sheet->blank_line = records->row.line - 1;
        if (records->row.width)
            column_survey_label(sheet->columns, &records->row, cells[0].kind);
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
    struct scan *scan =
        foot_begin(foot, &sheet->records->row, &sheet->header, &sheet->options->cells);
    require_memory(scan);
    survey_body(sheet, scan);
    require_memory(foot_end(scan));
    if (foot->hidden_total && !sheet->records->fault)
        return complain(
            EXIT_PROGRAM,
            "remove any subtotals, or label each `Subtotal`; if there are none, move that row",
            "%s is ambiguous: the numbers on line %zu suggest that some rows are subtotals",
            sheet->path, foot->hidden_total);
    if (foot->lines[ROW_LEFT_OUT].count || foot->footnotes)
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
    bool may_be_shifted = is_by_commas && records->row.cells.count > names &&
                          records->row.cells.count > sheet->fewest_cells &&
                          sheet->columns[sheet->header_width - 1].role != COLUMN_READ &&
                          is_value(cell_kind(records_cell(records, sheet->header_width - 1)));
    if (records->row.width <= sheet_copied_width(sheet) && !may_be_shifted)
        return true;
    snprintf(problem->text, sizeof problem->text, "line %zu has %zu cells, but the header has %zu",
             records->row.line, records->row.cells.count, sheet->header_width);
    problem->hint = sheet->fewest_cells == names + 1 && sheet->width == names + 1
                        ? "if each row starts with its name, as R's write.table has it, start the "
                          "header with an empty cell; if a cell holds the separator, quote it"
                        : "a cell that holds the separator needs quotes";
    return false;
}

static void note_odd_dates(const struct sheet *sheet, size_t index)
{
    const char *doubt = serial_doubt(&sheet->columns[index], strings_at(&sheet->header, index));
    if (!doubt)
        return;
    print_note("%s, column %zu, %s", sheet->path, index + 1, doubt);
    print_hint("a date counts as its days since 1970-01-01; write each as in 2027-03-31");
}

static void start_reader(struct sheet *sheet)
{
    sheet->reader = (struct reader){.row = &sheet->records->row,
                                    .header = &sheet->header,
                                    .conventions = &sheet->options->cells,
                                    .foot = &sheet->foot,
                                    .columns = sheet->columns,
                                    .width = sheet->width,
                                    .header_width = sheet->header_width,
                                    .rows = sheet->rows,
                                    .separator = sheet->layout.separator};
}

void values_begin(struct sheet *sheet)
{
    start_reader(sheet);
    reader_begin(&sheet->reader);
    for (size_t i = 0; i < sheet->width; i++) {
        if (sheet->columns[i].role != COLUMN_READ)
            continue;
        sheet->columns[i].mapping = mapping_use(sheet->options, strings_at(&sheet->header, i));
        note_odd_dates(sheet, i);
    }
    sheet_go_to_body(sheet);
}

bool values_of_header(struct sheet *sheet, double *values, struct problem *problem)
{
    start_reader(sheet);
    sheet_go_to_names(sheet);
    return values_of_headings(&sheet->reader, sheet->header_shift, values, problem);
}
