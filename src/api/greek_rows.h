/* The Greeks of a run's rows: from choosing how to take them to the simulator that gives them. */
#ifndef SPL_API_GREEK_ROWS_H
#define SPL_API_GREEK_ROWS_H

#include "api/run.h"
#include "api/simulators.h"

/* Makes any trial runs that it needs. It stops with SPL_CANCELLED if the run's watch says so. */
const struct way *choose_greek_ways(struct run *run, const struct binding *binding);

/* Formula g + 1 is Greek g. */
const struct stencil *bind_greeks(struct run *run, const struct binding *binding,
                                  const struct way *ways);

/* Fills in the first MOST_SOURCES rows of the request with the points of these stencils. The
 * combination has no rows if the last source gives the formulas as they are. */
struct combination_request mix_stencils(struct work *work, const struct stencil *const *stencils,
                                        size_t count, size_t formulas,
                                        struct simulator_request *request);

/* Runs the task on the combination of the first simulators, or on the only one if it has no rows.
 */
spl_status run_mixed(struct combination_request combination, struct simulator *const *simulators,
                     struct simulation simulation, run_task *task, void *data);

#endif
