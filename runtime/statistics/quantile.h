/* Quantiles and tail means, with their 95% intervals. */
#ifndef SPL_STATISTICS_QUANTILE_H
#define SPL_STATISTICS_QUANTILE_H

#include "splrt.h"
#include "statistics/sketch.h"
#include "statistics/widening.h"

enum { QUANTILE_FIGURES = SPL_QUANTILE_TAIL_HIGH + 1 };

struct quantile {
    double figures[QUANTILE_FIGURES]; /* by spl_quantile_figure */
};

/* The sketch is sorted, and holds `paths` values, at least one. The intervals take them to be worth
 * `units` independent ones. `shortfalls` are those of their mean, by side. */
struct quantile sketch_quantile(const struct sketch *sketch, double level, uint64_t paths,
                                uint64_t units, const struct shortfall *shortfalls);

#endif
