#include "plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../common/interrupt.h"
#include "../common/output.h"
#include "../common/progress.h"
#include "histogram.h"
#include "paths.h"
#include "svg.h"
#include "terminal.h"

enum {
    PATHS_FOR_TRACES = 1000,
    STEPS_WITHOUT_GRID = 200,
    MOST_OUTPUTS = 20000,  /* the library's limit, with each time of a trace as one */
    MOST_VALUES = 1 << 26, /* half a gigabyte */
    LONGEST_NAME = 36,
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
static enum exit_status take_samples(struct plot *plot)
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
    return relay(plot->context, sample(plot, paths ? paths : usual < most ? usual : most));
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
                            .paths = spl_samples_paths(plot->samples)};
    for (size_t i = first; i < spl_samples_output_count(plot->samples); i++)
        if (trace->time_count < plot->time_count &&
            strcmp(spl_samples_output_name(plot->samples, i), name) == 0)
            trace->values[trace->time_count++] = spl_samples_values(plot->samples, i);
}

/* Returns false if the figure is full. */
static bool add_output(struct plot *plot, size_t output, double *scratch)
{
    struct figure *figure = &plot->figure;
    size_t paths = spl_samples_paths(plot->samples);
    struct trace trace = {0};
    if (is_of_trace(plot->samples, output))
        gather_trace(plot, output, &trace);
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
    for (size_t i = 0; i < spl_samples_output_count(samples); i++) {
        if (spl_samples_output_time(samples, i) > 0)
            continue;
        if (drawn == total++ && !interrupt_is_pending())
            drawn += add_output(plot, i, scratch);
    }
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

static bool has_suffix(const char *path, const char *suffix)
{
    size_t length = path ? strlen(path) : 0;
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

static enum exit_status check_request(const struct settings *settings, const char *path)
{
    static const char *const other_images[] = {".png", ".jpg", ".jpeg", ".gif", ".pdf", ".eps"};
    if (settings->format != FORMAT_TEXT)
        return complain(EXIT_USAGE, "`-o FILE.svg` writes SVG", "a picture has no %s form",
                        format_names[settings->format]);
    if (has_suffix(path, ".spl"))
        return complain(EXIT_USAGE, "name it FILE.svg or FILE.txt",
                        "%s is a program's name, not a picture's", path);
    for (size_t i = 0; i < sizeof other_images / sizeof *other_images; i++)
        if (has_suffix(path, other_images[i]))
            return complain(EXIT_USAGE, "write FILE.svg, and convert it with rsvg-convert",
                            "a picture is text or SVG, not %s", other_images[i]);
    return EXIT_DONE;
}

static enum exit_status draw(struct plot *plot, const char *path)
{
    bool is_svg = has_suffix(path, ".svg");
    struct screen screen = screen_of(path ? NULL : stdout);
    plot->medium = is_svg ? svg_medium : screen_medium(screen);
    enum exit_status status = take_samples(plot);
    if (status == EXIT_DONE)
        status = make_figure(plot);
    struct output output;
    if (status == EXIT_DONE)
        status = output_open(&output, path);
    if (status != EXIT_DONE)
        return status;
    if (is_svg)
        svg_write(output.stream, &plot->figure);
    else
        screen_write(output.stream, screen, &plot->figure);
    return output_close(&output);
}

uint64_t plot_paths(const struct settings *settings)
{
    const char *paths = settings_given(settings, "paths");
    return paths ? strtoull(paths, NULL, 10) : 0;
}

enum exit_status plot_job(spl_job *job, const struct settings *settings, uint64_t paths,
                          const char *path)
{
    enum exit_status status = check_request(settings, path);
    if (status != EXIT_DONE)
        return status;
    struct plot *plot = calloc(1, sizeof *plot);
    if (!plot)
        return relay(NULL, SPL_NO_MEMORY);
    plot->context = settings->context;
    plot->paths = paths;
    plot->job = job;
    plot->settings = settings;
    status = draw(plot, path);
    if (status == EXIT_INTERRUPTED)
        fputs("interrupted\n", stderr);
    spl_samples_free(plot->samples);
    free(plot);
    return status;
}
