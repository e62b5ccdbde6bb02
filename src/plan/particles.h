/* A filter's process as two programs that can stop and resume. One starts a particle, and the other
 * takes it from one date to the next, on a grid that has only the points between the two.
 *
 * A particle's state is the variables of the processes and scans that the filter sees, and what
 * they need of the samples that were drawn outside any step. Generators are no part of it. */
#ifndef SPL_PLAN_PARTICLES_H
#define SPL_PLAN_PARTICLES_H

#include "lower/lower.h"

struct state_number {
    bool is_random;
    bool is_fixed; /* no step changes it */
};

struct particles {
    size_t state; /* its numbers; at least one */
    const struct state_number *numbers;
    /* The first gives the state. The second takes that as columns, and gives the next state, the
     * value's numbers and the log density. */
    const struct ir_graph *start, *step;
};

/* It fails if the process needs more of its past than such a state holds. */
struct particles particles_new(struct work *work, const struct filter *filter);

#endif
