#include "derive/smooth.h"

#include <math.h>

#include "derive/gauges.h"
#include "derive/smoothed.h"
#include "ir/rewrite.h"

struct smoother {
    const bool *jumps, *varying, *may_be_infinite, *is_uneven;
    struct ir_node *widths;
    struct smoothed *values; /* by old id */
    /* By old loop and variable: the new variable for `to`, which that for `excess` follows. */
    size_t **twins;
    bool *is_finished; /* by old loop */
    struct ir_node *tilt;
};

static bool cannot_jump(const struct ir_node *node)
{
    return node->type == IR_GENERATOR || ir_transforms_table(node) ||
           (node->loop && !ir_is_recipe(node->loop)) || (node->op == IR_PICK && node->size);
}

const bool *smooth_find_candidates(struct work *work, const struct ir_graph *graph)
{
    const bool *live = ir_find_live(work, graph, graph->outputs, NULL).nodes;
    ir_node_list rigid = {0};
    for (size_t id = 0; id < graph->nodes.count; id++)
        if (live[id] && cannot_jump(graph->nodes.items[id]))
            PUSH(work, rigid, graph->nodes.items[id]);
    const bool *is_blocked = ir_find_live(work, graph, rigid, NULL).nodes,
               *continuous = ir_find_continuous(work, graph);
    bool *candidates = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        bool is_rounding = node->op == IR_FLOOR || node->op == IR_ROUND || node->op == IR_MOD;
        if (!is_blocked[id] && (ir_orders(node->op) || is_rounding))
            for (unsigned i = 0; i < ir_arity(node); i++)
                candidates[id] |= continuous[node->operands[i]->id];
    }
    return candidates;
}

static bool only_selects(const struct ir_node *node)
{
    return !ir_op_info(node->op)->opencl || node->op == IR_CHOOSE || node->op == IR_PICK ||
           node->op == IR_LOOKUP || node->op == IR_IF_FOUND;
}

/* What may step to or from an infinity that the program names, as the time of an exercise does. */
static const bool *find_infinite(struct work *work, const struct ir_graph *graph, const bool *jumps)
{
    bool *marks = NEW_ARRAY(work, bool, graph->nodes.count),
         *open = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        marks[id] = node->is_known && isinf(node->known);
        open[id] = (node->type == IR_REAL || node->type == IR_LIST) && node->op != IR_MIN &&
                   node->op != IR_MAX && node->op != IR_EXP && (jumps[id] || only_selects(node));
    }
    ir_spread_within(graph, marks, open);
    return marks;
}

static bool is_one_more(const struct ir_node *a, const struct ir_node *b)
{
    for (unsigned i = 0; a->op == IR_ADD && i < 2; i++)
        if (a->operands[i] == b && a->operands[1 - i]->is_known && a->operands[1 - i]->known == 1)
            return true;
    return a->is_known && b->is_known && a->known == b->known + 1;
}

/* Whether it steps by 1 at a time if its operands do. */
static bool keeps_count(const struct ir_node *node, const bool *jumps)
{
    struct ir_node *const *operands = node->operands;
    if (node->op == IR_CHOOSE || node->op == IR_PICK)
        return !jumps[operands[0]->id] || is_one_more(operands[1], operands[2]) ||
               is_one_more(operands[2], operands[1]);
    if (node->op == IR_MULTIPLY)
        return operands[0]->op == IR_INDICATOR && operands[1]->op == IR_INDICATOR;
    for (unsigned i = 0; i < ir_arity(node); i++)
        if (operands[i]->type == IR_POINT && jumps[operands[i]->id])
            return false;
    return node->op == IR_INDICATOR || node->op == IR_ADD || node->op == IR_SUBTRACT ||
           node->op == IR_NEGATE || node->op == IR_FLOOR || node->op == IR_ROUND ||
           only_selects(node);
}

/* What may take a step of another size than 1. Any other number that jumps is a count. */
static const bool *find_uneven(struct work *work, const struct ir_graph *graph, const bool *jumps)
{
    bool *marks = NEW_ARRAY(work, bool, graph->nodes.count),
         *open = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        open[id] = jumps[id] && (node->type == IR_REAL || node->type == IR_LIST);
        marks[id] = open[id] && !keeps_count(node, jumps);
    }
    ir_spread_within(graph, marks, open);
    return marks;
}

