#include "argument.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "../common/output.h"
#include "number.h"
#include "sheet.h"

/* Far more than the library takes, which gives the exact limit. */
enum { MOST_NUMBERS = 1 << 25 };

/* A file's name and a column's may both hold colons, so the file is the first one that exists. */
static const char *cut_column(char *source)
{
    if (access(source, F_OK) == 0)
        return NULL;
    for (char *colon = strchr(source, ':'); colon; colon = strchr(colon + 1, ':')) {
        *colon = '\0';
        if (access(source, F_OK) == 0 || !strchr(colon + 1, ':'))
            return colon + 1;
        *colon = ':';
    }
    return NULL;
}

static enum exit_status choose_column(struct sheet *sheet, const char *name)
{
    struct strings names = {0};
    struct layout layout;
    strings_add(&names, name, strlen(name));
    if (!*name || !layout_by_names(sheet->records, &names, &layout))
        layout = layout_by_shape(sheet->records, false);
    size_t index = 0;
    enum exit_status status = sheet_survey(sheet, layout);
    size_t matches = *name ? find_name(&sheet->header, strings_at(&names, 0), &index) : 0;
    strings_free(&names);
    if (status != EXIT_DONE)
        return status;
    if (matches != 1 || index >= sheet->width)
        return complain(matches ? EXIT_PROGRAM : EXIT_USAGE, sheet_column_list(sheet).text,
                        "%s has %s column `%s`", sheet->path, matches ? "more than one" : "no",
                        name);
    sheet->columns[index].is_read = true;
    return EXIT_DONE;
}

static bool is_blank(const struct sheet *sheet, size_t index)
{
    const struct sheet_column *column = &sheet->columns[index];
    return !column->numbers && !column->dates && !column->texts && !column->placeholders &&
           !*strings_at(&sheet->header, index);
}

/* All but a blank margin, and a first column of labels. */
static enum exit_status choose_all(struct sheet *sheet, bool is_vector)
{
    enum exit_status status = sheet_survey(sheet, layout_by_shape(sheet->records, is_vector));
    if (status != EXIT_DONE)
        return status;
    if (sheet->layout.is_doubtful)
        return complain(EXIT_PROGRAM, "for one number write @FILE:COLUMN; for several, name each",
                        "%s is ambiguous: its only row could be one number or several",
                        sheet->path);
    if (sheet->layout.could_be_data)
        print_note("%s: the row that starts with `%s` is taken as the header", sheet->path,
                   strings_at(&sheet->header, 0));
    size_t first = 0;
    while (first < sheet->width && is_blank(sheet, first))
        first++;
    if (first + 1 < sheet->width) {
        const struct sheet_column *column = &sheet->columns[first];
        first += column->texts && !column->numbers && !column->dates &&
                 !mapping_for(sheet->options, strings_at(&sheet->header, first));
    }
    for (size_t i = first; i < sheet->width; i++)
        sheet->columns[i].is_read = true;
    return EXIT_DONE;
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
             sheet->records->line, text);
    problem->hint = "put commas between numbers, or take the spaces out of one";
    return false;
}

/* The first cell of the row that is not empty, if it is text. */
static const char *label_of(const struct records *records)
{
    size_t first = 0;
    while (first < records->width && !*records_cell(records, first))
        first++;
    return is_value(records_cell(records, first)) ? "" : records_cell(records, first);
}

static bool is_sum_of_rows_above(const double *numbers, size_t rows, size_t width)
{
    for (size_t column = 0; column < width; column++) {
        double sum = 0, last = numbers[(rows - 1) * width + column];
        for (size_t row = 0; row + 1 < rows; row++)
            sum += numbers[row * width + column];
        if (!(fabs(sum - last) < 1e-9 * fabs(last)))
            return false;
    }
    return rows > 2;
}

/* Some labels are enough. A label that only starts like them, or is missing where the row above has
 * one, takes the numbers to confirm it. */
static bool is_total(const char *label, bool follows_label, bool adds_up)
{
    static const char *const words[] = {"total", "totals", "grand total", "subtotal",
                                        "sum",   "summe",  "gesamt",      "average"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        size_t length = strlen(words[i]);
        if (strncasecmp(label, words[i], length) == 0 &&
            (!label[length] || strcmp(label + length, ":") == 0 || adds_up))
            return true;
    }
    return !*label && follows_label && adds_up;
}

