/* What a picture shows, in the units of the data. The terminal and SVG draw the same charts. */
#ifndef SPL_CLI_PLOT_CHART_H
#define SPL_CLI_PLOT_CHART_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_CHARTS = 12,
    MOST_LAYERS = 12,
    MOST_POINTS = 512,
    MOST_TICKS = 16,
    MOST_NOTES = 4,
    LINE_COLOURS = 6,
};

/* Text that is too long for one is cut between characters. */
struct label {
    char text[160];
};

struct tick {
    double value;
    struct label label;
};

struct axis {
    double low, high;
    struct tick ticks[MOST_TICKS];
    size_t tick_count;
    struct label title;
};

/* Later layers are drawn over earlier ones. */
enum layer_kind {
    LAYER_BAND, /* from y to top at each x */
    LAYER_BARS, /* of height y, centred on each x */
    LAYER_PATH, /* a faint line; it and the next two break where y is infinite or NaN */
    LAYER_LINE, /* in a colour of its own */
    LAYER_MEAN,
    LAYER_MARK, /* upright at x[0] */
};

struct layer {
    enum layer_kind kind;
    struct label legend; /* empty if another layer speaks for it */
    size_t count, colour;
    double x[MOST_POINTS], y[MOST_POINTS], top[MOST_POINTS];
    double bar_width;
};

struct chart {
    struct label title;
    struct axis x, y;
    struct layer layers[MOST_LAYERS];
    struct label notes[MOST_NOTES];
    size_t layer_count, note_count;
};

struct figure {
    struct chart charts[MOST_CHARTS];
    size_t chart_count;
    struct label title, caption;
};

/* How much detail a medium can show. */
struct medium {
    size_t sample_paths, bins, x_ticks, y_ticks;
    bool has_colour;
};

__attribute__((format(printf, 1, 2))) struct label label_of(const char *format, ...);
/* The text, ending in an ellipsis if it has more than `most` characters. */
struct label label_cut(const char *text, size_t most);
/* To that many significant digits, such as "1,500,000" or "0.025". */
struct label label_of_number(double value, int digits);
/* Such as "12,000 paths". */
struct label label_of_paths(size_t paths);

struct layer *chart_add(struct chart *chart, enum layer_kind kind, struct label legend);
void chart_note(struct chart *chart, struct label note);

/* Spans two finite values, widened if they are all but equal, with at most `ticks` round ticks
 * that lie at least `least_step` apart. */
void axis_span(struct axis *axis, double low, double high, size_t ticks, double least_step);
/* From 0 at the low end to 1 at the high end. Values beyond an end are put at that end. */
double axis_place(const struct axis *axis, double value);

bool are_all_but_equal(double low, double high);

void sort_values(double *values, size_t count);
/* The least value with at least that share of the values at or below it. */
double quantile_of(const double *sorted, size_t count, double share);
/* The same of unsorted values, which it reorders. */
double select_quantile(double *values, size_t count, double share);
double mean_of(const double *values, size_t count);

#endif
