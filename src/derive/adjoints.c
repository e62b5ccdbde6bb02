#include "derive/adjoints.h"

/* An adjoint from outside a level, and the variable that carries it. */
struct passenger {
    struct adjoint *adjoint;
    size_t variable;
};

struct adjoints *adjoints_new(const struct ir_graph *from, struct ir_graph *to)
{
    struct adjoints *adjoints = NEW(to->work, struct adjoints);
    *adjoints = (struct adjoints){to, NEW_ARRAY(to->work, struct adjoint, from->nodes.count),
                                  NEW_ARRAY(to->work, struct level *, from->loops.count),
                                  .level = &adjoints->top};
    return adjoints;
}

void adjoints_enter(struct adjoints *adjoints, struct ir_loop *loop, const struct ir_loop *source)
{
    struct level *level = NEW(adjoints->graph->work, struct level);
    *level = (struct level){loop, .outer = adjoints->level};
    adjoints->level = level;
    if (source)
        adjoints->homes[source->id] = level;
}

void adjoints_leave(struct adjoints *adjoints)
{
    const struct level *level = adjoints->level;
    const struct passenger *first = level->passengers.items;
    for (size_t i = 0; i < level->passengers.count; i++)
        level->loop->variables.items[first[i].variable].next = first[i].adjoint->sum;
    ir_loop_close(level->loop);
    for (size_t i = 0; i < level->passengers.count; i++)
        *first[i].adjoint = (struct adjoint){
            ir_result(adjoints->graph, level->loop, first[i].variable), .level = level->outer};
    adjoints->level = level->outer;
}

static struct ir_node *accumulate(struct ir_graph *graph, struct ir_node *sums,
                                  struct ir_node *point, struct ir_node *value)
{
    return ir_ternary(graph, IR_ACCUMULATE, sums, point, value);
}

/* The analyser cannot see that an adjoint's level encloses the current one.
 * NOLINTBEGIN(clang-analyzer-core.NullDereference) */
struct ir_node *adjoint_sum(const struct adjoints *adjoints, struct adjoint adjoint, size_t size)
{
    struct ir_graph *graph = adjoints->graph;
    if (adjoint.sum && !adjoint.is_borrowed)
        return adjoint.sum;
    if (!size)
        return ir_constant(graph, IR_REAL, 0);
    struct ir_loop *loop = (adjoint.level ? adjoint.level : adjoints->level)->loop;
    struct ir_node *start = ir_point(graph, 0), *anchor = loop ? ir_step(graph, loop) : start;
    struct ir_node *zeros = ir_add(graph, (struct ir_node){.op = IR_ZEROS,
                                                           .size = size,
                                                           .serial = graph->nodes.count,
                                                           .operands = {anchor},
                                                           .name = "adjoints"});
    return adjoint.sum ? accumulate(graph, zeros, start, adjoint.sum) : zeros;
}

static void bring(struct adjoints *adjoints, struct adjoint *adjoint, size_t size,
                  struct level *level)
{
    if (adjoint->level == level)
        return;
    bring(adjoints, adjoint, size, level->outer);
    struct ir_variable carrier = {
        .initial = adjoint_sum(adjoints, *adjoint, size), .accumulates = size, .name = "adjoint"};
    size_t variable = ir_loop_add_variable(adjoints->graph, level->loop, carrier);
    PUSH(adjoints->graph->work, level->passengers, {adjoint, variable});
    *adjoint = (struct adjoint){ir_carried(adjoints->graph, level->loop, variable), .level = level};
}

/* NOLINTEND(clang-analyzer-core.NullDereference) */

struct adjoint *adjoint_of(struct adjoints *adjoints, const struct ir_node *node)
{
    struct adjoint *adjoint = &adjoints->of_nodes[node->id];
    const struct ir_loop *home = node->scope.innermost;
    if (!adjoint->level)
        adjoint->level = home ? adjoints->homes[home->id] : &adjoints->top;
    bring(adjoints, adjoint, node->size, adjoints->level);
    return adjoint;
}

void adjoint_add_at(struct adjoints *adjoints, const struct ir_node *table, struct ir_node *point,
                    struct ir_node *value)
{
    struct adjoint *adjoint = adjoint_of(adjoints, table);
    adjoint->sum =
        accumulate(adjoints->graph, adjoint_sum(adjoints, *adjoint, table->size), point, value);
    adjoint->is_borrowed = false;
}

void adjoint_add(struct adjoints *adjoints, const struct ir_node *node, struct ir_node *value)
{
    struct adjoint *adjoint = adjoint_of(adjoints, node);
    if (!adjoint->sum)
        *adjoint = (struct adjoint){value, adjoint->level, .is_borrowed = node->size};
    else if (node->size)
        adjoint_add_at(adjoints, node, ir_point(adjoints->graph, 0), value);
    else
        adjoint->sum = ir_binary(adjoints->graph, IR_ADD, adjoint->sum, value);
}

struct adjoint adjoint_take(struct adjoints *adjoints, const struct ir_node *node)
{
    struct adjoint adjoint = adjoints->of_nodes[node->id];
    adjoints->of_nodes[node->id] = (struct adjoint){0};
    return adjoint;
}