static struct ir_node *real(struct ir_graph *graph, double number)
{
    return ir_constant(graph, IR_REAL, number);
}

static struct smoothed unary(struct ir_graph *graph, enum ir_op op, struct smoothed a)
{
    return smoothed_apply(graph, op, (struct smoothed[IR_MOST_OPERANDS]){a}, false);
}

static struct smoothed binary(struct ir_graph *graph, enum ir_op op, struct smoothed a,
                              struct smoothed b)
{
    return smoothed_apply(graph, op, (struct smoothed[IR_MOST_OPERANDS]){a, b}, false);
}

/* The band goes round the gauge's edge. `x > k` and `k >= x` both get the gap `x - k`, so that one
 * holds just when the other does not. */
static struct smoothed smooth_turn(const struct ir_rewriter *rewriter, const struct ir_node *gauge,
                                   struct smoothed holds, bool holds_above)
{
    const struct smoother *smoother = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    size_t left = gauge->operands[0]->id, right = gauge->operands[1]->id;
    bool is_swapped = !smoother->varying[left] || (smoother->varying[right] && right < left);
    struct smoothed gap = binary(graph, IR_SUBTRACT, smoother->values[is_swapped ? right : left],
                                 smoother->values[is_swapped ? left : right]);
    struct band band = {
        ir_binary(graph, IR_LOOKUP, smoother->widths, rewriter->nodes[gauge->operands[2]->id]),
        smoother->tilt};
    if (holds_above != is_swapped)
        return smoothed_above(graph, gap, holds, band);
    return unary(graph, IR_NOT, smoothed_above(graph, gap, unary(graph, IR_NOT, holds), band));
}

static struct smoothed smooth_jump(const struct ir_rewriter *rewriter, const struct ir_node *old)
{
    const struct smoother *smoother = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    const struct ir_node *gauge = old->operands[0];
    struct smoothed x = smoother->values[gauge->operands[0]->id],
                    edge = smoother->values[gauge->operands[1]->id];
    if (ir_orders(old->op))
        return smooth_turn(rewriter, gauge, binary(graph, old->op, x, edge),
                           old->op == IR_GREATER || old->op == IR_AT_LEAST);
    struct smoothed lower = binary(graph, IR_SUBTRACT, edge,
                                   smoothed_plain(real(graph, old->op == IR_FLOOR ? 1 : 0.5)));
    struct smoothed is_up = smooth_turn(
        rewriter, gauge, binary(graph, IR_GREATER, unary(graph, old->op, x), lower), true);
    return binary(graph, IR_ADD, lower, unary(graph, IR_INDICATOR, is_up));
}

/* Their values come later. Until then they repeat the variable's own, so the loop can be closed. */
static void add_twins(const struct ir_rewriter *rewriter, const struct ir_loop *old)
{
    const struct smoother *smoother = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    size_t *twins = smoother->twins[old->id] = NEW_ARRAY(graph->work, size_t, old->variables.count);
    for (size_t i = 0; rewriter->live.variables[old->id] && i < old->variables.count; i++) {
        struct ir_variable variable = old->variables.items[i];
        if (!rewriter->live.variables[old->id][i] ||
            !(smoother->jumps[variable.initial->id] || smoother->jumps[variable.next->id]))
            continue;
        variable.initial = variable.next = ir_blank(graph, variable.type, variable.size);
        twins[i] = ir_loop_add_variable(graph, rewriter->loops[old->id], variable);
        variable.initial = variable.next = ir_blank(graph, IR_REAL, variable.size);
        ir_loop_add_variable(graph, rewriter->loops[old->id], variable);
    }
}

static void finish_twins(const struct ir_rewriter *rewriter, const struct ir_loop *old)
{
    const struct smoother *smoother = rewriter->state;
    struct ir_loop *loop = rewriter->loops[old->id];
    for (size_t i = 0; i < old->variables.count; i++) {
        if (!smoother->twins[old->id][i])
            continue;
        struct ir_variable *twins = &loop->variables.items[smoother->twins[old->id][i]];
        struct smoothed initial = smoother->values[old->variables.items[i].initial->id],
                        next = smoother->values[old->variables.items[i].next->id];
        twins[0].initial = initial.to;
        twins[0].next = next.to;
        twins[1].initial = smoothed_excess(rewriter->to, initial);
        twins[1].next = smoothed_excess(rewriter->to, next);
    }
    ir_loop_close(loop);
    smoother->is_finished[old->id] = true;
}

