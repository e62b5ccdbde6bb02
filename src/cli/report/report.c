/* The formats that programs read. */
#include "report.h"

#include <cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../common/ending.h"

static const char *statistic_of(const spl_figure *figure)
{
    return spl_figure_text(figure, SPL_FIGURE_STATISTIC);
}

bool figures_go_together(const spl_figure *a, const spl_figure *b)
{
    return b && spl_figure_output(a) == spl_figure_output(b) &&
           spl_figure_item(a) == spl_figure_item(b) &&
           strcmp(statistic_of(a), statistic_of(b)) == 0;
}

const char *report_cell(const spl_result *result, size_t index, enum format format,
                        struct digits *room)
{
    const spl_figure *figure = spl_result_figure(result, index);
    spl_role role = spl_figure_role(figure);
    double number = spl_result_number(result, figure);
    if (role == SPL_ROLE_WORD)
        return spl_result_word(result, figure);
    if (role == SPL_ROLE_FLAG || role == SPL_ROLE_MARK)
        return spl_result_whole(result, figure) ? "true" : "false";
    if (role == SPL_ROLE_COUNT)
        snprintf(room->text, sizeof room->text, "%" PRIu64, spl_result_whole(result, figure));
    else if (format == FORMAT_TEXT)
        *room = rounded_figure(result, index);
    else
        *room = isfinite(number) ? exact_digits(number) : (struct digits){""};
    return room->text;
}

void report_json_string(FILE *stream, const char *text)
{
    char *quoted =
        cJSON_PrintUnformatted(&(cJSON){.type = cJSON_String, .valuestring = (char *)text});
    if (!quoted)
        exit(ending_announce(relay(NULL, SPL_NO_MEMORY)));
    fputs(quoted, stream);
    cJSON_free(quoted);
}

/* Writes the figures that go with the one at `index`, and returns the index after them. */
static size_t write_members(FILE *stream, const spl_result *result, size_t index)
{
    const spl_figure *first = spl_result_figure(result, index), *figure = first;
    for (const char *gap = ""; figures_go_together(first, figure);
         figure = spl_result_figure(result, ++index)) {
        const char *key = spl_figure_text(figure, SPL_FIGURE_KEY);
        spl_role role = spl_figure_role(figure);
        if (!key || (role == SPL_ROLE_MARK && !spl_result_whole(result, figure)) ||
            (role == SPL_ROLE_BUMP && isnan(spl_result_number(result, figure))))
            continue;
        fputs(gap, stream);
        gap = ", ";
        if (role != SPL_ROLE_HIGH)
            fprintf(stream, "\"%s\": %s", key, role == SPL_ROLE_LOW ? "[" : "");
        struct digits room;
        const char *value = report_cell(result, index, FORMAT_JSON, &room);
        if (role == SPL_ROLE_WORD)
            report_json_string(stream, value);
        else
            fprintf(stream, "%s%s", *value ? value : "null", role == SPL_ROLE_HIGH ? "]" : "");
    }
    return index;
}

/* The mean's figures, and an object or a list for each other statistic. */
static size_t write_output(FILE *stream, const spl_result *result, size_t index)
{
    size_t output = spl_figure_output(spl_result_figure(result, index));
    fputc('{', stream);
    index = write_members(stream, result, index);
    for (const spl_figure *figure;
         spl_figure_output(figure = spl_result_figure(result, index)) == output;) {
        size_t item = spl_figure_item(figure);
        if (item == SPL_NONE || item == 0)
            fprintf(stream, ", \"%s\": %s", statistic_of(figure), item ? "{" : "[{");
        else
            fputs(", {", stream);
        index = write_members(stream, result, index);
        bool ends_list =
            item != SPL_NONE && spl_figure_item(spl_result_figure(result, index)) != item + 1;
        fputs(ends_list ? "}]" : "}", stream);
    }
    fputc('}', stream);
    return index;
}

/* One field's figures from `index` on: a list if they have items. */
static void write_field(FILE *stream, const spl_result *result, size_t index)
{
    const spl_figure *first = spl_result_figure(result, index), *figure = NULL;
    const char *name = spl_figure_text(first, SPL_FIGURE_NAME), *gap = "";
    bool is_list = spl_figure_item(first) != SPL_NONE;
    fprintf(stream, "\"%s\": %s", spl_figure_text(first, SPL_FIGURE_KEY), is_list ? "[" : "");
    for (; (figure = spl_result_figure(result, index)); index++) {
        struct digits room;
        if (strcmp(spl_figure_text(figure, SPL_FIGURE_NAME), name) != 0)
            continue;
        const char *value = report_cell(result, index, FORMAT_JSON, &room);
        fprintf(stream, "%s%s", gap, *value ? value : "null");
        gap = ", ";
    }
    fputs(is_list ? "]" : "", stream);
}

/* An object for each further statistic of the whole run, whose figures are from `index` on. */
static void write_run_statistics(FILE *stream, const spl_result *result, size_t index)
{
    const spl_figure *figure = NULL, *last = NULL;
    for (; (figure = spl_result_figure(result, index)); index++) {
        if (spl_figure_item(figure) != SPL_NONE && spl_figure_item(figure) != 0)
            continue;
        if (last && strcmp(statistic_of(last), statistic_of(figure)) == 0)
            fputs(", ", stream);
        else
            fprintf(stream, "%s, \"%s\": {", last ? "}" : "", statistic_of(figure));
        write_field(stream, result, index);
        last = figure;
    }
    fputs(last ? "}" : "", stream);
}

void report_json_start(FILE *stream, const spl_job *job)
{
    fputs("{\"format\": 1, \"entry\": ", stream);
    report_json_string(stream, job ? spl_job_entry(job) : "");
    fputs(", ", stream);
}

void report_json_rest(FILE *stream, struct report report)
{
    size_t of_run = 0;
    while (spl_figure_output(spl_result_figure(report.result, of_run)) != SPL_NONE)
        of_run++;
    write_run_statistics(stream, report.result, write_members(stream, report.result, of_run));
    fprintf(stream, ", \"seconds\": {\"compile\": %.6f, \"run\": %.6f}, \"outputs\": [",
            report.compile_seconds, report.run_seconds);
    for (size_t index = 0; index < of_run; index = write_output(stream, report.result, index))
        fputs(index ? ", " : "", stream);
    fputs("]}\n", stream);
}

/* No name needs quoting, or could start a formula. */
static void write_csv_line(FILE *stream, const spl_result *result, bool is_header)
{
    const char *gap = "";
    for (size_t i = 0; spl_result_figure(result, i); i++) {
        const char *column = spl_figure_text(spl_result_figure(result, i), SPL_FIGURE_COLUMN);
        struct digits room;
        if (column)
            fprintf(stream, "%s%s", gap,
                    is_header ? column : report_cell(result, i, FORMAT_CSV, &room));
        gap = column ? "," : gap;
    }
    fputs(!spl_result_is_partial(result) ? "\n" : is_header ? ",partial\n" : ",true\n", stream);
}

void report_write(FILE *stream, enum format format, struct report report)
{
    switch (format) {
    case FORMAT_TEXT:
        report_text(stream, report.result);
        break;
    case FORMAT_JSON:
        report_json_start(stream, report.job);
        report_json_rest(stream, report);
        break;
    case FORMAT_CSV:
        write_csv_line(stream, report.result, true);
        write_csv_line(stream, report.result, false);
        break;
    }
}
