/* The values are the rows of one batch. So they share their random numbers, and a curve is smooth
 * even where its band is wide. */
#include "sweep.h"

#include <math.h>
#include <string.h>

#include "../common/output.h"
#include "../common/progress.h"
#include "../report/report.h"
#include "../table/vector.h"
#include "figure.h"
#include "paths.h"

enum { POINTS_OF_RANGE = 41, PATHS_FOR_SWEEPS = 100000 };

static enum exit_status read_range(spl_context *context, const char *from, const char *dots,
                                   struct sweep *sweep)
{
    char *first = g_strndup(from, (size_t)(dots - from));
    double low = 0, high = 0;
    spl_status status = spl_evaluate_real(context, sweep->name, first, &low);
    g_free(first);
    if (status == SPL_OK)
        status = spl_evaluate_real(context, sweep->name, dots + 2, &high);
    if (status != SPL_OK)
        return relay(context, status);
    double *values = g_new(double, POINTS_OF_RANGE);
    for (int i = 0; i < POINTS_OF_RANGE - 1; i++)
        values[i] = low + (high - low) * i / (POINTS_OF_RANGE - 1);
    values[POINTS_OF_RANGE - 1] = high;
    sweep->values = (struct numbers){values, 1, .width = POINTS_OF_RANGE};
    return EXIT_DONE;
}

enum exit_status sweep_read(spl_context *context, const char *text, struct table_options *options,
                            struct sweep *sweep)
{
    static const char example[] = "write it as in `s=80..120` or `s=[90,100,110]`";
    const char *equals = strchr(text, '=');
    *sweep = (struct sweep){0};
    if (!equals || equals == text)
        return complain(EXIT_USAGE, example, "`%s` names no parameter to draw against", text);
    sweep->name = g_strndup(text, (size_t)(equals - text));
    const char *dots = equals[1] == '@' ? NULL : strstr(equals, "..");
    enum exit_status status =
        dots ? read_range(context, equals + 1, dots, sweep)
             : vector_read(context, "against", equals + 1, options, &sweep->values);
    if (status != EXIT_DONE)
        return status;
    const double *values = sweep->values.values;
    size_t count = sweep->values.rows * sweep->values.width;
    bool is_fit = count >= 2 && count <= MOST_POINTS && isfinite(values[count - 1] - values[0]);
    for (size_t i = 1; is_fit && i < count; i++)
        is_fit = values[i] > values[i - 1];
    return is_fit ? EXIT_DONE
                  : complain(EXIT_USAGE, example, "`%s` needs from 2 to %d finite values that rise",
                             sweep->name, MOST_POINTS);
}

void sweep_free(struct sweep *sweep)
{
    g_free(sweep->name);
    g_free(sweep->values.values);
}

static bool on_progress(void *bar, uint64_t paths_done, uint64_t paths)
{
    return bar_update(bar, paths_done ? (double)paths_done / (double)paths : 0);
}

static spl_status run(spl_job *job, const char *parameter, const struct sweep *sweep,
                      const struct settings *settings, spl_batch **batch)
{
    struct bar bar = bar_new();
    spl_status status = spl_job_set_column(job, parameter, sweep->values.values,
                                           sweep->values.rows * sweep->values.width);
    if (status == SPL_OK && !settings_given(settings, "paths") && !settings_want_mesh(settings))
        status = spl_job_set_paths(job, PATHS_FOR_SWEEPS);
    if (status == SPL_OK)
        status = spl_job_set_progress(job, on_progress, &bar);
    if (status == SPL_OK)
        status = spl_job_run_batch(job, batch);
    bar_clear(&bar);
    return status;
}

static bool have_same_outputs(const spl_result *a, const spl_result *b)
{
    bool do_they = spl_result_output_count(a) == spl_result_output_count(b) &&
                   spl_result_greek_count(a) == spl_result_greek_count(b);
    for (size_t i = 0; do_they && i < spl_result_output_count(a); i++)
        do_they = strcmp(spl_result_output_name(a, i), spl_result_output_name(b, i)) == 0;
    return do_they;
}

/* Prints the first row's error, or else the first remark of each kind. */
static enum exit_status check_rows(const spl_batch *batch, const struct sweep *sweep)
{
    struct codes_seen seen = {0};
    for (size_t row = 0; row < spl_batch_rows(batch); row++) {
        const spl_diagnostic *error = spl_batch_error(batch, row), *remark = NULL;
        struct digits value = exact_digits(sweep->values.values[row]);
        for (size_t i = 0; (remark = error ? error : spl_batch_remark(batch, row, i)); i++) {
            struct message message = message_of(remark);
            char *text = g_strdup_printf("at %s=%s, %s", sweep->name, value.text, message.text);
            message.text = text;
            if (error || is_new_code(&seen, spl_diagnostic_code(remark)))
                print_message(message);
            g_free(text);
            if (error)
                return EXIT_PROGRAM;
        }
        if (!have_same_outputs(spl_batch_result(batch, 0), spl_batch_result(batch, row)))
            return complain(EXIT_PROGRAM, NULL, "at %s=%s the entry has other outputs than before",
                            sweep->name, value.text);
    }
    return EXIT_DONE;
}

/* An output's mean, or one of its Greeks. */
struct quantity {
    size_t output, greek;
};

static size_t count_quantities(const spl_result *result)
{
    return spl_result_output_count(result) * (1 + spl_result_greek_count(result));
}

