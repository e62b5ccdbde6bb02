#include "plot.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../common/interrupt.h"
#include "../common/progress.h"
#include "../report/samples.h"
#include "figure.h"
#include "histogram.h"
#include "paths.h"

enum {
    PATHS_FOR_TRACES = 1000,
    STEPS_WITHOUT_GRID = 200,
    MOST_OUTPUTS = 20000,  /* the library's limit, with each time of a trace as one */
    MOST_VALUES = 1 << 26, /* half a gigabyte */
    SHORTEST_CURVE = 4,    /* a shorter vector is better seen as histograms */
};

struct plot {
    spl_context *context;
    spl_job *job;
    const struct settings *settings;
    uint64_t paths;
    double dt;
    struct medium medium;
    double times[MOST_POINTS];
    size_t time_count;
    spl_samples *samples;
    struct figure figure;
};

/* A time that is read joins the grid, and would change what a scan sees. So these are points that
 * the grid has anyway. */
static void choose_times(struct plot *plot, size_t most)
{
    double until = settings_until(plot->settings);
    double dt = plot->dt;
    if (isinf(dt))
        dt = until / STEPS_WITHOUT_GRID;
    double stride = fmax(ceil(until / dt / (double)(most - 1)), 1);
    size_t count = 1;
    for (; count < most - 1 && (double)count * stride * dt < until * (1 - 1e-9); count++)
        plot->times[count] = (double)count * stride * dt;
    plot->times[count] = until;
    plot->time_count = count + 1;
}

static bool on_progress(void *bar, uint64_t paths_done, uint64_t paths)
{
    return bar_update(bar, paths_done ? (double)paths_done / (double)paths : 0);
}

static spl_status sample(struct plot *plot, size_t paths)
{
    spl_samples_free(plot->samples);
    plot->samples = NULL;
    struct bar bar = bar_new();
    spl_status status = spl_job_set_progress(plot->job, on_progress, &bar);
    if (status == SPL_OK)
        status = spl_job_sample(plot->job, plot->times, plot->time_count, paths, &plot->samples);
    bar_clear(&bar);
    return status;
}

static bool is_of_trace(const spl_samples *samples, size_t output)
{
    return !isnan(spl_samples_output_time(samples, output));
}

/* One path at one time shows what the outputs are, and so how many times and paths suit them. */
static enum exit_status choose_sizes(struct plot *plot)
{
    uint64_t paths = plot->paths;
    plot->times[plot->time_count++] = settings_until(plot->settings);
    spl_status status =
        spl_evaluate_real(plot->context, "dt", settings_text(plot->settings, "dt"), &plot->dt);
    if (status == SPL_OK)
        status = sample(plot, 1);
    if (status == SPL_NO_VALUE) /* so that the error says how common it is */
        status = sample(plot, paths && paths < PATHS_FOR_TRACES ? paths : PATHS_FOR_TRACES);
    if (status != SPL_OK)
        return relay(plot->context, status);

    size_t outputs = spl_samples_output_count(plot->samples), traces = 0;
    for (size_t i = 0; i < outputs; i++)
        traces += is_of_trace(plot->samples, i);
    size_t room = traces ? (MOST_OUTPUTS - outputs) / traces + 1 : 2;
    plot->times[0] = 0;
    choose_times(plot, room < 2 ? 2 : room < MOST_POINTS ? room : MOST_POINTS);
    size_t values = outputs + traces * (plot->time_count - 1);
    size_t most = MOST_VALUES / (values ? values : 1);
    size_t usual = traces ? PATHS_FOR_TRACES : PATHS_FOR_HISTOGRAMS;
    if (!spl_samples_are_random(plot->samples))
        paths = 1;
    if (paths > most)
        return complain(EXIT_USAGE, "a picture keeps every value in memory, and needs few paths",
                        "this picture can take at most %s", label_of_paths(most).text);
    plot->paths = paths ? paths : usual < most ? usual : most;
    return EXIT_DONE;
}

static struct label name_of(const struct plot *plot, size_t output)
{
    return label_cut(spl_samples_output_name(plot->samples, output), LONGEST_NAME);
}

/* The values of a trace of vectors or records lie interleaved. */
static void gather_trace(const struct plot *plot, size_t first, struct trace *trace)
{
    const char *name = spl_samples_output_name(plot->samples, first);
    *trace = (struct trace){name_of(plot, first), plot->times,
                            .paths = spl_samples_paths(plot->samples), .axis = "time"};
    for (size_t i = first; i < spl_samples_output_count(plot->samples); i++)
        if (trace->time_count < plot->time_count &&
            strcmp(spl_samples_output_name(plot->samples, i), name) == 0)
            trace->values[trace->time_count++] = spl_samples_values(plot->samples, i);
}

/* The vectors that are drawn as curves, each with the array of its outputs. */
static GHashTable *find_curves(const spl_samples *samples)
{
    GHashTable *curves =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < spl_samples_output_count(samples); i++) {
        const char *vector = spl_samples_output_vector(samples, i);
        if (!vector || is_of_trace(samples, i))
            continue;
        if (!g_hash_table_contains(curves, vector))
            g_hash_table_insert(curves, (char *)vector, g_array_new(FALSE, FALSE, sizeof i));
        g_array_append_val(g_hash_table_lookup(curves, vector), i);
    }
    return curves;
}

