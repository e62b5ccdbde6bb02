#include "writer.h"

#include <stdlib.h>
#include <string.h>

#include "../common/width.h"
#include "../report/report.h"
#include "cells/number.h"
#include "cells/text.h"
#include "encoding.h"

/* Text is padded to at most this width, so that one long remark does not widen every row. */
enum { WIDEST_COLUMN = 40 };

struct writer {
    FILE *stream, *scratch;
    enum format format;
    const struct strings *header;

    struct strings columns;    /* of the results so far */
    struct strings quantities; /* the outputs and Greeks, which stand in if there is no result */
    size_t column_count;       /* once the header is written, without the error's */
    bool are_quantities_fixed, has_error, is_streaming, has_undecoded_text;
    GArray *places;     /* of size_t: for each of those columns, 1 + its figure's index; or 0 */
    GArray *widths;     /* of int */
    struct strings row; /* the error, the copied cells, and then the results */
};

static void add(struct strings *strings, const char *text)
{
    strings_add(strings, text, strlen(text));
}

/* Listing fails if a column decides a length. Any other fault is reported by the run. */
static bool list_quantities(struct writer *writer, spl_job *job)
{
    size_t outputs = 0, greeks = 0;
    struct strings names = {0};
    bool are_known = spl_job_list_greeks(job, &greeks) == SPL_OK;
    for (size_t i = 0; i < greeks; i++)
        add(&names, spl_job_greek_name(job, i));
    are_known &= spl_job_list_outputs(job, &outputs) == SPL_OK;
    for (size_t i = 0; i < outputs; i++) {
        const char *output = spl_job_output_name(job, i);
        add(&writer->quantities, output);
        for (size_t greek = 0; greek < greeks; greek++) {
            g_autofree char *name = g_strconcat(output, "/", strings_at(&names, greek), NULL);
            add(&writer->quantities, name);
        }
    }
    strings_free(&names);
    return are_known;
}

struct writer *writer_new(FILE *stream, enum format format, spl_job *job,
                          const struct strings *header)
{
    struct writer *writer = g_new(struct writer, 1);
    *writer = (struct writer){stream, .format = format, .header = header};
    writer->places = g_array_new(FALSE, TRUE, sizeof(size_t));
    writer->widths = g_array_new(FALSE, TRUE, sizeof(int));
    writer->are_quantities_fixed = job && list_quantities(writer, job);
    return writer;
}

void writer_free(struct writer *writer)
{
    if (!writer)
        return;
    if (writer->scratch)
        fclose(writer->scratch);
    strings_free(&writer->quantities);
    strings_free(&writer->columns);
    strings_free(&writer->row);
    g_array_unref(writer->places);
    g_array_unref(writer->widths);
    g_free(writer);
}

/* A spreadsheet takes a leading apostrophe to mean text. */
void write_csv_cell(FILE *stream, const char *text, char ending)
{
    bool needs_quotes = strpbrk(text, ",\"\r\n;\t");
    if (needs_quotes)
        putc_unlocked('"', stream);
    const char *start = text + (needs_quotes ? strspn(text, "\r\n \t") : 0);
    if (*start < 'A' && *start && strchr("=+-@", *start) && number_marks(text) == NOT_A_NUMBER)
        putc_unlocked('\'', stream);
    for (; *text; text++) {
        if (*text == '"')
            putc_unlocked('"', stream);
        putc_unlocked(*text, stream);
    }
    if (needs_quotes)
        putc_unlocked('"', stream);
    putc_unlocked(ending, stream);
}

static void write_text_cell(FILE *stream, const char *text, int width)
{
    for (width -= width_of(text); width > 0; width--)
        putc_unlocked(' ', stream);
    for (; *text; text++)
        putc_unlocked((unsigned char)*text < ' ' ? ' ' : *text, stream);
}

static void measure(struct writer *writer, const struct strings *row)
{
    g_array_set_size(writer->widths, MAX(writer->widths->len, (guint)row->count));
    for (size_t i = 0; i < row->count; i++) {
        int width = width_of(strings_at(row, i)), *widest = &g_array_index(writer->widths, int, i);
        *widest = CLAMP(width, *widest, WIDEST_COLUMN);
    }
}

static void write_row(const struct writer *writer, const struct strings *row)
{
    size_t count = writer->column_count;
    const char *error = strings_at(row, 0);
    if (writer->format == FORMAT_CSV) {
        for (size_t i = 1; i <= count; i++)
            write_csv_cell(writer->stream, strings_at(row, i), ',');
        write_csv_cell(writer->stream, error, '\n');
        return;
    }
    for (size_t i = 1; i <= count; i++)
        write_text_cell(writer->stream, strings_at(row, i),
                        g_array_index(writer->widths, int, i) + (i > 1 ? 2 : 0));
    if (writer->has_error && *error)
        write_text_cell(writer->stream, error, width_of(error) + 2);
    fputc('\n', writer->stream);
}

