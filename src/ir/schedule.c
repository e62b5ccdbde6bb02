#include "ir/schedule.h"

struct ir_schedule *ir_schedule(struct work *work, const struct ir_graph *graph,
                                ir_node_list results, const bool *given)
{
    struct ir_schedule *schedule = NEW(work, struct ir_schedule);
    *schedule = (struct ir_schedule){
        .graph = graph, .live = ir_find_live(work, graph, results, given), .results = results};
    struct ir_statement *loops = NEW_ARRAY(work, struct ir_statement, graph->loops.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        struct ir_node *node = graph->nodes.items[id];
        if (schedule->live.nodes[id] && node->op == IR_COLLECT && !(given && given[id]))
            PUSH(work, loops[node->loop->id].tables, node);
    }

    for (size_t id = 0; id < graph->nodes.count; id++) {
        struct ir_node *node = graph->nodes.items[id];
        if (!schedule->live.nodes[id])
            continue;
        if (given && given[id]) {
            PUSH(work, schedule->inputs, node);
            continue;
        }
        const struct ir_loop *home = node->scope.innermost;
        ir_block *block = home ? &loops[home->id].body : &schedule->body;

        /* By a loop's first result, its whole body has been met. */
        if (ir_follows_loop(node) && !loops[node->loop->id].loop) {
            loops[node->loop->id].loop = node->loop;
            PUSH(work, *block, loops[node->loop->id]);
        }
        if (node->op != IR_COLLECT)
            PUSH(work, *block, {.node = node});
    }
    return schedule;
}
