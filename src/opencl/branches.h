/* The IR computes both sides of an `if`. This finds the work that only one side needs, so that a
 * kernel can skip it when no lane takes that side. */
#ifndef SPL_OPENCL_BRANCHES_H
#define SPL_OPENCL_BRANCHES_H

#include "ir/schedule.h"

struct branched {
    ir_block body;
    bool *escapes; /* by node id: it is computed in a branch, and used outside it */
    /* By node id: it is an IR_EXP_FOLLOWING that keeps its last value. One that is reached because
     * of other lanes may not, or a path's digits would depend on its neighbours. */
    bool *follows;
};

/* The schedule's body, with branches. */
const struct branched *branches_add(struct work *work, const struct ir_schedule *schedule,
                                    const bool *varying);

#endif
