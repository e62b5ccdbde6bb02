#include "argument.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../common/output.h"
#include "body.h"
#include "cells/date.h"
#include "cells/number.h"
#include "cells/words.h"
#include "notes.h"
#include "sheet.h"

/* Far more than the library takes, which gives the exact limit. */
enum { MOST_NUMBERS = 1 << 25 };

enum part { WHOLE_BODY, ONE_COLUMN, ROW_LABELS, COLUMN_HEADINGS };

struct shape {
    enum part part;
    size_t rows, width;
    bool is_matrix;
};

/* A file's name and a column's may both hold colons, so the file is the first one that exists. */
static const char *cut_selector(char *source)
{
    if (access(source, F_OK) == 0)
        return NULL;
    for (char *colon = strchr(source, ':'); colon; colon = strchr(colon + 1, ':')) {
        *colon = '\0';
        if (access(source, F_OK) == 0 || !strchr(colon + 1 + (colon[1] == ':'), ':'))
            return colon + 1;
        *colon = ':';
    }
    return NULL;
}

static enum part part_named(const char *selector)
{
    if (!selector)
        return WHOLE_BODY;
    if (strcmp(selector, ":rows") == 0)
        return ROW_LABELS;
    return strcmp(selector, ":columns") == 0 ? COLUMN_HEADINGS : ONE_COLUMN;
}

static enum exit_status choose_column(struct sheet *sheet, const char *name)
{
    struct strings names = {0};
    if (*name)
        strings_add(&names, name, strlen(name));
    size_t index = 0;
    enum exit_status status = sheet_survey(sheet, layout_by_names(sheet->records, &names));
    size_t matches =
        *name ? find_text(&sheet->header, strings_at(&names, 0), is_same_name, &index) : 0;
    strings_free(&names);
    if (status != EXIT_DONE)
        return status;
    if (!matches && *name == ':')
        return complain(EXIT_USAGE, "write @FILE::rows, @FILE::columns or @FILE:COLUMN",
                        "a table has no part `:%s`", name);
    if (matches != 1 || index >= sheet->width)
        return complain(matches ? EXIT_PROGRAM : EXIT_USAGE, sheet_column_list(sheet).text,
                        "%s has %s column `%s`", sheet->path, matches ? "more than one" : "no",
                        name);
    sheet->columns[index].role = COLUMN_READ;
    return EXIT_DONE;
}

static enum exit_status choose_body(struct sheet *sheet, spl_type type)
{
    enum exit_status status =
        sheet_survey(sheet, layout_by_shape(sheet->records, type != SPL_TYPE_MATRIX));
    if (status != EXIT_DONE)
        return status;
    if (sheet->layout.doubt == ONE_NUMBER_OR_MANY)
        return complain(EXIT_PROGRAM, "for one number write @FILE:COLUMN; for several, name each",
                        "%s is ambiguous: its only row could be one number or several",
                        sheet->path);
    if (sheet->layout.doubt == YEARS_OR_DATA)
        return complain(
            EXIT_PROGRAM,
            "if it is the header, remove it or start it with an empty cell above a column "
            "of labels; if it is data, put a row of names above it",
            "%s is ambiguous: its first row could be data, or a header of years", sheet->path);
    body_find(sheet, type == SPL_TYPE_MATRIX || (type != SPL_TYPE_VECTOR && sheet->rows > 1));
    return EXIT_DONE;
}

/* Of several columns of labels, dates and tenors come before numbers, and those before text. */
static int rank_of_labels(const struct sheet_column *column)
{
    if (column->role != COLUMN_LABELS)
        return 0;
    return column->cells[CELL_DATE] || column->cells[CELL_TENOR] ? 3
           : column->cells[CELL_NUMBER]                          ? 2
                                                                 : 1;
}

/* Whether two columns say the same in every row, as `2027-03-01` and `01 Mar 2027` do. */
static bool are_same_dates(struct sheet *sheet, size_t a, size_t b)
{
    struct date first, second;
    for (sheet_go_to_body(sheet); sheet_next(sheet);)
        if (!date_read(records_cell(sheet->records, a), &first) ||
            !date_read(records_cell(sheet->records, b), &second) || first.year != second.year ||
            first.month != second.month || first.day != second.day)
            return false;
    return true;
}

