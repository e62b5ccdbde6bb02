#include "passes/facts.h"

/* The operand that holds the sum so far, if the node is a step of a running sum. */
static struct ir_node *sum_so_far(const struct ir_node *node)
{
    for (unsigned i = 0; node->op == IR_ADD && i < 2; i++) {
        struct ir_node *operand = node->operands[i];
        /* A sum over a vector may well have a single term that counts. */
        if (operand->op == IR_CARRIED && ir_variable_of(operand)->next == node &&
            !operand->loop->length)
            return operand;
    }
    return NULL;
}

static unsigned follow_whole(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES],
                             const void *data)
{
    (void)data;
    sources[0] = sum_so_far(node);
    return sources[0] ? 1 : ir_sources(node, sources);
}

const bool *facts_seen_whole(struct work *work, const struct ir_graph *graph)
{
    return ir_mark_from_outputs(work, graph, follow_whole, NULL);
}

const unsigned *facts_count_users(struct work *work, const struct ir_graph *graph)
{
    struct ir_liveness live = ir_find_live(work, graph, graph->outputs, NULL);
    unsigned *users = NEW_ARRAY(work, unsigned, graph->nodes.count);
    for (size_t i = 0; i < graph->outputs.count; i++)
        users[graph->outputs.items[i]->id]++;
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        for (unsigned i = 0; live.nodes[id] && i < ir_arity(node); i++)
            users[node->operands[i]->id]++;
    }
    for (size_t id = 0; id < graph->loops.count; id++) {
        const struct ir_loop *loop = graph->loops.items[id];
        for (size_t i = 0; live.variables[id] && i < loop->variables.count; i++) {
            users[loop->variables.items[i].initial->id] += live.variables[id][i];
            users[loop->variables.items[i].next->id] += live.variables[id][i];
        }
    }
    return users;
}
