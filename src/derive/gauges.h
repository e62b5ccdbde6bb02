/* A gauge shows how far a comparison, a rounding or a kink is from the place where it turns. It
 * goes in front of that node's first operand, and changes no value. */
#ifndef SPL_DERIVE_GAUGES_H
#define SPL_DERIVE_GAUGES_H

#include "ir/ir.h"

/* A gauge in a loop has places for several stretches of it, as its operands may spread out. */
struct gauges {
    size_t places;
    LIST(size_t) starts; /* each gauge's first place */
};

struct ir_graph *gauges_add(const struct ir_graph *graph, const bool *chosen,
                            struct gauges *gauges);

static inline bool is_gauged(const struct ir_node *node)
{
    return ir_arity(node) && node->operands[0]->op == IR_GAUGE;
}

#endif
