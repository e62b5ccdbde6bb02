/* A random time such as `min tau end` has values that are known before the paths, its arms. Many
 * paths are read at each, which a trial of shorter steps may not notice, so they go on the grid. */
#include "lower/lowering.h"

enum { MOST_VISITS = 200, MOST_COMBINED = 32 };

static ir_node_list find_arms(struct ir_graph *graph, struct ir_node *node, unsigned *visits);

static void add_arms(struct ir_graph *graph, struct ir_node *node, unsigned *visits,
                     ir_node_list *arms)
{
    ir_node_list more = find_arms(graph, node, visits);
    for (size_t i = 0; i < more.count; i++)
        PUSH(graph->work, *arms, more.items[i]);
}

static void combine_arms(struct ir_graph *graph, const struct ir_node *node, unsigned *visits,
                         ir_node_list *arms)
{
    ir_node_list a = find_arms(graph, node->operands[0], visits),
                 b = find_arms(graph, node->operands[1], visits);
    for (size_t i = 0; i < a.count; i++)
        for (size_t k = 0; k < b.count && arms->count < MOST_COMBINED; k++)
            if (!a.items[i]->size && !b.items[k]->size)
                PUSH(graph->work, *arms, ir_binary(graph, node->op, a.items[i], b.items[k]));
}

/* Reals and tables. Which of them are fixed is judged later. */
static ir_node_list find_arms(struct ir_graph *graph, struct ir_node *node, unsigned *visits)
{
    ir_node_list arms = {0};
    struct ir_node *const *operands = node->operands;
    switch (node->is_fixed || ++*visits > MOST_VISITS ? IR_CONSTANT : node->op) {
    case IR_SNAP:
        return find_arms(graph, operands[0], visits);
    case IR_IF_FOUND:
    case IR_WITHIN:
        return find_arms(graph, operands[1], visits);
    case IR_MIN:
    case IR_MAX:
    case IR_CHOOSE:
        for (unsigned i = node->op == IR_CHOOSE; i < ir_arity(node); i++)
            add_arms(graph, operands[i], visits, &arms);
        return arms;
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_DIVIDE:
        combine_arms(graph, node, visits, &arms);
        return arms;
    case IR_LOOKUP:
        if (operands[0]->op != IR_GRID && !operands[1]->is_fixed)
            PUSH(graph->work, arms, operands[0]);
        break;
    case IR_READ:
        if (node->loop->kind == IR_LOOP_SEQUENCE && !operands[0]->is_fixed)
            PUSH(graph->work, arms, ir_store(graph, node->loop, node->variable));
        break;
    default:
        break;
    }
    PUSH(graph->work, arms, node);
    return arms;
}

void arms_note(struct lowering *lowering, struct ir_node *time)
{
    ir_node_list arms = find_arms(lowering->graph, time, &(unsigned){0});
    for (size_t i = 0; i < arms.count; i++)
        if (arms.items[i] != time)
            times_note(lowering, (struct noted_time){arms.items[i], .whole = time});
}
