#include "samples.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "../common/digits.h"
#include "../common/interrupt.h"
#include "../common/output.h"
#include "../common/progress.h"

struct sheet_of_paths {
    struct output output;
    struct bar bar;
    bool has_header;
};

/* A trace's column is headed as in `stock(0.5)`. No name holds a comma or a quote. */
static void write_header(FILE *stream, const spl_samples *samples)
{
    for (size_t i = 0; i < spl_samples_output_count(samples); i++) {
        double time = spl_samples_output_time(samples, i);
        fprintf(stream, "%s%s", i ? "," : "", spl_samples_output_name(samples, i));
        if (!isnan(time))
            fprintf(stream, "(%.15g)", time);
    }
    fputc('\n', stream);
}

static bool write_rows(void *data, const spl_samples *samples)
{
    struct sheet_of_paths *sheet = data;
    FILE *stream = sheet->output.stream;
    /* Ctrl-C would leave half a row, so from here on it waits. */
    interrupt_defer();
    if (is_terminal(stream))
        bar_clear(&sheet->bar);
    if (!sheet->has_header)
        write_header(stream, samples);
    sheet->has_header = true;

    size_t outputs = spl_samples_output_count(samples), paths = spl_samples_paths(samples);
    const double **columns = g_new(const double *, outputs);
    char *row = g_malloc(outputs * sizeof(struct digits));
    for (size_t i = 0; i < outputs; i++)
        columns[i] = spl_samples_values(samples, i);
    for (size_t path = 0; path < paths; path++) {
        char *end = row;
        for (size_t i = 0; i < outputs; i++) {
            end = g_stpcpy(end, exact_digits(columns[i][path] + 0.0).text);
            *end++ = i + 1 < outputs ? ',' : '\n';
        }
        fwrite(row, 1, (size_t)(end - row), stream);
    }
    g_free(row);
    g_free(columns);
    return !ferror(stream) && !interrupt_is_pending();
}

static bool on_progress(void *bar, uint64_t paths_done, uint64_t paths)
{
    return bar_update(bar, paths_done ? (double)paths_done / (double)paths : 0);
}

enum exit_status samples_write(struct sample_request request)
{
    struct sheet_of_paths sheet = {.bar = bar_new()};
    enum exit_status status = output_open(&sheet.output, request.output_path);
    if (status != EXIT_DONE)
        return status;
    spl_status outcome = spl_job_set_progress(request.job, on_progress, &sheet.bar);
    if (outcome == SPL_OK)
        outcome = spl_job_stream_samples(request.job, request.times, request.time_count,
                                         request.paths, write_rows, &sheet);
    bar_clear(&sheet.bar);
    fflush(sheet.output.stream);
    /* Closing the stream reports its fault. */
    status = ferror(sheet.output.stream) ? EXIT_DONE : relay(request.context, outcome);
    if (status == EXIT_DONE)
        return output_close(&sheet.output);
    output_discard(&sheet.output);
    return status;
}
