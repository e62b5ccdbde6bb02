#include "histogram.h"

#include <math.h>

enum { MOST_ATOMS = 12, MOST_LATTICE_STEPS = 100000, TALLEST_RATIO = 4 };

/* Sorted values, and the number of paths that their shares are of. */
struct values {
    const double *items;
    size_t count, paths;
};

static double percent(struct values values, size_t count)
{
    return 100 * (double)count / (double)values.paths;
}

static size_t run_length(struct values values, size_t start)
{
    size_t end = start;
    while (end < values.count && values.items[end] == values.items[start])
        end++;
    return end - start;
}

static struct values between(struct values values, double low, double high)
{
    for (; values.count && values.items[0] < low; values.count--)
        values.items++;
    while (values.count && values.items[values.count - 1] > high)
        values.count--;
    return values;
}

static struct values without_infinities(struct chart *chart, struct values all)
{
    struct values finite = between(all, nextafter(-INFINITY, 0), nextafter(INFINITY, 0));
    size_t below = (size_t)(finite.items - all.items), above = all.count - finite.count - below;
    if (below && above)
        chart_note(chart, label_of("not drawn: %.3g%% at -inf and %.3g%% at inf",
                                   percent(all, below), percent(all, above)));
    else if (below || above)
        chart_note(chart, label_of("not drawn: %.3g%% at %s", percent(all, below + above),
                                   below ? "-inf" : "inf"));
    return finite;
}

/* A far tail would squeeze everything else into one bar. */
static struct values without_far_tails(struct chart *chart, struct values all)
{
    double low = quantile_of(all.items, all.count, 0.02),
           high = quantile_of(all.items, all.count, 0.98);
    if (are_all_but_equal(low, high))
        return all;
    double least = all.items[0], most = all.items[all.count - 1], spread = high - low;
    struct values near = between(all, least < low - spread ? low - spread / 4 : least,
                                 most > high + spread ? high + spread / 4 : most);
    size_t below = (size_t)(near.items - all.items), above = all.count - near.count - below;
    if (below)
        chart_note(chart, label_of("not drawn: the lowest %.2g%%, down to %s", percent(all, below),
                                   label_of_number(least, 4).text));
    if (above)
        chart_note(chart, label_of("not drawn: the highest %.2g%%, up to %s", percent(all, above),
                                   label_of_number(most, 4).text));
    return near;
}

static bool are_whole(struct values values)
{
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i] != floor(values.items[i]) || fabs(values.items[i]) > 1e12)
            return false;
    return true;
}

static bool are_few(struct values values)
{
    size_t atoms = 0;
    for (size_t i = 0; i < values.count && atoms <= MOST_ATOMS; i += run_length(values, i))
        atoms++;
    return atoms <= MOST_ATOMS;
}

/* A bar for each value. */
static void add_atoms(struct layer *bars, struct values values, size_t bins)
{
    double half_range = values.items[values.count - 1] / 2 - values.items[0] / 2;
    double gap = half_range > 0 ? half_range : 0;
    for (size_t i = 0; i < values.count; i += run_length(values, i)) {
        if (i)
            gap = fmin(gap, values.items[i] - values.items[i - 1]);
        bars->x[bars->count] = values.items[i];
        bars->y[bars->count++] = percent(values, run_length(values, i));
    }
    bars->bar_width = fmax(0.7 * gap, half_range / (double)bins);
}

/* The step of the lattice that the values lie on, as counts and grid times do; or 0. */
static double lattice_step(struct values values)
{
    double low = values.items[0], range = values.items[values.count - 1] - low, step = range;
    for (size_t i = 1; i < values.count; i++)
        if (!are_all_but_equal(values.items[i - 1], values.items[i]))
            step = fmin(step, values.items[i] - values.items[i - 1]);
    if (!(range / step < MOST_LATTICE_STEPS))
        return 0;
    for (size_t i = 0; i < values.count; i++)
        if (fabs(remainder((values.items[i] - low) / step, 1)) > 1e-6)
            return 0;
    return range / round(range / step);
}

static void add_bins(struct layer *bars, struct values values, size_t bins)
{
    double low = values.items[0], high = values.items[values.count - 1];
    double wanted = fmin((double)bins, ceil(sqrt((double)values.count)));
    double width = high / wanted - low / wanted;
    bars->count = (size_t)wanted;
    double step = lattice_step(values);
    if (step > 0) {
        /* Each bin must hold as many of its points as the next. */
        double points = round((high - low) / step) + 1, each = ceil(points / wanted);
        width = each * step;
        bars->count = (size_t)ceil(points / each);
        low -= step / 2;
    }
    bars->bar_width = width;
    for (size_t i = 0; i < bars->count; i++)
        bars->x[i] = 2 * (low / 2 + ((double)i + 0.5) * (width / 2));
    for (size_t i = 0; i < values.count; i++) {
        double bin = fmin((values.items[i] / 2 - low / 2) / (width / 2), (double)bars->count - 1);
        bars->y[(size_t)bin] += percent(values, 1);
    }
}

