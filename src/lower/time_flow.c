/* Which numbers of a lowered graph are times. The types cannot say, as `Time` is `Real`, so this
 * follows the values that traces are read at back to their sources, and then on to their uses. */
#include <math.h>

#include "ir/analysis.h"
#include "lower/lowering.h"

bool time_flow_copies(const struct ir_node *node)
{
    switch (node->op) {
    case IR_CARRIED:
    case IR_RESULT:
    case IR_READ:
    case IR_STORE:
    case IR_ITEM:
    case IR_PACK:
    case IR_SORT:
    case IR_LOOKUP:
    case IR_CHOOSE:
    case IR_PICK:
    case IR_IF_FOUND:
    case IR_WITHIN:
    case IR_WITH_SLOPE:
    case IR_SNAP:
    case IR_MIN:
    case IR_MAX:
        return node->type == IR_REAL || node->type == IR_LIST;
    default:
        return false;
    }
}

static bool keeps_unit(const struct ir_node *node)
{
    return time_flow_copies(node) || node->op == IR_ADD || node->op == IR_SUBTRACT ||
           node->op == IR_NEGATE || node->op == IR_ABS;
}

/* Equal constants are one node, so a whole number stands for too much else to count as a time. */
static bool is_common_number(const struct ir_node *node)
{
    return node->is_known && node->known == floor(node->known);
}

static bool *mark_sources(struct work *work, const struct ir_graph *graph, ir_node_list pending)
{
    bool *marks = NEW_ARRAY(work, bool, graph->nodes.count);
    while (pending.count) {
        struct ir_node *node = pending.items[--pending.count], *sources[IR_MOST_SOURCES];
        if (marks[node->id] || (node->type != IR_REAL && node->type != IR_LIST))
            continue;
        marks[node->id] = true;
        for (unsigned i = keeps_unit(node) ? ir_sources(node, sources) : 0; i-- > 0;)
            PUSH(work, pending, sources[i]);
    }
    return marks;
}

/* The marks of `seeds`, and of all that they reach through nodes that are `open`. */
static bool *mark_uses(struct work *work, const struct ir_graph *graph, const bool *seeds,
                       const bool *open)
{
    bool *marks = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        marks[id] = seeds[id];
    ir_spread_within(graph, marks, open);
    return marks;
}

struct time_flow times_flow(struct lowering *lowering)
{
    struct work *work = lowering->work;
    const struct ir_graph *graph = lowering->graph;
    size_t count = graph->nodes.count;
    ir_node_list used = {0};
    for (size_t i = 0; i < lowering->used_as_times.count; i++)
        PUSH(work, used, lowering->used_as_times.items[i]);
    bool *is_date = mark_sources(work, graph, used);
    const bool *continuous = ir_find_continuous(work, graph);

    bool *seeds = NEW_ARRAY(work, bool, count), *open = NEW_ARRAY(work, bool, count);
    for (size_t id = 0; id < count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        is_date[id] &= !is_common_number(node);
        seeds[id] = node->op == IR_GRID || (is_date[id] && !node->is_known);
        open[id] = time_flow_copies(node);
    }
    /* A date that is a constant may also be a level, in `max 0.5 spot`. */
    bool *is_time = mark_uses(work, graph, seeds, open);
    for (size_t id = 0; id < count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        is_time[id] |= is_date[id];
        open[id] = !continuous[id] && (time_flow_copies(node) || node->op == IR_ADD);
    }
    ir_spread_within(graph, is_time, open);
    for (size_t id = 0; id < count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        open[id] = !continuous[id] && (keeps_unit(node) || node->op == IR_MULTIPLY ||
                                       node->op == IR_DIVIDE || node->op == IR_MOD);
    }
    return (struct time_flow){is_date, is_time, mark_uses(work, graph, is_time, open), continuous};
}

const bool *times_off_grid(struct lowering *lowering, const bool *is_unfixed)
{
    const struct ir_graph *graph = lowering->graph;
    bool *marks = NEW_ARRAY(lowering->work, bool, graph->nodes.count),
         *open = NEW_ARRAY(lowering->work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        open[id] = time_flow_copies(node);
        marks[id] = is_unfixed[id] && node->type == IR_REAL && !open[id] && node->op != IR_GRID;
    }
    ir_spread_within(graph, marks, open);
    return marks;
}