static enum exit_status choose_labels(struct sheet *sheet)
{
    size_t chosen = 0;
    for (size_t i = 0; i < sheet->width; i++)
        if (rank_of_labels(&sheet->columns[i]) > rank_of_labels(&sheet->columns[chosen]))
            chosen = i;
    int rank = sheet->width ? rank_of_labels(&sheet->columns[chosen]) : 0;
    /* Two named columns are a curve. With more, a matrix would keep the first among its numbers. */
    if (!rank && (sheet->width != 2 || sheet->header_width != 2 || sheet->rows < 2))
        return complain(EXIT_PROGRAM,
                        "leave the corner cell of a header empty, or choose with @FILE:COLUMN",
                        "%s has no labels for its rows: its first column is data", sheet->path);
    for (size_t i = chosen + 1; rank > 1 && i < sheet->width; i++)
        if (rank_of_labels(&sheet->columns[i]) == rank && !are_same_dates(sheet, chosen, i))
            return complain(EXIT_PROGRAM, "choose one with @FILE:COLUMN",
                            "%s is ambiguous: columns %zu and %zu both label its rows", sheet->path,
                            chosen + 1, i + 1);
    for (size_t i = 0; i < sheet->width; i++)
        sheet->columns[i].role = i == chosen ? COLUMN_READ : COLUMN_UNUSED;
    sheet->columns[chosen].is_axis = true;
    return EXIT_DONE;
}

/* `NPV` after years, or `Attained Age` after durations. */
static enum exit_status check_headings(const struct sheet *sheet)
{
    struct axis axis = {0};
    for (size_t i = 0; i < sheet->width; i++) {
        const char *heading = strings_at(&sheet->header, i);
        /* The first heading may be a corner. */
        if (sheet->columns[i].role == COLUMN_READ &&
            (i || !is_phrase(heading) || is_month(heading)))
            axis_add(&axis, heading, cell_kind(heading), i + 1);
    }
    size_t end = axis_end(axis);
    if (!end)
        return EXIT_DONE;
    return complain(EXIT_PROGRAM, "remove that column, or head it as the others are",
                    "%s, column %zu (`%s`) is ambiguous: it has no date, tenor or number for a "
                    "heading, unlike those before it",
                    sheet->path, end, shown(strings_at(&sheet->header, end - 1)).text);
}

static enum exit_status choose_part(struct sheet *sheet, const char *selector, spl_type type)
{
    enum part part = part_named(selector);
    enum exit_status status = part == ONE_COLUMN
                                  ? choose_column(sheet, selector)
                                  : choose_body(sheet, part == WHOLE_BODY ? type : SPL_TYPE_VECTOR);
    if (status != EXIT_DONE)
        return status;
    if (sheet->foot.stray_row)
        return sheet_refuse_second_table(sheet);
    if (part == COLUMN_HEADINGS && !sheet->layout.header_rows)
        return complain(EXIT_PROGRAM, "if that row is a header, leave its corner cell empty",
                        "%s has no labels for its columns: its first row is data", sheet->path);
    if (part == WHOLE_BODY)
        return check_headings(sheet);
    return part == ROW_LABELS ? choose_labels(sheet) : EXIT_DONE;
}

/* Spaces may group thousands, but 100 200 300 is as likely three numbers if it is a whole vector
 * or a whole row of a matrix. */
static bool is_one_number(const struct sheet *sheet, bool is_matrix, struct problem *problem)
{
    const char *text = records_cell(sheet->records, 0), *space = strchr(text, ' ');
    if (sheet->width > 1 || (sheet->rows > 1 && !is_matrix) || !space ||
        !isdigit((unsigned char)space[-1]) || !isdigit((unsigned char)space[1]) ||
        number_marks(text) == NOT_A_NUMBER)
        return true;
    snprintf(problem->text, sizeof problem->text,
             "line %zu, column 1: `%.40s` is ambiguous: it could be one number or several",
             sheet->records->row.line, text);
    problem->hint = "put commas between numbers, or take the spaces out of one";
    return false;
}

static bool read_row(const struct sheet *sheet, struct shape shape, double *numbers,
                     struct problem *problem)
{
    if ((sheet->header_width && !sheet_row_fits(sheet, problem)) ||
        !row_is_data(&sheet->reader, problem))
        return false;
    for (size_t i = 0; i < sheet->width; i++) {
        struct reading reading;
        if (sheet->columns[i].role != COLUMN_READ)
            continue;
        if (!value_read(&sheet->reader, i, &reading, problem))
            return false;
        *numbers++ = reading.value;
    }
    return is_one_number(sheet, shape.is_matrix, problem);
}

