#include "ir/ir.h"

#include <string.h>

#include "base/bounds.h"
#include "base/diagnostic.h"

struct ir_graph *ir_graph_new(struct work *work)
{
    struct ir_graph *graph = NEW(work, struct ir_graph);
    graph->work = work;
    return graph;
}

static struct ir_scope scope_union(struct ir_scope a, struct ir_scope b)
{
    return (struct ir_scope){a.depths | b.depths, a.depths > b.depths ? a.innermost : b.innermost};
}

static struct ir_scope scope_outside(struct ir_scope scope, const struct ir_loop *loop)
{
    scope.depths &= ~(UINT64_C(1) << loop->depth);
    scope.innermost = loop->outer;
    while (scope.innermost && !(scope.depths >> scope.innermost->depth & 1))
        scope.innermost = scope.innermost->outer;
    return scope;
}

static struct ir_scope scope_of(const struct ir_node *node)
{
    if (node->op == IR_STEP || node->op == IR_CARRIED)
        return (struct ir_scope){UINT64_C(1) << node->loop->depth, node->loop};
    /* Tables are made once a run, whatever else their loop depends on. */
    if (node->op == IR_COLLECT)
        return (struct ir_scope){0};
    struct ir_scope scope = node->loop ? node->loop->scope : (struct ir_scope){0};
    for (unsigned i = 0; i < ir_arity(node); i++)
        scope = scope_union(scope, node->operands[i]->scope);
    return scope;
}

static bool is_fixed(const struct ir_node *node)
{
    bool fixed =
        ir_op_info(node->op)->opencl || node->op == IR_CONSTANT || node->op == IR_PARAMETER;
    for (unsigned i = 0; i < ir_arity(node); i++)
        fixed = fixed && node->operands[i]->is_fixed;
    return fixed;
}

static enum ir_type type_of(const struct ir_node *draft)
{
    const struct ir_op_info *info = ir_op_info(draft->op);
    const char *same = strchr(info->operands, IR_ANY);
    if (info->result != IR_ANY)
        return info->result;
    if (same)
        return draft->operands[same - info->operands]->type;
    return ir_variable_of(draft) ? ir_variable_of(draft)->type : draft->type;
}

static void **place_of(struct ir_graph *graph, const struct ir_node *node)
{
    uint32_t key[IR_MOST_OPERANDS + 6] = {node->op, node->type, (uint32_t)node->index,
                                          node->loop ? (uint32_t)node->loop->id : 0};
    memcpy(&key[4], &node->number, sizeof node->number);
    for (unsigned i = 0; i < ir_arity(node); i++)
        key[6 + i] = (uint32_t)node->operands[i]->id;
    return map_place(graph->work, &graph->numbering, key, sizeof key);
}

static struct span current_span(const struct ir_graph *graph)
{
    return graph->span ? *graph->span : NO_SPAN;
}

struct ir_node *ir_add(struct ir_graph *graph, struct ir_node draft)
{
    draft.type = type_of(&draft);
    void **place = place_of(graph, &draft);
    if (*place)
        return *place;
    if (graph->nodes.count == LIMIT_IR_NODES)
        fail_limit(graph->work, current_span(graph), "repeat a step with `iterate` or `scan`",
                   "the program unfolds to more than", LIMIT_IR_NODES, "operations");

    struct ir_node *node = NEW(graph->work, struct ir_node);
    *node = draft;
    node->id = graph->nodes.count;
    node->scope = scope_of(node);
    node->is_fixed = is_fixed(node);
    node->span = graph->span;
    PUSH(graph->work, graph->nodes, node);
    return *place = node;
}

struct ir_node *ir_constant(struct ir_graph *graph, enum ir_type type, double number)
{
    return ir_add(graph, (struct ir_node){.op = IR_CONSTANT, .type = type, .number = number});
}

struct ir_node *ir_grid(struct ir_graph *graph, enum ir_grid grid)
{
    const char *name = grid == IR_GRID_FULL ? "times" : "dates";
    return ir_add(graph, (struct ir_node){.op = IR_GRID, .index = grid, .name = name});
}

struct ir_node *ir_unary(struct ir_graph *graph, enum ir_op op, struct ir_node *a)
{
    return ir_ternary(graph, op, a, NULL, NULL);
}

struct ir_node *ir_binary(struct ir_graph *graph, enum ir_op op, struct ir_node *a,
                          struct ir_node *b)
{
    return ir_ternary(graph, op, a, b, NULL);
}

struct ir_node *ir_ternary(struct ir_graph *graph, enum ir_op op, struct ir_node *a,
                           struct ir_node *b, struct ir_node *c)
{
    return ir_add(graph, (struct ir_node){.op = op, .operands = {a, b, c}});
}

struct ir_loop *ir_loop_open(struct ir_graph *graph, enum ir_loop_kind kind, struct ir_loop *outer)
{
    struct ir_loop *loop = NEW(graph->work, struct ir_loop);
    *loop = (struct ir_loop){.kind = kind,
                             .id = graph->loops.count,
                             .outer = outer,
                             .depth = outer ? outer->depth + 1 : 0};
    if (loop->depth == LIMIT_LOOP_DEPTH)
        fail_limit(graph->work, current_span(graph), NULL, "traces are nested in steps deeper than",
                   LIMIT_LOOP_DEPTH, "levels");
    PUSH(graph->work, graph->loops, loop);
    return loop;
}

size_t ir_loop_add_variable(struct ir_graph *graph, struct ir_loop *loop,
                            struct ir_variable variable)
{
    if (variable.initial)
        variable.type = variable.initial->type;
    PUSH(graph->work, loop->variables, variable);
    return loop->variables.count - 1;
}

void ir_loop_close(struct ir_loop *loop)
{
    struct ir_scope scope = {0};
    if (loop->begin)
        scope = scope_union(loop->begin->scope, loop->end->scope);
    for (size_t i = 0; i < loop->variables.count; i++) {
        const struct ir_variable *variable = &loop->variables.items[i];
        scope = scope_union(scope, scope_union(variable->initial->scope, variable->next->scope));
    }
    loop->scope = scope_outside(scope, loop);
    loop->is_closed = true;
}

struct ir_node *ir_step(struct ir_graph *graph, struct ir_loop *loop)
{
    return ir_add(graph, (struct ir_node){.op = IR_STEP, .loop = loop});
}

struct ir_node *ir_carried(struct ir_graph *graph, struct ir_loop *loop, size_t variable)
{
    return ir_add(graph, (struct ir_node){.op = IR_CARRIED, .loop = loop, .index = variable});
}

struct ir_node *ir_result(struct ir_graph *graph, struct ir_loop *loop, size_t variable)
{
    return ir_add(graph, (struct ir_node){.op = IR_RESULT, .loop = loop, .index = variable});
}

const struct ir_variable *ir_variable_of(const struct ir_node *node)
{
    bool is_variable = node->op == IR_CARRIED || node->op == IR_RESULT || node->op == IR_READ;
    return is_variable ? &node->loop->variables.items[node->index] : NULL;
}

struct ir_loop *ir_loop_of_point(const struct ir_node *point)
{
    if (point->op == IR_PREVIOUS)
        point = point->operands[0];
    return point->op == IR_STEP ? point->loop : NULL;
}
