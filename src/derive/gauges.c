#include "derive/gauges.h"

#include <math.h>

#include "ir/rewrite.h"

enum {
    /* A process has a place for each half octave of time, from two hours to 256 years. */
    OCTAVES_BELOW_A_YEAR = 12,
    STRETCHES_OF_TIME = 40,
    USUAL_PLACES = 2048,
};

struct gauger {
    const bool *chosen;
    struct gauges *gauges;
    size_t room; /* for the places of one gauge */
};

static struct ir_node *real(struct ir_graph *graph, double number)
{
    return ir_constant(graph, IR_REAL, number);
}

static size_t count_stretches(const struct ir_node *node, const struct ir_loop *loop, size_t room)
{
    if (!(node->scope.depths >> loop->depth & 1) || !ir_is_recipe(loop))
        return 1;
    if (!loop->length)
        return room < STRETCHES_OF_TIME ? 1 : STRETCHES_OF_TIME;
    return loop->length < room ? loop->length : room;
}

static struct ir_node *stretch_of(struct ir_graph *graph, struct ir_loop *loop, size_t stretches)
{
    struct ir_node *step = ir_step(graph, loop);
    if (loop->length)
        return ir_binary(graph, IR_QUOTIENT, step,
                         ir_point(graph, (loop->length + stretches - 1) / stretches));
    struct ir_node *time = ir_binary(graph, IR_LOOKUP, ir_grid(graph, loop->grid), step);
    struct ir_node *place = ir_binary(
        graph, IR_ADD, real(graph, 2 * OCTAVES_BELOW_A_YEAR),
        ir_binary(graph, IR_MULTIPLY, ir_unary(graph, IR_LOG, time), real(graph, 2 / M_LN2)));
    place = ir_binary(graph, IR_MIN, ir_binary(graph, IR_MAX, place, real(graph, 0)),
                      real(graph, STRETCHES_OF_TIME - 1));
    return ir_binary(graph, IR_INDEX, ir_unary(graph, IR_FLOOR, place),
                     real(graph, STRETCHES_OF_TIME));
}

static struct ir_node *take_places(const struct ir_rewriter *rewriter, const struct ir_node *old)
{
    const struct gauger *gauger = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    struct ir_node *place = ir_point(graph, gauger->gauges->places);
    size_t count = 1;
    for (const struct ir_loop *loop = old->scope.innermost; loop; loop = loop->outer) {
        size_t stretches = count_stretches(old, loop, gauger->room / count);
        if (stretches > 1)
            place = ir_flatten(graph, stretch_of(graph, rewriter->loops[loop->id], stretches),
                               count, place);
        count *= stretches;
    }
    PUSH(graph->work, gauger->gauges->starts, gauger->gauges->places);
    gauger->gauges->places += count;
    return place;
}

/* The nearest value of the first operand at which the node turns. */
static struct ir_node *edge_of(struct ir_graph *graph, const struct ir_node *node)
{
    struct ir_node *x = node->operands[0], *y = node->operands[1];
    switch (node->op) {
    case IR_ABS:
        return real(graph, 0);
    case IR_FLOOR:
        return ir_unary(graph, IR_ROUND, x);
    case IR_ROUND:
        return ir_binary(graph, IR_ADD, ir_unary(graph, IR_FLOOR, x), real(graph, 0.5));
    default:
        return y;
    }
}

static struct ir_node *gauged(const struct ir_rewriter *rewriter, const struct ir_node *old,
                              struct ir_node draft)
{
    struct ir_graph *graph = rewriter->to;
    struct ir_node *edge = edge_of(graph, &draft);
    draft.operands[0] =
        ir_ternary(graph, IR_GAUGE, draft.operands[0], edge, take_places(rewriter, old));
    return ir_add(graph, draft);
}

static struct ir_node *add_gauge(struct ir_rewriter *rewriter, const struct ir_node *old,
                                 struct ir_node draft)
{
    const struct gauger *gauger = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    if (!gauger->chosen[old->id])
        return ir_add(graph, draft);
    if (old->op != IR_MOD)
        return gauged(rewriter, old, draft);
    struct ir_node *x = draft.operands[0], *y = draft.operands[1];
    struct ir_node times = {.op = IR_FLOOR, .operands = {ir_binary(graph, IR_DIVIDE, x, y)}};
    return ir_binary(graph, IR_SUBTRACT, x,
                     ir_binary(graph, IR_MULTIPLY, gauged(rewriter, old, times), y));
}

struct ir_graph *gauges_add(const struct ir_graph *graph, const bool *chosen, struct gauges *gauges)
{
    size_t count = 1;
    for (size_t id = 0; id < graph->nodes.count; id++)
        count += chosen[id];
    struct ir_graph *to = ir_graph_new(graph->work);
    to->drawing = graph->drawing;
    *gauges = (struct gauges){0};
    ir_rewrite(graph, to, add_gauge,
               &(struct gauger){chosen, gauges, STRETCHES_OF_TIME + USUAL_PLACES / count});
    return to;
}
