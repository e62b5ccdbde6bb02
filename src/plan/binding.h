/* What one run of a plan computes before its first path. */
#ifndef SPL_PLAN_BINDING_H
#define SPL_PLAN_BINDING_H

#include "plan/grid.h"
#include "plan/plan.h"
#include "streams.h"

/* How a run's grid is made from its fixed times. */
struct stepping {
    double dt;
    struct own_steps own;
    unsigned halvings; /* of all the steps, before any that the plan halves */
};

struct binding {
    const struct plan *plan;
    struct ir_environment environment;
    union ir_cell *inputs;    /* of the plan's `path` */
    struct stepping stepping; /* unless it was given its grids */
};

/* Builds the grids into `environment`, and runs the setup. It stops with SPL_CANCELLED if the
 * environment says so. */
struct binding *binding_new(struct work *work, const struct plan *plan,
                            struct ir_environment environment, struct stepping stepping);

/* The same, for an environment that has its grids. */
struct binding *binding_on_grids(struct work *work, const struct plan *plan,
                                 struct ir_environment environment);

/* The same, for one that has even those that follow from the parameters. */
struct binding *binding_as_given(struct work *work, const struct plan *plan,
                                 struct ir_environment environment);

/* Warns of, or refuses, times and steps that cannot be what the program means. */
void binding_check_times(struct work *work, const struct binding *binding);

/* Of the full grid, and of the longest that a path walks. */
size_t binding_steps(const struct binding *binding);
size_t binding_steps_taken(const struct binding *binding);

/* Roughly, of one path, in additions. */
double binding_cost(const struct binding *binding);

/* The last fixed time. */
double binding_end(const struct binding *binding);

/* The values of the model's `times`. */
const double *binding_times(struct work *work, const struct model *model,
                            const struct ir_environment *environment);

/* An interpreter for the plan's `path`, with its inputs set, and as many lanes as suit it. */
struct ir_machine *binding_machine(struct work *work, const struct binding *binding,
                                   size_t most_lanes);

/* Gives a machine the inputs of another binding of its plan. */
void binding_load(const struct binding *binding, struct ir_machine *machine);

/* Simulates a path in each lane, from `first` on. Returns false if it was told to stop. */
bool binding_run_paths(struct ir_machine *machine, const struct streams *streams, uint64_t first);

#endif
