#include "columns.h"

#include <string.h>
#include <strings.h>

static bool is_parameter(const struct strings *parameters, const char *name)
{
    size_t index = 0;
    return find_name(parameters, name, &index) && strcmp(strings_at(parameters, index), name) == 0;
}

/* A column with the exact name of one parameter is no match for another, as with `t` and `T`. */
static enum exit_status match(struct sheet *sheet, const struct strings *parameters,
                              const char *name, size_t *column)
{
    size_t first = 0;
    bool is_exact = find_name(&sheet->header, name, &first) &&
                    strcmp(strings_at(&sheet->header, first), name) == 0;
    *column = NO_COLUMN;
    for (size_t i = 0; i < sheet->header_width; i++) {
        const char *heading = strings_at(&sheet->header, i);
        if (is_exact ? strcmp(heading, name) != 0
                     : strcasecmp(heading, name) != 0 || is_parameter(parameters, heading))
            continue;
        if (*column != NO_COLUMN)
            return complain(EXIT_PROGRAM, "rename one of them",
                            "%s: columns %zu and %zu could both fill `%s`", sheet->path,
                            *column + 1, i + 1, name);
        if (sheet->columns[i].is_read)
            return complain(EXIT_PROGRAM, "write it in the parameter's letter case",
                            "%s: the column `%s` could fill two parameters", sheet->path, heading);
        *column = i;
    }
    return EXIT_DONE;
}

static enum exit_status match_each(struct sheet *sheet, const spl_job *job,
                                   const struct strings *parameters, const bool *is_given,
                                   size_t *columns)
{
    for (size_t i = 0; i < parameters->count; i++) {
        const char *name = strings_at(parameters, i);
        enum exit_status status = match(sheet, parameters, name, &columns[i]);
        if (status != EXIT_DONE)
            return status;
        if (columns[i] != NO_COLUMN && is_given[i])
            return complain(EXIT_USAGE, "drop the argument, or rename the column",
                            "`%s` is given both as an argument and as a column of %s", name,
                            sheet->path);
        if (columns[i] == NO_COLUMN && !is_given[i])
            return complain(EXIT_USAGE, sheet_column_list(sheet).text,
                            "missing argument: `%s`, for which %s has no column", name,
                            sheet->path);
        if (columns[i] == NO_COLUMN)
            continue;
        sheet->columns[columns[i]].is_read = true;
        sheet->columns[columns[i]].is_bool = spl_job_parameter_type(job, i) == SPL_TYPE_BOOL;
    }
    for (size_t i = 0; i < parameters->count; i++)
        if (columns[i] != NO_COLUMN)
            return EXIT_DONE;
    return complain(EXIT_USAGE, sheet_column_list(sheet).text,
                    "no column of %s is named after a parameter of `%s`", sheet->path,
                    spl_job_entry(job));
}

enum exit_status match_columns(struct sheet *sheet, const spl_job *job, const bool *is_given,
                               size_t *columns)
{
    struct strings parameters = {0};
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        strings_add(&parameters, spl_job_parameter_name(job, i),
                    strlen(spl_job_parameter_name(job, i)));
    struct layout layout;
    if (!layout_by_names(sheet->records, &parameters, &layout))
        layout = layout_by_shape(sheet->records, false);
    enum exit_status status = sheet_survey(sheet, layout);
    if (status == EXIT_DONE && !sheet->rows && !layout.has_header)
        status = complain(EXIT_PROGRAM, NULL, "%s is empty", sheet->path);
    if (status == EXIT_DONE)
        status = match_each(sheet, job, &parameters, is_given, columns);
    strings_free(&parameters);
    return status;
}
