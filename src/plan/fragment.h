/* Parts of a lowered graph that the host computes on their own, such as lengths and fixed times. */
#ifndef SPL_PLAN_FRAGMENT_H
#define SPL_PLAN_FRAGMENT_H

#include "ir/machine.h"

const struct ir_schedule *fragment_schedule(struct work *work, const struct ir_graph *graph,
                                            ir_node_list results);

/* How many numbers these reals and tables hold. */
size_t fragment_numbers(ir_node_list nodes);

/* Computes a schedule that needs no grid. Nothing can cancel it, so its work has a limit. */
void fragment_evaluate(struct work *work, const struct ir_schedule *schedule,
                       const union ir_cell *parameters, double *results);
/* The same, for one of several that share the limit. `*spent` counts their operations. */
void fragment_evaluate_next(struct work *work, const struct ir_schedule *schedule,
                            const union ir_cell *parameters, double *results, size_t *spent);

#endif