static struct quantity quantity_at(const spl_result *result, size_t index)
{
    size_t each = 1 + spl_result_greek_count(result);
    return (struct quantity){index / each, index % each ? index % each - 1 : SPL_NONE};
}

static char *name_of(const spl_result *result, struct quantity quantity)
{
    const char *greek = spl_result_greek_name(result, quantity.greek);
    return g_strconcat(spl_result_output_name(result, quantity.output), greek ? "/" : NULL, greek,
                       NULL);
}

static struct interval interval_of(const spl_result *result, struct quantity quantity)
{
    size_t output = quantity.output, greek = quantity.greek;
    if (greek == SPL_NONE)
        return (struct interval){spl_result_mean(result, output),
                                 spl_result_interval_low(result, output),
                                 spl_result_interval_high(result, output)};
    return (struct interval){spl_result_greek(result, output, greek, SPL_GREEK_MEAN),
                             spl_result_greek(result, output, greek, SPL_GREEK_LOW),
                             spl_result_greek(result, output, greek, SPL_GREEK_HIGH)};
}

static bool is_on_mesh(const spl_result *result)
{
    return !isnan(spl_result_mesh_error(result, 0));
}

static bool is_sampled(const spl_result *result)
{
    return spl_result_is_random(result) && !is_on_mesh(result);
}

static void write_cell(FILE *stream, double value)
{
    fprintf(stream, ",%s", isnan(value) ? "" : exact_digits(value).text);
}

static enum exit_status write_numbers(const spl_batch *batch, const struct sweep *sweep,
                                      const char *path)
{
    struct output output;
    enum exit_status status = output_open(&output, path);
    if (status != EXIT_DONE)
        return status;
    const spl_result *first = spl_batch_result(batch, 0);
    fputs(sweep->name, output.stream);
    for (size_t i = 0; i < count_quantities(first); i++) {
        char *name = name_of(first, quantity_at(first, i));
        fprintf(output.stream, ",%s", name);
        if (is_sampled(first))
            fprintf(output.stream, ",%s_low,%s_high", name, name);
        g_free(name);
    }
    for (size_t row = 0; row < spl_batch_rows(batch); row++) {
        fprintf(output.stream, "\n%s", exact_digits(sweep->values.values[row]).text);
        for (size_t i = 0; i < count_quantities(first); i++) {
            struct interval own = interval_of(spl_batch_result(batch, row), quantity_at(first, i));
            write_cell(output.stream, own.value);
            if (is_sampled(first)) {
                write_cell(output.stream, own.low);
                write_cell(output.stream, own.high);
            }
        }
    }
    fputc('\n', output.stream);
    return output_close(&output);
}

static enum exit_status draw(const spl_job *job, const spl_batch *batch, const struct sweep *sweep,
                             const struct destination *destination)
{
    const spl_result *first = spl_batch_result(batch, 0);
    size_t total = count_quantities(first), rows = spl_batch_rows(batch);
    struct figure *figure = g_new0(struct figure, 1);
    for (size_t i = 0; i < total && i < MOST_CHARTS; i++) {
        struct interval intervals[MOST_POINTS];
        for (size_t row = 0; row < rows; row++)
            intervals[row] = interval_of(spl_batch_result(batch, row), quantity_at(first, i));
        struct chart *chart = &figure->charts[figure->chart_count++];
        char *name = name_of(first, quantity_at(first, i));
        chart->title = label_cut(name, LONGEST_NAME);
        chart->x.title = label_cut(sweep->name, LONGEST_AXIS_TITLE);
        g_free(name);
        chart_estimates(chart, &destination->medium, sweep->values.values, intervals, rows,
                        is_sampled(first));
    }
    figure->title = label_cut(spl_job_entry(job), LONGEST_NAME);
    figure->caption =
        is_sampled(first)
            ? label_of("%zu values, %s each, seed %" G_GUINT64_FORMAT, rows,
                       label_of_paths(spl_result_paths(first)).text, spl_result_seed(first))
            : label_of("%zu values, %s", rows,
                       is_on_mesh(first) ? "by finite differences" : "not random");
    if (total > MOST_CHARTS)
        figure->caption =
            label_of("%s; the first %d of %zu curves", figure->caption.text, MOST_CHARTS, total);
    enum exit_status status = figure_write(destination, figure);
    g_free(figure);
    return status;
}

enum exit_status plot_sweep(spl_job *job, const char *parameter, const struct sweep *sweep,
                            const struct settings *settings, const char *path)
{
    if (g_strcmp0(settings_given(settings, "method"), "both") == 0)
        return complain(EXIT_USAGE, "a batch with the method `both` gives them side by side",
                        "a curve has one method");
    struct destination destination;
    spl_batch *batch = NULL;
    enum exit_status status = destination_choose(settings, path, &destination);
    if (status == EXIT_DONE)
        status = relay_news(settings->context, run(job, parameter, sweep, settings, &batch),
                            &(struct codes_seen){0});
    if (status == EXIT_DONE)
        status = check_rows(batch, sweep);
    if (status == EXIT_DONE)
        status = destination.form == AS_CSV ? write_numbers(batch, sweep, path)
                                            : draw(job, batch, sweep, &destination);
    if (status == EXIT_INTERRUPTED)
        fputs("interrupted\n", stderr);
    spl_batch_free(batch);
    return status;
}
