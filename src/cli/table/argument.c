#include "argument.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "../output.h"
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
        print_note("%s: the row that starts with `%s` is taken as the header, under a title",
                   sheet->path, strings_at(&sheet->header, 0));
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

/* With no header to count cells by, 0,05 or 1,000 would pass as two numbers. */
static bool is_whole_cell(const struct sheet *sheet, size_t column, struct problem *problem)
{
    const char *text = records_cell(sheet->records, column);
    if (!column || sheet->layout.separator != ',' || sheet->header_width > 1 || *text != '0' ||
        !isdigit((unsigned char)text[1]) || text[strspn(text, "0123456789.%")])
        return true;
    snprintf(problem->text, sizeof problem->text,
             "line %zu, column %zu: `%.20s` is ambiguous: it could be the end of the number before",
             sheet->records->line, column + 1, text);
    problem->hint = "give the table a header, or put such numbers in quotes";
    return false;
}

static bool is_total(const struct sheet *sheet, struct problem *problem)
{
    static const char *const labels[] = {"total", "totals", "total:", "grand total", "sum"};
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
        if (strcasecmp(records_cell(sheet->records, 0), labels[i]) == 0) {
            snprintf(problem->text, sizeof problem->text,
                     "line %zu looks like a total of the rows above it", sheet->records->line);
            problem->hint = "remove that row, or give it another label";
            return true;
        }
    }
    return false;
}

static enum exit_status read_numbers(struct sheet *sheet, bool is_by_name, double *numbers,
                                     size_t count)
{
    struct problem problem;
    struct reading reading;
    size_t done = 0;
    sheet_begin(sheet);
    while (done < count && records_next(sheet->records)) {
        /* A header may lack the cell above the labels, and a title may be all there is. */
        bool is_counted =
            is_by_name || (sheet->header_width > 1 &&
                           sheet->header_width + !sheet->columns->is_read < sheet->width);
        bool is_good = !is_counted || sheet_row_fits(sheet, &problem);
        for (size_t i = 0; is_good && i < sheet->width; i++) {
            if (!sheet->columns[i].is_read)
                continue;
            is_good = is_whole_cell(sheet, i, &problem) && sheet_read(sheet, i, &reading, &problem);
            numbers[done++] = is_good ? reading.value : 0;
        }
        if (!is_good || (done == count && sheet->rows > 1 && is_total(sheet, &problem)))
            return complain(EXIT_PROGRAM, problem.hint, "%s, %s", sheet->path, problem.text);
    }
    if (done < count && !sheet->records->fault)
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
    status = read_numbers(sheet, column, numbers, rows * width);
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
