/* The chart of one output's distribution. */
#ifndef SPL_CLI_PLOT_HISTOGRAM_H
#define SPL_CLI_PLOT_HISTOGRAM_H

#include "chart.h"

/* The values may be infinite, but not NaN. */
void chart_histogram(struct chart *chart, const struct medium *medium, const double *sorted,
                     size_t count, bool is_bool);

#endif