/* Of a variable, or of a table. `point` is its last operand, if it has one. */
static struct smoothed element_at(const struct ir_rewriter *rewriter, const struct ir_node *old,
                                  struct ir_node draft, struct ir_node *point)
{
    const struct smoother *smoother = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    if (point)
        draft.operands[ir_arity(old) - 1] = point;
    struct smoothed value = smoothed_plain(ir_add(graph, draft));
    if (old->op == IR_LOOKUP) {
        struct smoothed table = smoother->values[old->operands[0]->id];
        value.to = ir_binary(graph, IR_LOOKUP, table.to, point);
        value.excess = table.excess ? ir_binary(graph, IR_LOOKUP, table.excess, point) : NULL;
    } else if (smoother->twins[old->loop->id][old->variable]) {
        draft.variable = smoother->twins[old->loop->id][old->variable];
        value.to = ir_add(graph, draft);
        draft.variable++;
        value.excess = ir_add(graph, draft);
    }
    return value;
}

static struct smoothed smooth_element(const struct ir_rewriter *rewriter, const struct ir_node *old,
                                      struct ir_node draft, const struct smoothed *operands)
{
    struct smoothed point = ir_arity(old) ? operands[ir_arity(old) - 1] : (struct smoothed){0};
    struct smoothed value = element_at(rewriter, old, draft, point.from);
    if (!point.excess)
        return value;
    return smoothed_at(rewriter->to, point, value, element_at(rewriter, old, draft, point.to));
}

static struct smoothed smooth_pack(const struct ir_rewriter *rewriter, const struct ir_node *list)
{
    const struct smoother *smoother = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    struct ir_node *from = ir_unary(graph, IR_PACK, rewriter->nodes[list->id]);
    ir_node_list ends = {0}, excesses = {0};
    for (; list->op == IR_ITEM; list = list->operands[1]) {
        struct smoothed item = smoother->values[list->operands[0]->id];
        PUSH(graph->work, ends, item.to);
        PUSH(graph->work, excesses, smoothed_excess(graph, item));
    }
    return (struct smoothed){from, ir_pack(graph, ends), ir_pack(graph, excesses)};
}

static struct smoothed smooth_value(const struct ir_rewriter *rewriter, const struct ir_node *old,
                                    struct ir_node draft)
{
    const struct smoother *smoother = rewriter->state;
    if (!smoother->jumps[old->id] || old->op == IR_ITEM)
        return smoothed_plain(ir_add(rewriter->to, draft));
    struct smoothed operands[IR_MOST_OPERANDS] = {0};
    for (unsigned i = 0; i < ir_arity(old); i++)
        operands[i] = smoother->values[old->operands[i]->id];
    if (is_gauged(old))
        return smooth_jump(rewriter, old);
    if (old->op == IR_PACK)
        return smooth_pack(rewriter, old->operands[0]);
    if (old->loop || old->op == IR_LOOKUP)
        return smooth_element(rewriter, old, draft, operands);
    struct smoothed value =
        smoothed_apply(rewriter->to, old->op, operands, smoother->may_be_infinite[old->id]);
    bool adds_steps = operands[0].excess && operands[1].excess && old->type == IR_REAL &&
                      !old->size && !smoother->is_uneven[old->id];
    return adds_steps ? smoothed_count(rewriter->to, value) : value;
}

static struct ir_node *smooth_node(struct ir_rewriter *rewriter, const struct ir_node *old,
                                   struct ir_node draft)
{
    struct smoother *smoother = rewriter->state;
    if (old->loop && !smoother->twins[old->loop->id])
        add_twins(rewriter, old->loop);
    if (ir_follows_loop(old) && !smoother->is_finished[old->loop->id])
        finish_twins(rewriter, old->loop);
    smoother->values[old->id] = smooth_value(rewriter, old, draft);
    return smoother->values[old->id].from;
}

static struct ir_node *unless_nan(struct ir_graph *graph, struct ir_node *x, struct ir_node *other)
{
    struct ir_node *is_finite =
        ir_binary(graph, IR_LESS, ir_unary(graph, IR_ABS, x), real(graph, INFINITY));
    return ir_ternary(graph, IR_CHOOSE, ir_unary(graph, IR_HOLDS, is_finite), x, other);
}

