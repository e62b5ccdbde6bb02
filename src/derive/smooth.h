/* Makes a lowered graph continuous, so that derivatives along its paths see its jumps. */
#ifndef SPL_DERIVE_SMOOTH_H
#define SPL_DERIVE_SMOOTH_H

#include "ir/ir.h"

/* By node: the comparisons and roundings that could be smoothed. The others compare discrete
 * values, or decide how many numbers are drawn. */
const bool *smooth_find_candidates(struct work *work, const struct ir_graph *graph);

/* Smooths those that have gauges. The graph gains the parameter with that index: a table of the
 * half width of the band at each of their `places`. Two more elements follow. The first is the tilt
 * of the bands, which is ignored unless `may_tilt`. The second is 1 if a NaN within a band is to
 * show, and 0 if such a path is to go unsmoothed. */
struct ir_graph *smooth_graph(const struct ir_graph *graph, size_t parameter, size_t places,
                              bool may_tilt);

/* The power of the widths by which the bias of that graph's derivatives grows. It is 2, or 1 if the
 * graph takes a function of a value whose uneven steps may overlap. */
unsigned smooth_bias_order(const struct ir_graph *graph);

#endif