static bool read_row(const struct sheet *sheet, bool is_by_name, double *numbers,
                     struct problem *problem)
{
    /* A header may lack the cell above the labels, and a title may be all there is. */
    bool is_counted = is_by_name || (sheet->header_width > 1 &&
                                     sheet->header_width + !sheet->columns->is_read < sheet->width);
    if (is_counted && !sheet_row_fits(sheet, problem))
        return false;
    for (size_t i = 0; i < sheet->width; i++) {
        struct reading reading;
        if (!sheet->columns[i].is_read)
            continue;
        if (!sheet_read(sheet, i, &reading, problem))
            return false;
        *numbers++ = reading.value;
    }
    return true;
}

struct shape {
    size_t rows, width;
    bool is_matrix, is_by_name;
};

static enum exit_status read_numbers(struct sheet *sheet, struct shape shape, double *numbers)
{
    struct records *records = sheet->records;
    size_t row = 0, last_line = 0, blank_line = 0;
    bool follows_label = false;
    sheet_begin(sheet);
    for (; row < shape.rows && records_next(records); row++) {
        struct problem problem;
        if (!read_row(sheet, shape.is_by_name, numbers + row * shape.width, &problem) ||
            !is_one_number(sheet, shape.is_matrix, &problem))
            return complain(EXIT_PROGRAM, problem.hint, "%s, %s", sheet->path, problem.text);
        const char *label = label_of(records);
        bool is_last = row && row + 1 == shape.rows;
        if (strcasecmp(label, "subtotal") == 0 ||
            (is_last && is_total(label, follows_label,
                                 is_sum_of_rows_above(numbers, shape.rows, shape.width))))
            return complain(EXIT_PROGRAM, "remove that row, or give it another label",
                            "%s, line %zu looks like a total of the rows above it", sheet->path,
                            records->line);
        if (row == 1 && *label && !follows_label && !sheet->layout.has_header)
            print_note("%s, line %zu has no label, but is read as numbers and not as a header",
                       sheet->path, last_line);
        if (row && !blank_line && sheet->width == 1 && records->line > last_line + 1)
            blank_line = last_line + 1;
        follows_label = *label;
        last_line = records->line;
    }
    if (blank_line)
        print_note("%s, line %zu is blank, so the numbers below it move up", sheet->path,
                   blank_line);
    if (row < shape.rows && !records->fault)
        return complain(EXIT_PROGRAM, NULL, "%s changed while it was read", sheet->path);
    return sheet_check(sheet);
}

static enum exit_status set_from_sheet(spl_context *context, spl_job *job, size_t parameter,
                                       struct sheet *sheet, const char *column)
{
    const char *name = spl_job_parameter_name(job, parameter);
    spl_type type = spl_job_parameter_type(job, parameter);
    enum exit_status status =
        column ? choose_column(sheet, column) : choose_all(sheet, type != SPL_TYPE_MATRIX);
    if (status != EXIT_DONE)
        return status;
    size_t rows = sheet->rows, width = 0;
    for (size_t i = 0; i < sheet->width; i++)
        width += sheet->columns[i].is_read;
    if (!rows || !width)
        return complain(EXIT_PROGRAM, NULL, "%s holds no numbers", sheet->path);
    if (rows > MOST_NUMBERS / width)
        return complain(EXIT_PROGRAM, NULL, "%s is too large for an argument", sheet->path);
    bool is_matrix = type == SPL_TYPE_MATRIX || (rows > 1 && width > 1);

    double *numbers = allocate(rows * width, sizeof *numbers);
    status = read_numbers(sheet, (struct shape){rows, width, is_matrix, column != NULL}, numbers);
    if (status == EXIT_DONE && is_matrix && type == SPL_TYPE_VECTOR)
        status = complain(EXIT_PROGRAM, "choose a column by its header, with @FILE:COLUMN",
                          "`%s` is a vector, but %s has %zu rows of %zu numbers", name, sheet->path,
                          rows, width);
    if (status == EXIT_DONE)
        status = relay(context, is_matrix ? spl_job_set_matrix(job, name, numbers, rows, width)
                                          : spl_job_set_vector(job, name, numbers, rows * width));
    free(numbers);
    return status;
}

enum exit_status set_from_table(spl_context *context, spl_job *job, size_t parameter,
                                const char *source, const struct table_options *options,
                                const char *output_path)
{
    char *path = trimmed_copy(source, strlen(source));
    const char *column = cut_column(path);
    struct sheet sheet = {0};
    enum exit_status status = output_check(output_path, path);
    if (status == EXIT_DONE)
        status = sheet_open(&sheet, path, options);
    if (status == EXIT_DONE)
        status = set_from_sheet(context, job, parameter, &sheet, column);
    sheet_free(&sheet);
    free(path);
    return status;
}