/* A copied column gives way to a result of its name, lest an old price be taken for the new. */
static void write_header(struct writer *writer)
{
    const struct strings *added = writer->columns.count ? &writer->columns : &writer->quantities;
    struct strings names = {0};
    add(&names, "error");
    for (size_t i = 0; i < writer->header->count; i++) {
        const char *name = strings_at(writer->header, i);
        bool is_taken = strcmp(name, "error") == 0;
        for (size_t j = 0; j < added->count; j++)
            is_taken |= strcmp(name, strings_at(added, j)) == 0;
        g_autofree char *own = g_strconcat(name, is_taken ? "_input" : "", NULL);
        add(&names, own);
    }
    for (size_t i = 0; i < added->count; i++)
        add(&names, strings_at(added, i));
    writer->column_count = names.count - 1;
    measure(writer, &names);
    write_row(writer, &names);
    strings_free(&names);
}

static enum exit_status hold_row(struct writer *writer)
{
    if (!writer->scratch && !(writer->scratch = scratch_file()))
        return EXIT_PROGRAM;
    measure(writer, &writer->row);
    fwrite(&writer->row.count, sizeof writer->row.count, 1, writer->scratch);
    fwrite(writer->row.bytes, 1, writer->row.size, writer->scratch);
    return ferror(writer->scratch) ? scratch_rewind(writer->scratch) : EXIT_DONE;
}

static enum exit_status start_streaming(struct writer *writer)
{
    enum exit_status status = writer->scratch ? scratch_rewind(writer->scratch) : EXIT_DONE;
    if (status != EXIT_DONE)
        return status;
    writer->is_streaming = true;
    write_header(writer);
    char *cell = NULL;
    size_t count = 0, capacity = 0;
    while (writer->scratch && fread(&count, sizeof count, 1, writer->scratch)) {
        strings_clear(&writer->row);
        while (writer->row.count < count && getdelim(&cell, &capacity, '\0', writer->scratch) > 0)
            add(&writer->row, cell);
        write_row(writer, &writer->row);
    }
    free(cell);
    return writer->scratch ? scratch_rewind(writer->scratch) : EXIT_DONE;
}

/* Finds the column of each of the result's figures, and adds those that are new. */
static void place_figures(struct writer *writer, const spl_result *result)
{
    struct strings *known = &writer->columns;
    for (size_t i = 0; i < known->count; i++)
        g_array_index(writer->places, size_t, i) = 0;
    const spl_figure *figure = NULL;
    for (size_t i = 0, place = 0;
         spl_figure_output(figure = spl_result_figure(result, i)) != SPL_NONE; i++) {
        const char *name = spl_figure_text(figure, SPL_FIGURE_COLUMN);
        if (!name)
            continue;
        if (strcmp(strings_at(known, place), name) != 0)
            for (place = 0; place < known->count && strcmp(strings_at(known, place), name) != 0;)
                place++;
        if (place == known->count) {
            add(known, name);
            g_array_set_size(writer->places, (guint)known->count);
        }
        g_array_index(writer->places, size_t, place++) = i + 1;
    }
}

static void write_json_cell(struct writer *writer, const char *text)
{
    if (!writer->has_undecoded_text && !is_utf8(text)) {
        writer->has_undecoded_text = true;
        print_note("`%s` is copied as it is, but readers of JSON need UTF-8", shown(text).text);
        print_hint(encoding_hint);
    }
    report_json_string(writer->stream, text);
}

static void write_json(struct writer *writer, struct priced_row row)
{
    FILE *stream = writer->stream;
    report_json_start(stream, row.job);
    fprintf(stream, "\"line\": %zu, \"row\": {", row.line);
    for (size_t i = 0; i < writer->header->count; i++) {
        fputs(i ? ", " : "", stream);
        write_json_cell(writer, strings_at(writer->header, i));
        fputs(": ", stream);
        write_json_cell(writer, strings_at(row.cells, row.first_cell + i));
    }
    fputs("}, ", stream);
    if (row.result) {
        report_json_rest(stream, (struct report){row.job, row.result,
                                                 spl_result_compile_seconds(row.result),
                                                 spl_result_run_seconds(row.result)});
        return;
    }
    fputs("\"outputs\": [], \"error\": ", stream);
    report_json_string(stream, row.error);
    fputs("}\n", stream);
}

enum exit_status writer_add(struct writer *writer, struct priced_row row)
{
    if (writer->format == FORMAT_JSON) {
        write_json(writer, row);
        return EXIT_DONE;
    }
    writer->has_error |= !row.result;
    if (row.result)
        place_figures(writer, row.result);
    if (row.result && !writer->is_streaming && writer->are_quantities_fixed &&
        writer->format == FORMAT_CSV) {
        enum exit_status status = start_streaming(writer);
        if (status != EXIT_DONE)
            return status;
    }
    strings_clear(&writer->row);
    add(&writer->row, row.result ? "" : row.error);
    for (size_t i = 0; i < writer->header->count; i++)
        add(&writer->row, strings_at(row.cells, row.first_cell + i));
    for (size_t i = 0; row.result && i < writer->columns.count; i++) {
        struct digits room;
        size_t place = g_array_index(writer->places, size_t, i);
        add(&writer->row, place ? report_cell(row.result, place - 1, writer->format, &room) : "");
    }
    if (!writer->is_streaming)
        return hold_row(writer);
    write_row(writer, &writer->row);
    return EXIT_DONE;
}

enum exit_status writer_finish(struct writer *writer)
{
    return writer->is_streaming || writer->format == FORMAT_JSON ? EXIT_DONE
                                                                 : start_streaming(writer);
}
