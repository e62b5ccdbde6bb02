/* From a lowered graph and its arguments to terms: the outputs in terms of the axes at fixed times,
 * and one step of the axes in terms of its times and samples. */
#ifndef SPL_PDE_UNROLL_H
#define SPL_PDE_UNROLL_H

#include "pde/terms.h"
#include "plan/model.h"

/* What a variable of a process is to the equation. */
enum role {
    ROLE_SCAN,
    ROLE_FIXED,   /* a step leaves it as it is */
    ROLE_DERIVED, /* a function of the time and the axes at the same point */
    ROLE_DIFFUSES,
    ROLE_STEERS, /* it draws nothing itself, but one that diffuses depends on it */
};

struct unrolling {
    struct chain *chain;
    const struct ir_environment *environment;
    LIST(struct chain_value) outputs;
    struct axis *axes[MOST_AXES];
    size_t axis_count, draw_count;
    /* It changes when an argument passes a threshold, such as a spot its barrier. */
    uint64_t decisions;

    /* While it is made. */
    struct work *work;
    struct map processes;
    LIST(struct axis *) all_axes;
    const enum role **roles; /* by loop */
    struct chain_term *times[STEP_LENGTH + 1];
};

/* It refuses whatever is no diffusion. The environment has the grids of dates and of dt. */
struct unrolling *unroll_model(struct work *work, const struct model *model,
                               const struct ir_environment *environment);

/* Refuses a state of that many numbers. */
_Noreturn void unroll_refuse_state(struct work *work, const struct span *span, size_t numbers);

/* processes.c */

/* If the node belongs to a process's time, state or samples, this gives its value. */
bool process_intercept(struct unrolling *unrolling, const struct ir_node *node,
                       struct chain_value *value);

/* Sets the axis's `next`. */
void process_step(struct unrolling *unrolling, struct axis *axis);

#endif