static enum exit_status read_numbers(struct sheet *sheet, struct shape shape, double *numbers)
{
    struct records *records = sheet->records;
    struct problem problem;
    if (shape.part == COLUMN_HEADINGS)
        return values_of_header(sheet, numbers, &problem)
                   ? EXIT_DONE
                   : complain(EXIT_PROGRAM, problem.hint, "%s, %s", sheet->path, problem.text);
    size_t row = 0;
    values_begin(sheet);
    for (; row < shape.rows && sheet_next(sheet); row++) {
        if (!read_row(sheet, shape, numbers + row * shape.width, &problem))
            return complain(EXIT_PROGRAM, problem.hint, "%s, %s", sheet->path, problem.text);
        if (!row && sheet->columns[0].role == COLUMN_LABELS && !*records_cell(records, 0))
            return complain(EXIT_PROGRAM, "keep one row of headings, or give that row a label",
                            "%s is ambiguous: line %zu has no label, so it could be a header",
                            sheet->path, records->row.line);
    }
    note_blank_line(sheet);
    if (row < shape.rows && !records->fault)
        return complain(EXIT_PROGRAM, NULL, "%s changed while it was read", sheet->path);
    return sheet_check(sheet);
}

static enum exit_status read_sheet(struct sheet *sheet, const char *selector,
                                   struct table_request request, struct numbers *table)
{
    spl_type type = request.type;
    enum exit_status status = choose_part(sheet, selector, type);
    if (status != EXIT_DONE)
        return status;
    enum part part = part_named(selector);
    size_t rows = part == COLUMN_HEADINGS ? 1 : sheet->rows, width = 0;
    for (size_t i = 0; i < sheet->width; i++)
        width += sheet->columns[i].role == COLUMN_READ;
    for (size_t i = 0; request.holds_dates && width == 1 && i < sheet->width; i++)
        sheet->columns[i].dating = DATES_ABSOLUTE;
    if (!sheet->rows || !width)
        return complain(EXIT_PROGRAM, NULL, "%s holds no numbers", sheet->path);
    if (rows > MOST_NUMBERS / width)
        return complain(EXIT_PROGRAM, NULL, "%s is too large for an argument", sheet->path);
    bool is_matrix = type == SPL_TYPE_MATRIX || (rows > 1 && width > 1);

    note_left_out(sheet, part == WHOLE_BODY);
    double *numbers = g_new0(double, MAX(rows * width, 1));
    status = read_numbers(sheet, (struct shape){part, rows, width, is_matrix}, numbers);
    if (status == EXIT_DONE && is_matrix && type == SPL_TYPE_VECTOR)
        status = complain(EXIT_PROGRAM, "choose a column by its header, with @FILE:COLUMN",
                          "`%s` is a vector, but %s has %zu rows of %zu numbers", request.name,
                          sheet->path, rows, width);
    if (status == EXIT_DONE && part == WHOLE_BODY)
        note_doubts(sheet);
    if (status == EXIT_DONE)
        *table = (struct numbers){numbers, rows, width, is_matrix};
    else
        g_free(numbers);
    return status;
}

enum exit_status numbers_from_table(struct table_request request, struct numbers *numbers)
{
    g_autofree char *path = trimmed_copy(request.source, strlen(request.source));
    const char *selector = cut_selector(path);
    struct sheet sheet = {0};
    enum exit_status status = output_check(request.output_path, path);
    if (status == EXIT_DONE)
        status = sheet_open(&sheet, path, request.options);
    if (status == EXIT_DONE)
        status = read_sheet(&sheet, selector, request, numbers);
    sheet_free(&sheet);
    return status;
}

enum exit_status set_from_table(spl_context *context, spl_job *job, size_t parameter,
                                const char *source, struct table_options *options,
                                const char *output_path)
{
    const char *name = spl_job_parameter_name(job, parameter);
    const struct table_request request = {
        source,  name,        spl_job_parameter_type(job, parameter),
        options, output_path, spl_job_parameter_date_use(job, parameter) == SPL_DATE_ABSOLUTE};
    struct numbers table = {0};
    enum exit_status status = numbers_from_table(request, &table);
    if (status == EXIT_DONE)
        status = relay(context,
                       table.is_matrix
                           ? spl_job_set_matrix(job, name, table.values, table.rows, table.width)
                           : spl_job_set_vector(job, name, table.values, table.rows * table.width));
    g_free(table.values);
    return status;
}