/* An option that mostly expires worthless has one bar that would flatten the others. */
static double height_to_show(struct chart *chart, const struct layer *bars, struct values values,
                             bool may_cut)
{
    double tallest = 0, second = 0;
    for (size_t i = 0; i < bars->count; i++) {
        second = fmax(second, fmin(tallest, bars->y[i]));
        tallest = fmax(tallest, bars->y[i]);
    }
    if (!may_cut || tallest < TALLEST_RATIO * second)
        return tallest;
    for (size_t i = 0; i < values.count; i += run_length(values, i)) {
        double share = percent(values, run_length(values, i));
        if (share > TALLEST_RATIO * second && second > 0) {
            chart_note(chart, label_of("%.3g%% are exactly %s; their bar is cut short", share,
                                       label_of_number(values.items[i] + 0.0, 10).text));
            return 1.5 * second;
        }
    }
    return tallest;
}

static double standard_error(struct values values, double mean)
{
    double scale = fmax(fabs(values.items[0]), fabs(values.items[values.count - 1])), squares = 0;
    for (size_t i = 0; i < values.count; i++) {
        double deviation = values.items[i] / scale - mean / scale;
        squares += deviation * deviation;
    }
    return scale * sqrt(squares / (double)values.count / ((double)values.count - 1));
}

static void mark_mean(struct chart *chart, struct values values)
{
    double mean = mean_of(values.items, values.count);
    if (!isfinite(mean)) {
        chart_note(chart, label_of("there is no finite mean"));
        return;
    }
    struct label legend = label_of("mean %s", label_of_number(mean + 0.0, 10).text);
    if (values.items[0] != values.items[values.count - 1]) {
        double error = standard_error(values, mean);
        double digits = floor(log10(fmax(fabs(mean), error))) - floor(log10(error)) + 2;
        legend = label_of("mean %s, standard error %s",
                          label_of_number(mean, (int)fmin(fmax(digits, 3), 15)).text,
                          label_of_number(error, 2).text);
    }
    if (mean < chart->x.low || mean > chart->x.high) {
        chart_note(chart, label_of("beyond the axis: %s", legend.text));
        return;
    }
    struct layer *mark = chart_add(chart, LAYER_MARK, legend);
    mark->x[mark->count++] = mean;
}

static void span_shares(struct axis *axis, double tallest, size_t ticks)
{
    axis_span(axis, 0, fmin(1.05 * tallest, 100), ticks, 0);
    for (size_t i = 0; i < axis->tick_count; i++)
        axis->ticks[i].label = label_of("%s%%", axis->ticks[i].label.text);
}

static void span_bools(struct axis *axis)
{
    axis->low = -0.6;
    axis->high = 1.6;
    axis->ticks[0] = (struct tick){0, label_of("False")};
    axis->ticks[1] = (struct tick){1, label_of("True")};
    axis->tick_count = 2;
}

/* Returns the share at the top of the chart. */
static double add_bars(struct chart *chart, const struct medium *medium, struct values values)
{
    if (!are_few(values))
        values = without_far_tails(chart, values);
    struct layer *bars = chart_add(chart, LAYER_BARS, label_of("share of paths"));
    double low = values.items[0], high = values.items[values.count - 1];
    if (are_all_but_equal(low, high)) {
        axis_span(&chart->x, low, high, medium->x_ticks, 0);
        bars->x[0] = low;
        bars->y[0] = percent(values, values.count);
        bars->count = 1;
        bars->bar_width = chart->x.high / 10 - chart->x.low / 10;
        return bars->y[0];
    }
    bool has_atoms = are_few(values);
    if (has_atoms)
        add_atoms(bars, values, medium->bins);
    else
        add_bins(bars, values, medium->bins);
    double margin = bars->bar_width * (has_atoms ? 0.8 : 0.5);
    axis_span(&chart->x, bars->x[0] - margin, bars->x[bars->count - 1] + margin, medium->x_ticks,
              are_whole(values) ? 1 : 0);
    return height_to_show(chart, bars, values, !has_atoms);
}

void chart_histogram(struct chart *chart, const struct medium *medium, const double *sorted,
                     size_t count, bool is_bool)
{
    struct values all = {sorted, count, count}, finite = without_infinities(chart, all);
    if (!finite.count)
        axis_span(&chart->x, 0, 1, medium->x_ticks, 0);
    span_shares(&chart->y, finite.count ? add_bars(chart, medium, finite) : 100, medium->y_ticks);
    if (is_bool) {
        span_bools(&chart->x);
        chart->layers[0].bar_width = 0.5;
    }
    chart->x.title = chart->title;
    mark_mean(chart, all);
}
