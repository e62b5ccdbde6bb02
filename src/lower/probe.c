/* Copies what a step computes from its time into a graph of its own, which the host can run for any
 * time before there is a grid. What only a path knows is NaN there, so `&&` and `||` still tell
 * what they can. Both `t` and `t - dt` become the time. */
#include <math.h>

#include "ir/rewrite.h"
#include "lower/lowering.h"

struct watched {
    const struct ir_node *node;
    enum ir_watch watch;
    const struct ir_loop *sequence; /* the innermost one that it depends on */
};

struct copying {
    const struct probe_request *request;
    bool *given;
};

static size_t collect(struct ir_graph *graph, struct ir_loop *loop, struct ir_node *value)
{
    struct ir_variable variable = {.initial = ir_blank(graph, IR_REAL, value->size), .next = value};
    return ir_loop_add_variable(graph, loop, variable);
}

static struct ir_node *no_value(struct ir_graph *graph, const struct ir_node *old)
{
    struct ir_node *none = ir_constant(graph, old->type, old->type == IR_POINT ? -1 : NAN);
    if (!old->size)
        return none;
    struct ir_loop *loop = ir_loop_open(graph, IR_LOOP_SEQUENCE, NULL);
    loop->length = old->size;
    collect(graph, loop, none);
    ir_loop_close(loop);
    return ir_store(graph, loop, 0);
}

static struct ir_node *copy_node(struct ir_rewriter *rewriter, const struct ir_node *old,
                                 struct ir_node draft)
{
    const struct copying *copying = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    if (!copying->given[old->id])
        return ir_add(graph, draft);
    if (old == copying->request->unknown)
        return ir_column(graph, IR_PROBE_UNKNOWN);
    if (trace_is_dt(old))
        return ir_column(graph, IR_PROBE_STEP);
    return trace_of_clock(old) && copying->request->is_timed[old->id]
               ? ir_column(graph, IR_PROBE_TIME)
               : no_value(graph, old);
}

/* Returns false if the operator has no branches. */
static bool watch_for(enum ir_op op, enum ir_watch *watch)
{
    bool is_periodic =
        op == IR_FLOOR || op == IR_ROUND || op == IR_MOD || op == IR_SIN || op == IR_COS;
    *watch = is_periodic ? IR_WATCH_FLOOR : IR_WATCH_SIGN;
    /* A sum has none, but its square turns where it is 0. */
    return is_periodic || ir_compares(op) || op == IR_MIN || op == IR_MAX || op == IR_ABS ||
           op == IR_ADD || op == IR_SUBTRACT || op == IR_SEARCH;
}

/* How far the time is from each knot that a bisection would try. The first of these to change its
 * sign does so at one knot, and so linearly. */
static struct ir_node *bisection_gaps(struct ir_graph *graph, struct ir_node *search)
{
    struct ir_node *knots = search->operands[0], *x = search->operands[2];
    x = x->op == IR_SNAP ? x->operands[0] : x;
    struct ir_node *found = ir_search(graph, knots, x), *last = ir_point(graph, knots->size - 1);
    ir_node_list gaps = {0};
    size_t leap = 1;
    while (2 * leap < knots->size)
        leap *= 2;
    for (; leap; leap /= 2) {
        struct ir_node *block = ir_binary(graph, IR_QUOTIENT, found, ir_point(graph, 2 * leap));
        struct ir_node *tried = ir_flatten(graph, block, 2 * leap, ir_point(graph, leap));
        struct ir_node *knot =
            ir_binary(graph, IR_LOOKUP, knots, ir_binary(graph, IR_SOONER, tried, last));
        PUSH(graph->work, gaps, ir_binary(graph, IR_SUBTRACT, knot, x));
    }
    return ir_pack(graph, gaps);
}

static struct ir_node *watched_value(const struct ir_rewriter *rewriter, struct watched watched)
{
    struct ir_graph *graph = rewriter->to;
    const struct ir_node *old = watched.node;
    if (watched.watch >= IR_WATCH_END)
        return ir_unary(graph, IR_INDICATOR, rewriter->nodes[old->id]);
    struct ir_node *copy = rewriter->nodes[old->id], *a = copy->operands[0], *b = copy->operands[1];
    a = a->op == IR_SNAP ? a->operands[0] : a;
    switch (old->op) {
    case IR_ADD:
        return copy;
    case IR_SEARCH:
        return bisection_gaps(graph, copy);
    case IR_ABS:
    case IR_FLOOR:
        return a;
    case IR_ROUND:
        return ir_binary(graph, IR_ADD, a, ir_constant(graph, IR_REAL, 0.5));
    case IR_MOD:
        return ir_binary(graph, IR_DIVIDE, a, b);
    case IR_SIN:
    case IR_COS:
        return ir_binary(graph, IR_DIVIDE, a, ir_constant(graph, IR_REAL, M_PI / 2));
    default:
        return ir_binary(graph, IR_SUBTRACT, a, b);
    }
}

