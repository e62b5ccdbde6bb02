/* A fused graph in the order of execution. Each node sits in the innermost loop that it depends on,
 * so no loop repeats invariant work. */
#ifndef SPL_IR_SCHEDULE_H
#define SPL_IR_SCHEDULE_H

#include "ir/analysis.h"

typedef LIST(struct ir_statement) ir_block;

/* Computes a node, runs a loop, or is a branch: a body that is needed only where `choice` takes its
 * operand `side`. Only the emitter adds branches. */
struct ir_statement {
    const struct ir_node *node;
    const struct ir_loop *loop;
    ir_block body;
    const struct ir_node *choice;
    unsigned side;
};

struct ir_schedule {
    const struct ir_graph *graph;
    struct ir_liveness live;
    ir_node_list inputs; /* computed elsewhere */
    ir_block body;
    ir_node_list results;
};

/* Computes `results`, taking the nodes marked in `given` as inputs. It may be NULL. */
struct ir_schedule *ir_schedule(struct work *work, const struct ir_graph *graph,
                                ir_node_list results, const bool *given);

static inline bool ir_carries(const struct ir_schedule *schedule, const struct ir_loop *loop,
                              size_t variable)
{
    return schedule->live.variables[loop->id][variable];
}

/* How many numbers the tables that it computes hold, apart from those over a grid. */
size_t ir_table_numbers(const struct ir_schedule *schedule);

/* The schedule as text, under a heading. */
const char *ir_print(struct work *work, const struct ir_schedule *schedule, const char *heading);
/* The same for a graph at any stage: its live nodes, and then its loops. */
const char *ir_print_graph(struct work *work, const struct ir_graph *graph, const char *heading);

#endif