/* A comparison may guard a domain, which the program then leaves within the band. */
static struct ir_node *mean_of(struct ir_graph *graph, struct ir_node *widths,
                               struct smoothed value)
{
    struct ir_node *mean = ir_binary(graph, IR_ADD, value.from, value.excess);
    struct ir_node *shows_nan =
        ir_binary(graph, IR_UNEQUAL, real(graph, 0),
                  ir_binary(graph, IR_LOOKUP, widths, ir_point(graph, widths->size - 1)));
    return ir_ternary(graph, IR_CHOOSE, shows_nan, mean,
                      unless_nan(graph, mean, unless_nan(graph, value.from, value.to)));
}

static struct ir_node *output_of(struct ir_graph *graph, struct ir_node *widths,
                                 struct smoothed value)
{
    if (!value.excess || !value.from->size)
        return value.excess ? mean_of(graph, widths, value) : value.from;
    struct ir_loop *loop = ir_loop_open(graph, IR_LOOP_SEQUENCE, NULL);
    loop->length = value.from->size;
    struct ir_node *step = ir_step(graph, loop);
    struct smoothed element = {ir_binary(graph, IR_LOOKUP, value.from, step),
                               ir_binary(graph, IR_LOOKUP, value.to, step),
                               ir_binary(graph, IR_LOOKUP, value.excess, step)};
    struct ir_variable means = {.initial = real(graph, 0), .next = mean_of(graph, widths, element)};
    ir_loop_add_variable(graph, loop, means);
    ir_loop_close(loop);
    return ir_store(graph, loop, 0);
}

static const bool *find_jumps(const struct ir_graph *graph)
{
    bool *jumps = NEW_ARRAY(graph->work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        jumps[id] = is_gauged(graph->nodes.items[id]);
    ir_spread(graph, jumps, NULL);
    return jumps;
}

/* Whether the mean of the result needs more of an operand than its mean. */
static bool bends(const struct ir_node *node, const bool *marks)
{
    if (node->op == IR_DIVIDE)
        return marks[node->operands[1]->id];
    if (only_selects(node) || node->op == IR_ADD || node->op == IR_SUBTRACT ||
        node->op == IR_NEGATE || node->op == IR_MULTIPLY || node->op == IR_WITHIN ||
        node->op == IR_WITH_SLOPE || node->op == IR_KNOWN_AT)
        return false;
    for (unsigned i = 0; i < ir_arity(node); i++)
        if (marks[node->operands[i]->id])
            return true;
    return false;
}

unsigned smooth_bias_order(const struct ir_graph *graph)
{
    const bool *live = ir_find_live(graph->work, graph, graph->outputs, NULL).nodes,
               *is_uneven = find_uneven(graph->work, graph, find_jumps(graph));
    for (size_t id = 0; id < graph->nodes.count; id++)
        if (live[id] && bends(graph->nodes.items[id], is_uneven))
            return 1;
    return 2;
}

struct ir_graph *smooth_graph(const struct ir_graph *graph, size_t parameter, size_t places,
                              bool may_tilt)
{
    struct work *work = graph->work;
    const bool *jumps = find_jumps(graph);
    struct ir_graph *to = ir_graph_new(work);
    to->drawing = graph->drawing;
    struct smoother smoother = {jumps,
                                ir_find_varying(work, graph),
                                find_infinite(work, graph, jumps),
                                find_uneven(work, graph, jumps),
                                ir_add(to, (struct ir_node){.op = IR_PARAMETER,
                                                            .type = IR_REAL,
                                                            .size = places + 2,
                                                            .parameter = parameter,
                                                            .name = "widths"}),
                                NEW_ARRAY(work, struct smoothed, graph->nodes.count),
                                NEW_ARRAY(work, size_t *, graph->loops.count),
                                NEW_ARRAY(work, bool, graph->loops.count),
                                NULL};
    if (may_tilt)
        smoother.tilt = ir_binary(to, IR_LOOKUP, smoother.widths, ir_point(to, places));
    ir_rewrite(graph, to, smooth_node, &smoother);
    for (size_t i = 0; i < to->outputs.count; i++)
        to->outputs.items[i] =
            output_of(to, smoother.widths, smoother.values[graph->outputs.items[i]->id]);
    return to;
}
