#include "paths.h"

#include <math.h>
#include <string.h>

#define BAND_TAIL 0.05
#define LEAST_SHARE_OF_AXIS 0.04

/* With fewer paths, the band would just run from the lowest to the highest. */
enum { FEWEST_PATHS_FOR_BAND = 21 };

struct range {
    double low, high;
    bool has_gaps;
};

static const struct range empty_range = {INFINITY, -INFINITY, false};

static struct range widened(struct range range, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            range.low = fmin(range.low, values[i]);
            range.high = fmax(range.high, values[i]);
        } else {
            range.has_gaps = true;
        }
    }
    return range;
}

static struct range range_of_chart(const struct chart *chart)
{
    struct range range = empty_range;
    for (const struct layer *layer = chart->layers; layer < chart->layers + chart->layer_count;
         layer++) {
        range = widened(range, layer->y, layer->count);
        if (layer->kind == LAYER_BAND)
            range = widened(range, layer->top, layer->count);
    }
    return range;
}

static void span_axes(struct chart *chart, const struct medium *medium, double least_step)
{
    struct range range = range_of_chart(chart);
    const struct layer *last = &chart->layers[chart->layer_count - 1];
    chart->note_count = 0;
    if (range.has_gaps)
        chart_note(chart, label_of("lines break where they are infinite"));
    if (range.low > range.high)
        range = (struct range){.high = 1};
    double margin = range.high / 50 - range.low / 50;
    axis_span(&chart->y, range.low - margin, range.high + margin, medium->y_ticks, 0);
    axis_span(&chart->x, last->x[0], last->x[last->count - 1], medium->x_ticks, least_step);
}

static void span_trace(struct chart *chart, const struct medium *medium, const struct trace *trace)
{
    chart->x.title = label_of("%s", trace->axis);
    span_axes(chart, medium, strcmp(trace->axis, "index") == 0);
}

static struct layer *add_layer(struct chart *chart, enum layer_kind kind, struct label legend,
                               const struct trace *trace, size_t path)
{
    struct layer *layer = chart_add(chart, kind, legend);
    layer->count = trace->time_count;
    for (size_t i = 0; i < layer->count; i++) {
        layer->x[i] = trace->times[i];
        layer->y[i] = trace->values[i][path];
    }
    return layer;
}

static void add_band(struct chart *chart, const struct trace *trace, double *scratch)
{
    struct layer *band =
        add_layer(chart, LAYER_BAND,
                  label_of("%g%% to %g%%", 100 * BAND_TAIL, 100 * (1 - BAND_TAIL)), trace, 0);
    for (size_t i = 0; i < band->count; i++) {
        memcpy(scratch, trace->values[i], trace->paths * sizeof *scratch);
        band->y[i] = select_quantile(scratch, trace->paths, BAND_TAIL);
        band->top[i] = select_quantile(scratch, trace->paths, 1 - BAND_TAIL);
    }
}

void chart_paths(struct chart *chart, const struct medium *medium, const struct trace *trace,
                 double *scratch)
{
    chart->title = trace->name;
    if (trace->paths >= FEWEST_PATHS_FOR_BAND)
        add_band(chart, trace, scratch);
    size_t shown = trace->paths < medium->sample_paths ? trace->paths : medium->sample_paths;
    for (size_t path = 0; path < shown; path++)
        add_layer(chart, LAYER_PATH, path ? (struct label){0} : label_of_paths(shown), trace, path);
    struct layer *mean = add_layer(chart, LAYER_MEAN, label_of("mean"), trace, 0);
    for (size_t i = 0; i < mean->count; i++)
        mean->y[i] = mean_of(trace->values[i], trace->paths);
    span_trace(chart, medium, trace);
}

/* A level, such as a strike, needs no room of its own. */
static bool is_legible(struct range own, struct range all)
{
    return own.low >= own.high || own.high - own.low >= LEAST_SHARE_OF_AXIS * (all.high - all.low);
}

bool chart_can_take_line(const struct chart *chart, const struct trace *trace)
{
    if (chart->layer_count >= LINE_COLOURS || chart->layers[0].kind != LAYER_LINE ||
        strcmp(chart->x.title.text, trace->axis) != 0 ||
        chart->layers[0].count != trace->time_count)
        return false;
    struct range own = empty_range, all = range_of_chart(chart);
    for (size_t i = 0; i < trace->time_count; i++) {
        own = widened(own, trace->values[i], 1);
        all = widened(all, trace->values[i], 1);
    }
    for (size_t i = 0; i < chart->layer_count; i++)
        if (!is_legible(widened(empty_range, chart->layers[i].y, chart->layers[i].count), all))
            return false;
    return is_legible(own, all);
}

void chart_line(struct chart *chart, const struct medium *medium, const struct trace *trace)
{
    size_t earlier = chart->layer_count;
    chart->title = earlier ? label_of("%s, %s", chart->title.text, trace->name.text) : trace->name;
    add_layer(chart, LAYER_LINE, trace->name, trace, 0)->colour = earlier;
    span_trace(chart, medium, trace);
}

void chart_estimates(struct chart *chart, const struct medium *medium, const double *xs,
                     const struct interval *intervals, size_t count, bool has_band)
{
    struct layer *band = has_band ? chart_add(chart, LAYER_BAND, label_of("95%% interval")) : NULL;
    struct layer *line =
        chart_add(chart, LAYER_LINE, has_band ? label_of("estimate") : (struct label){0});
    for (size_t i = 0; i < count; i++) {
        line->x[line->count] = xs[i];
        line->y[line->count++] = intervals[i].value;
        if (!band)
            continue;
        band->x[band->count] = xs[i];
        band->y[band->count] = intervals[i].low;
        band->top[band->count++] = intervals[i].high;
    }
    span_axes(chart, medium, 0);
}