/* NULL unless the output is a point of a curve. */
static const GArray *curve_of(GHashTable *curves, const spl_samples *samples, size_t output)
{
    const char *vector = spl_samples_output_vector(samples, output);
    const GArray *curve = vector ? g_hash_table_lookup(curves, vector) : NULL;
    return curve && curve->len >= SHORTEST_CURVE ? curve : NULL;
}

/* A long vector is thinned evenly. `places` has room for MOST_POINTS. */
static void gather_curve(const struct plot *plot, const GArray *curve, double *places,
                         struct trace *trace)
{
    const size_t *outputs = (const void *)curve->data;
    *trace = (struct trace){
        label_cut(spl_samples_output_vector(plot->samples, *outputs), LONGEST_NAME), places,
        .time_count = MIN(curve->len, MOST_POINTS), spl_samples_paths(plot->samples), "index"};
    for (size_t i = 0; i < trace->time_count; i++) {
        size_t index = i * (curve->len - 1) / (trace->time_count - 1);
        places[i] = (double)index;
        trace->values[i] = spl_samples_values(plot->samples, outputs[index]);
    }
}

/* Returns false if the figure is full. */
static bool add_output(struct plot *plot, size_t output, const GArray *curve, double *scratch)
{
    struct figure *figure = &plot->figure;
    size_t paths = spl_samples_paths(plot->samples);
    struct trace trace = {0};
    double places[MOST_POINTS];
    if (is_of_trace(plot->samples, output))
        gather_trace(plot, output, &trace);
    else if (curve)
        gather_curve(plot, curve, places, &trace);
    bool is_line = trace.time_count && paths == 1;
    for (size_t i = 0; is_line && plot->medium.has_colour && i < figure->chart_count; i++) {
        if (chart_can_take_line(&figure->charts[i], &trace)) {
            chart_line(&figure->charts[i], &plot->medium, &trace);
            return true;
        }
    }
    if (figure->chart_count == MOST_CHARTS)
        return false;
    struct chart *chart = &figure->charts[figure->chart_count++];
    if (is_line) {
        chart_line(chart, &plot->medium, &trace);
    } else if (trace.time_count) {
        chart_paths(chart, &plot->medium, &trace, scratch);
    } else {
        memcpy(scratch, spl_samples_values(plot->samples, output), paths * sizeof *scratch);
        sort_values(scratch, paths);
        chart->title = name_of(plot, output);
        chart_histogram(chart, &plot->medium, scratch, paths,
                        spl_job_output_type(plot->job, output) == SPL_TYPE_BOOL);
    }
    return true;
}

static enum exit_status make_figure(struct plot *plot)
{
    const spl_samples *samples = plot->samples;
    double *scratch = malloc(spl_samples_paths(samples) * sizeof *scratch);
    if (!scratch)
        return relay(NULL, SPL_NO_MEMORY);
    size_t total = 0, drawn = 0;
    GHashTable *curves = find_curves(samples);
    for (size_t i = 0; i < spl_samples_output_count(samples); i++) {
        const GArray *curve = curve_of(curves, samples, i);
        if (spl_samples_output_time(samples, i) > 0 ||
            (curve && g_array_index(curve, size_t, 0) != i))
            continue;
        if (drawn == total++ && !interrupt_is_pending())
            drawn += add_output(plot, i, curve, scratch);
    }
    g_hash_table_unref(curves);
    free(scratch);
    if (interrupt_is_pending())
        return EXIT_INTERRUPTED;

    const struct settings *settings = plot->settings;
    struct label *caption = &plot->figure.caption;
    plot->figure.title = label_cut(spl_job_entry(plot->job), LONGEST_NAME);
    *caption = spl_samples_are_random(samples)
                   ? label_of("%s, seed %s", label_of_paths(spl_samples_paths(samples)).text,
                              settings_text(settings, "seed"))
                   : label_of("not random");
    if (drawn < total)
        *caption = label_of("%s; the first %zu of %zu outputs", caption->text, drawn, total);
    return EXIT_DONE;
}

static enum exit_status draw(struct plot *plot, const struct destination *destination)
{
    plot->medium = destination->medium;
    enum exit_status status = choose_sizes(plot);
    if (status == EXIT_DONE && destination->form == AS_CSV)
        return samples_write((struct sample_request){plot->context, plot->job, plot->times,
                                                     plot->time_count, plot->paths,
                                                     destination->path});
    if (status == EXIT_DONE)
        status = relay(plot->context, sample(plot, plot->paths));
    if (status == EXIT_DONE)
        status = make_figure(plot);
    return status == EXIT_DONE ? figure_write(destination, &plot->figure) : status;
}

uint64_t plot_paths(const struct settings *settings)
{
    const char *paths = settings_given(settings, "paths");
    return paths ? strtoull(paths, NULL, 10) : 0;
}

enum exit_status plot_job(spl_job *job, const struct settings *settings, uint64_t paths,
                          const char *path)
{
    struct destination destination;
    enum exit_status status = destination_choose(settings, path, &destination);
    if (status != EXIT_DONE)
        return status;
    struct plot *plot = calloc(1, sizeof *plot);
    if (!plot)
        return relay(NULL, SPL_NO_MEMORY);
    plot->context = settings->context;
    plot->paths = paths;
    plot->job = job;
    plot->settings = settings;
    status = draw(plot, &destination);
    if (status == EXIT_INTERRUPTED)
        fputs("interrupted\n", stderr);
    spl_samples_free(plot->samples);
    free(plot);
    return status;
}
