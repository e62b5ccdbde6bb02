/* The interpreter's rows of samples: the same numbers, in the same order, as a kernel's. */
#ifndef SPL_IR_SAMPLER_H
#define SPL_IR_SAMPLER_H

#include "ir/machine.h"

/* One for each lane. */
struct ir_sampler *ir_samplers_new(const struct ir_machine *machine, const struct ir_node *node);

void ir_draw_row(const struct ir_machine *machine, const struct ir_node *node);

#endif
