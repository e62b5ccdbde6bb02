/* An entry, compiled for arguments of known types. Their values can still be anything. */
#ifndef SPL_PLAN_PLAN_H
#define SPL_PLAN_PLAN_H

#include "ir/machine.h"
#include "lower/lower.h"
#include "passes/passes.h"

struct plan {
    const struct entry *entry;
    bool is_random;
    struct lowered lowered;
    const bool *varying; /* by node id, in the graph of `setup` and `path` */

    /* A run takes these in turn. The results of `setup` are the inputs of `path`. */
    const struct ir_schedule *times; /* the fixed times, and then the times of scans */
    const struct ir_schedule *setup;
    const struct ir_schedule *path;
};

struct plan *plan_new(struct work *work, const struct entry *entry, const enum element *arguments,
                      enum optimisation level);

/* What one run computes before its first path. */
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

/* An interpreter for the plan's `path`, with its inputs set. */
struct ir_machine *binding_machine(struct work *work, const struct binding *binding, size_t lanes);

#endif
