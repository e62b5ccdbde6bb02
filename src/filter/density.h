/* A filter's log density, as the host computes it from the numbers of a particle's value. */
#ifndef SPL_FILTER_DENSITY_H
#define SPL_FILTER_DENSITY_H

#include "filter/filter.h"

/* The log density alone, of the particle in that parameter. */
const struct ir_graph *density_of(struct work *work, const struct filter *filter, size_t parameter);

/* Whether it has a grid or draws, so that the host cannot compute it alone. */
bool needs_simulation(const struct ir_graph *graph);

/* What the log density makes of several numbers of the state before it meets the observation, such
 * as the ratio of two prices. They are some nodes of the step's path, outside any loop. */
ir_node_list density_sights(const struct filtering *filtering);

const struct ruling *ruling_new(const struct filtering *filtering);

/* Whether the log density is sure to be `-inf`, whatever the value's continuous numbers are, and
 * those that are given as NaN. It overwrites the first kind. */
bool ruling_excludes(const struct filtering *filtering, size_t date, double *value);

#endif
