/* Which outputs are known to be lower bounds: what a `bermudan` pays, and sums of such payments
 * with positive weights. A payoff that itself uses a fit may err either way, and so may a short
 * one. */
#include "ir/analysis.h"
#include "lower/lowering.h"

struct marks {
    bool *uses_fit, *is_bound; /* by node id */
};

static bool is_positive(const struct ir_node *node)
{
    return node->is_known && node->known > 0;
}

static bool is_never_above(struct marks marks, const struct ir_node *node)
{
    return marks.is_bound[node->id] || !marks.uses_fit[node->id];
}

static bool follows_from_operands(struct marks marks, const struct ir_node *node)
{
    const struct ir_node *a = node->operands[0], *b = node->operands[1];
    switch (node->op) {
    case IR_ADD:
        return is_never_above(marks, a) && is_never_above(marks, b);
    case IR_SUBTRACT:
        return marks.is_bound[a->id] && !marks.uses_fit[b->id];
    case IR_MULTIPLY:
        return (marks.is_bound[a->id] && is_positive(b)) ||
               (marks.is_bound[b->id] && is_positive(a));
    case IR_DIVIDE:
        return marks.is_bound[a->id] && is_positive(b);
    case IR_READ:
    case IR_STORE:
        return node->loop->kind == IR_LOOP_SEQUENCE && (!a || a->is_known || a->op == IR_STEP) &&
               marks.is_bound[ir_variable_of(node)->next->id];
    default:
        return false;
    }
}

void lower_bounds_mark(struct lowering *lowering)
{
    const struct ir_graph *graph = lowering->graph;
    struct lowered *lowered = &lowering->lowered;
    struct marks marks = {NEW_ARRAY(lowering->work, bool, graph->nodes.count),
                          NEW_ARRAY(lowering->work, bool, graph->nodes.count)};
    for (size_t i = 0; i < lowered->fits.count; i++)
        marks.uses_fit[lowered->fits.items[i].records->id] =
            fit_is_trained(&lowered->fits.items[i]);
    ir_spread(graph, marks.uses_fit, NULL);

    bool *is_estimated = NEW_ARRAY(lowering->work, bool, graph->nodes.count);
    for (size_t i = 0; i < lowered->fits.count; i++) {
        const struct fit *fit = &lowered->fits.items[i];
        is_estimated[fit->records->id] =
            fit->kind == FIT_FORECAST || marks.uses_fit[fit->inputs->id];
    }
    ir_spread(graph, is_estimated, NULL);
    for (size_t i = 0; i < lowered->bounds.count; i++) {
        size_t id = lowered->bounds.items[i]->id;
        marks.is_bound[id] = marks.uses_fit[id] && !is_estimated[id];
    }
    for (size_t id = 0; id < graph->nodes.count; id++)
        marks.is_bound[id] |=
            marks.uses_fit[id] && follows_from_operands(marks, graph->nodes.items[id]);

    struct output *output = lowered->outputs.items;
    for (size_t i = 0; i < graph->outputs.count; i++)
        for (size_t n = ir_width(graph->outputs.items[i]); n-- > 0; output++)
            output->is_lower_bound = marks.is_bound[graph->outputs.items[i]->id];
}
