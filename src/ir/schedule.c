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
        PUSH(work, *block, {.node = node});
    }
    return schedule;
}

static size_t fixed_size(size_t size)
{
    return size == IR_GRID_SIZED ? 0 : size;
}

static size_t numbers_in_block(const struct ir_schedule *schedule, ir_block block)
{
    size_t count = 0;
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        const struct ir_loop *loop = block.items[i].loop;
        if (node && !node->loop && !ir_is_immediate(node) && !ir_shares_table(node))
            count += fixed_size(node->size);
        for (size_t j = 0; loop && j < loop->variables.count; j++)
            if (ir_carries(schedule, loop, j) && !loop->variables.items[j].accumulates)
                count += fixed_size(loop->variables.items[j].size);
        count += numbers_in_block(schedule, block.items[i].body);
    }
    return count;
}

size_t ir_table_numbers(const struct ir_schedule *schedule)
{
    return numbers_in_block(schedule, schedule->body);
}
