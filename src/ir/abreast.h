/* Lets a machine of one lane take the steps of a costly loop side by side, one in each lane of a
 * second machine. What depends on an earlier step is left to the first, so no digit changes. */
#ifndef SPL_IR_ABREAST_H
#define SPL_IR_ABREAST_H

#include "ir/schedule.h"

struct ir_abreast {
    ir_block together, in_turn; /* the loop's body, divided */
    ir_node_list shared;        /* what `together` takes from outside the loop */
    ir_node_list handed;        /* what it gives to `in_turn` and to the loop's variables */
    size_t lanes;
    struct ir_machine *machine; /* the caller's, for `together` */
};

/* NULL if the loop would gain too little, or cannot be divided. */
struct ir_abreast *ir_abreast_new(struct work *work, const struct ir_schedule *schedule,
                                  const struct ir_statement *statement);

#endif