/* Turns each value that depends on the loop into the table of all its steps. */
static void close_collecting(const struct ir_rewriter *rewriter, const struct ir_loop *old,
                             ir_node_list values)
{
    struct ir_loop *loop = rewriter->loops[old->id];
    size_t variable = loop ? loop->variables.count : 0;
    for (size_t i = 0; loop && i < values.count; i++)
        if (values.items[i]->scope.innermost == loop)
            collect(rewriter->to, loop, values.items[i]);
    if (!loop || variable == loop->variables.count)
        return;
    ir_rewrite_close(rewriter, old);
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i]->scope.innermost == loop)
            values.items[i] = ir_store(rewriter->to, loop, variable++);
}

/* The state of an outer fold is left out, as it may need the result of the loop being copied. */
static bool *find_given(struct work *work, const struct ir_graph *graph,
                        const struct probe_request *request, const struct ir_loop *sequence)
{
    bool *given = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        given[id] = request->is_hidden[id] || node == request->unknown || trace_of_clock(node) ||
                    trace_is_dt(node);
        for (const struct ir_loop *loop = sequence; loop && node->op == IR_CARRIED;
             loop = loop->outer)
            given[id] |= node->loop == loop->outer;
    }
    return given;
}

/* Fills in the outputs that lie in the same sequence as the first. Each sequence gets a copy of its
 * own, so that nothing has yet taken its result, and it can be given more variables. */
static void copy_group(const struct ir_graph *from, const struct probe_request *request,
                       const struct watched *watched, struct ir_graph *to, ir_node_list outputs)
{
    struct work *work = to->work;
    const struct ir_loop *sequence = watched->sequence;
    struct ir_graph part = *from;
    ir_node_list values = part.outputs = (ir_node_list){0};
    for (size_t i = 0; i < outputs.count; i++)
        if (watched[i].sequence == sequence)
            PUSH(work, part.outputs, from->nodes.items[watched[i].node->id]);
    struct copying copying = {request, find_given(work, from, request, sequence)};
    const struct ir_rewriter *rewriter =
        ir_rewrite_above(&part, copying.given, to, copy_node, &copying);
    for (size_t i = 0; i < outputs.count; i++)
        if (watched[i].sequence == sequence)
            PUSH(work, values, watched_value(rewriter, watched[i]));
    for (const struct ir_loop *loop = sequence; loop; loop = loop->outer)
        close_collecting(rewriter, loop, values);
    for (size_t i = 0, next = 0; i < outputs.count; i++)
        if (watched[i].sequence == sequence)
            outputs.items[i] = values.items[next++];
}

/* A snap's target would add switches of its own, and so would the search for a frozen value. */
static unsigned follow_time(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES],
                            const void *data)
{
    const struct probe_request *request = data;
    if (!request->is_timed[node->id] || node == request->unknown || trace_of_clock(node) ||
        node->op == IR_FROZEN)
        return 0;
    unsigned count = ir_sources(node, sources);
    return node->op == IR_SNAP ? 1 : count;
}

struct time_probe probe_new(struct lowering *lowering, struct probe_request request)
{
    struct work *work = lowering->work;
    struct ir_graph from = *lowering->graph;
    from.outputs = request.roots;
    const bool *is_needed = ir_mark_from_outputs(work, &from, follow_time, &request);
    LIST(struct watched) watched = {0};
    for (size_t id = 0; id < from.nodes.count; id++) {
        const struct ir_node *node = from.nodes.items[id];
        if (!is_needed[id] || !request.is_timed[id] || node == request.unknown ||
            trace_of_clock(node) || ir_loop_around(node, IR_LOOP_WHILE))
            continue;
        const struct ir_loop *sequence = ir_loop_around(node, IR_LOOP_SEQUENCE);
        enum ir_watch watch;
        if (watch_for(node->op, &watch))
            PUSH(work, watched, {node, watch, sequence});
        if (request.conditions && request.conditions[id])
            PUSH(work, watched, {node, request.conditions[id], sequence});
    }
    if (!watched.count)
        return (struct time_probe){0};

    struct ir_graph *graph = ir_graph_new(work);
    enum ir_watch *watches = NEW_ARRAY(work, enum ir_watch, watched.count);
    const struct ir_node **nodes = NEW_ARRAY(work, const struct ir_node *, watched.count);
    struct ir_node **outputs = NEW_ARRAY(work, struct ir_node *, watched.count);
    for (size_t i = 0; i < watched.count; i++) {
        watches[i] = watched.items[i].watch;
        nodes[i] = watched.items[i].node;
        if (!outputs[i])
            copy_group(&from, &request, watched.items + i, graph,
                       (ir_node_list){outputs + i, watched.count - i});
    }
    graph->outputs = (ir_node_list){outputs, watched.count};
    return (struct time_probe){graph, watches, nodes};
}
