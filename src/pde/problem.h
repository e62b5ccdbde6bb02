/* An entry with its arguments, as an equation with events on dates. It knows no mesh. */
#ifndef SPL_PDE_PROBLEM_H
#define SPL_PDE_PROBLEM_H

#include "pde/dynamics.h"
#include "pde/peel.h"

/* The layers of one date that remember the same, which are computed together. */
struct event {
    LIST(struct layer *) layers;
    const struct tape *tape;
};

/* A time at which the solver stops. */
struct stop {
    double time;
    LIST(struct event) events;
    const struct jump *jumps[2]; /* by their `is_after` */
};

struct problem {
    struct work *work;
    const struct unrolling *unrolling;
    struct peeling peeling;
    struct dynamics *dynamics;
    LIST(struct stop) stops; /* from the last to time 0 */
    const struct tape *outputs;
    size_t axes, output_count;
    size_t registers; /* the most that any of those tapes needs */
    bool has_memory;
};

/* The environment has to last as long as the problem. */
struct problem *problem_new(struct work *work, const struct model *model,
                            const struct ir_environment *environment);

#endif
