#include "columns.h"

#include <string.h>

static bool is_parameter(const struct strings *parameters, const char *name)
{
    size_t index = 0;
    return find_text(parameters, name, is_same_name, &index) &&
           strcmp(strings_at(parameters, index), name) == 0;
}

/* A column with the exact name of one parameter is no match for another, as with `t` and `T`. */
static enum exit_status match(struct sheet *sheet, const struct strings *parameters,
                              size_t parameter, size_t *columns)
{
    const char *name = strings_at(parameters, parameter);
    size_t *column = &columns[parameter];
    size_t first = 0;
    bool is_exact = find_text(&sheet->header, name, is_same_name, &first) &&
                    strcmp(strings_at(&sheet->header, first), name) == 0;
    *column = NO_COLUMN;
    for (size_t i = 0; i < sheet->header_width; i++) {
        const char *heading = strings_at(&sheet->header, i);
        if (is_exact ? strcmp(heading, name) != 0
                     : !is_same_name(heading, name) || is_parameter(parameters, heading))
            continue;
        if (*column != NO_COLUMN)
            return complain(EXIT_PROGRAM, "rename one of them",
                            "%s: columns %zu and %zu could both fill `%s`", sheet->path,
                            *column + 1, i + 1, name);
        for (size_t earlier = 0; earlier < parameter; earlier++)
            if (columns[earlier] == i)
                return complain(EXIT_PROGRAM, "give it the exact name of one of them",
                                "%s: the column `%s` could fill two parameters", sheet->path,
                                shown(heading).text);
        *column = i;
    }
    return EXIT_DONE;
}

static enum exit_status match_each(struct sheet *sheet, const spl_job *job,
                                   const struct strings *parameters, const bool *is_given,
                                   size_t *columns)
{
    bool is_mixed = sheet->options->cells.entry_column;
    for (size_t i = 0; i < parameters->count; i++) {
        const char *name = strings_at(parameters, i);
        enum exit_status status = match(sheet, parameters, i, columns);
        if (status != EXIT_DONE)
            return status;
        if (columns[i] != NO_COLUMN && is_given[i])
            return complain(EXIT_USAGE, "drop the argument, or rename the column",
                            "`%s` is given both as an argument and as a column of %s", name,
                            sheet->path);
        if (columns[i] == NO_COLUMN && !is_given[i])
            return complain(EXIT_USAGE, sheet_column_list(sheet).text,
                            "missing argument: `%s`%s%s%s, for which %s has no column", name,
                            is_mixed ? " of `" : "", is_mixed ? spl_job_entry(job) : "",
                            is_mixed ? "`" : "", sheet->path);
        if (columns[i] == NO_COLUMN)
            continue;
        sheet->columns[columns[i]].role = COLUMN_READ;
    }
    return EXIT_DONE;
}

struct strings parameter_names(const spl_job *job)
{
    struct strings names = {0};
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        strings_add(&names, spl_job_parameter_name(job, i), strlen(spl_job_parameter_name(job, i)));
    return names;
}

enum exit_status survey_book(struct sheet *sheet, const struct strings *names)
{
    struct layout layout = layout_by_names(sheet->records, names);
    enum exit_status status = sheet_survey(sheet, layout);
    if (status == EXIT_DONE && !sheet->rows && !layout.header_rows && !layout.title_rows)
        return complain(EXIT_PROGRAM, NULL, "%s is empty", sheet->path);
    return status;
}

enum exit_status match_columns(struct sheet *sheet, const spl_job *job, const bool *is_given,
                               size_t *columns)
{
    struct strings parameters = parameter_names(job);
    enum exit_status status = match_each(sheet, job, &parameters, is_given, columns);
    strings_free(&parameters);
    return status;
}
