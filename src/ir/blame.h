/* Replays one path to find where a NaN or an infinity was born. */
#ifndef SPL_IR_BLAME_H
#define SPL_IR_BLAME_H

#include "ir/machine.h"

struct ir_birth {
    const struct ir_node *node; /* NULL if the value is a number */
    double operands[IR_MOST_OPERANDS];
    double value;
    double time; /* of the step that it happened in, or NaN */
};

struct ir_blame {
    size_t output;
    double value;
    struct ir_birth birth;
};

/* Blames the first result that is NaN, or else infinite. The schedule takes no inputs.
 * Returns false if there is no such result, or the replay was stopped. */
bool ir_find_blame(struct work *work, const struct ir_schedule *schedule,
                   const struct ir_environment *environment, const struct path *path,
                   struct ir_blame *blame);

#endif
