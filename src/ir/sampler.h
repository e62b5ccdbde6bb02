/* Normals and uniforms. The interpreter draws the same numbers, in the same order, as a kernel. */
#ifndef SPL_IR_SAMPLER_H
#define SPL_IR_SAMPLER_H

#include "ir/machine.h"

/* For Sobol points: the most spans that its Brownian bridge keeps, and how many steps' samples it
 * needs room for in all. */
int ir_bridge_depth(const struct ir_node *node);
size_t ir_bridge_steps(const struct ir_node *node);

/* How many steps its window holds: all of them, or a power of two. */
size_t ir_window_steps(const struct ir_node *node);

/* One for each lane. */
struct ir_sampler *ir_samplers_new(const struct ir_machine *machine, const struct ir_node *node);

void ir_draw_samples(const struct ir_machine *machine, const struct ir_node *node);

#endif
