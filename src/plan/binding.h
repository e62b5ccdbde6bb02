/* What one run of a plan computes before its first path. */
#ifndef SPL_PLAN_BINDING_H
#define SPL_PLAN_BINDING_H

#include "plan/plan.h"

struct binding {
    const struct plan *plan;
    struct ir_environment environment;
    size_t steps;
    union ir_cell *inputs; /* of the plan's `path` */
};

/* Builds the grids into `environment`, and runs the setup. It stops with SPL_CANCELLED if the
 * environment says so. */
struct binding *plan_bind(struct work *work, const struct plan *plan,
                          struct ir_environment environment, double dt);

/* The same, for an environment that has its grids. */
struct binding *plan_bind_on_grids(struct work *work, const struct plan *plan,
                                   struct ir_environment environment);

/* The values of the plan's `times`. */
const double *plan_times(struct work *work, const struct plan *plan,
                         const struct ir_environment *environment);

/* An interpreter for the plan's `path`, with its inputs set, and as many lanes as suit it. */
struct ir_machine *binding_machine(struct work *work, const struct binding *binding,
                                   size_t most_lanes);

/* Gives a machine the inputs of another binding of its plan. */
void binding_load(const struct binding *binding, struct ir_machine *machine);

#endif
