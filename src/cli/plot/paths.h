/* The charts of lines: traces, vectors, and estimates against a parameter. */
#ifndef SPL_CLI_PLOT_PATHS_H
#define SPL_CLI_PLOT_PATHS_H

#include "chart.h"

struct trace {
    struct label name;
    const double *times;
    const double *values[MOST_POINTS]; /* at each time, one for each path */
    size_t time_count, paths;
    const char *axis; /* "time", or for a vector "index" */
};

/* Some of the paths, with the mean and a band of them all. `scratch` has room for each path. */
void chart_paths(struct chart *chart, const struct medium *medium, const struct trace *trace,
                 double *scratch);

/* Whether the trace's first path and the chart's lines would all stay legible on one axis. */
bool chart_can_take_line(const struct chart *chart, const struct trace *trace);

/* Adds the first path to a chart that is empty, or can take it. */
void chart_line(struct chart *chart, const struct medium *medium, const struct trace *trace);

struct interval {
    double value, low, high;
};

/* A line through the values, at rising `xs`, and perhaps the band of their intervals. */
void chart_estimates(struct chart *chart, const struct medium *medium, const double *xs,
                     const struct interval *intervals, size_t count, bool has_band);

#endif
