#include "ir/ir.h"

#include <string.h>

#include "base/bounds.h"
#include "base/diagnostic.h"

#include "ir/evaluate.h"
#include "ir/guide.h"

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

/* The analyser cannot see that an operator decides which operands and loop a node has.
 * NOLINTBEGIN(clang-analyzer-core.NullDereference) */
static struct ir_scope scope_of(const struct ir_node *node)
{
    if (node->op == IR_STEP || node->op == IR_CARRIED)
        return (struct ir_scope){UINT64_C(1) << node->loop->depth, node->loop};
    /* A table needs only its operand, whatever else its loop depends on. */
    if (node->op == IR_TABULATE)
        return scope_outside(node->operands[0]->scope, node->loop);
    struct ir_scope scope = node->loop ? ir_variable_of(node)->scope : (struct ir_scope){0};
    for (unsigned i = 0; i < ir_arity(node); i++)
        scope = scope_union(scope, node->operands[i]->scope);
    return scope;
}

/* Sets `is_fixed`, `is_known` and `known`. */
static void learn_value(struct ir_node *node)
{
    bool is_pure = ir_op_info(node->op)->opencl;
    node->is_known = is_pure || node->op == IR_CONSTANT || node->op == IR_LITERAL;
    node->is_fixed = node->is_known || (node->op == IR_PARAMETER && !node->is_fitted);
    union ir_cell cells[IR_MOST_OPERANDS] = {0}, result = {.number = node->number};
    for (unsigned i = 0; i < ir_arity(node); i++) {
        node->is_fixed &= node->operands[i]->is_fixed;
        node->is_known &= node->operands[i]->is_known;
        cells[i].number = node->operands[i]->known;
    }
    if (is_pure && node->is_known)
        ir_evaluate(node->op, &result, (const union ir_cell *[]){cells, cells + 1, cells + 2}, 1);
    node->known = result.number;
}

static enum ir_type type_of(const struct ir_node *draft)
{
    const struct ir_op_info *info = ir_op_info(draft->op);
    const char *own = strchr(info->operands, IR_OWN);
    if (info->result != IR_OWN)
        return info->result;
    if (ir_variable_of(draft))
        return ir_variable_of(draft)->type;
    return info->arity ? draft->operands[own ? own - info->operands : 0]->type : draft->type;
}

static size_t size_of(const struct ir_node *draft)
{
    const struct ir_variable *variable = ir_variable_of(draft);
    switch (draft->op) {
    case IR_STORE:
        return draft->loop->length * (variable->size ? variable->size : 1);
    case IR_TABULATE:
        return draft->loop->length ? draft->loop->length * ir_width(draft->operands[0])
                                   : IR_GRID_SIZED;
    case IR_GRID:
        return IR_GRID_SIZED;
    case IR_ITEM:
        return ir_width(draft->operands[0]) + draft->operands[1]->size;
    case IR_PACK:
    case IR_ACCUMULATE:
        return draft->operands[0]->size;
    case IR_GUIDE:
        return ir_guide_size(draft->operands[0]->size);
    case IR_PICK:
        return draft->operands[1]->size;
    case IR_NORMALS:
    case IR_UNIFORMS:
    case IR_ZEROS:
    case IR_SLICE:
        return draft->size;
    default:
        if (ir_transforms_table(draft))
            return draft->operands[0]->size;
        return variable ? variable->size : ir_arity(draft) ? 0 : draft->size;
    }
}

static void **place_of(struct ir_graph *graph, const struct ir_node *node)
{
    uint32_t key[IR_MOST_OPERANDS + 8] = {node->op, node->type, (uint32_t)node->size,
                                          (uint32_t)node->attribute,
                                          node->loop ? (uint32_t)node->loop->id : 0};
    memcpy(&key[5], &node->number, sizeof node->number);
    key[7] = (uint32_t)node->window;
    for (unsigned i = 0; i < ir_arity(node); i++)
        key[8 + i] = (uint32_t)node->operands[i]->id;
    return map_place(graph->work, &graph->numbering, key, sizeof key);
}

/* NOLINTEND(clang-analyzer-core.NullDereference) */

static struct span current_span(const struct ir_graph *graph)
{
    return graph->span ? *graph->span : NO_SPAN;
}

struct ir_node *ir_add(struct ir_graph *graph, struct ir_node draft)
{
    draft.type = type_of(&draft);
    draft.size = size_of(&draft);
    if (draft.size > LIMIT_TABLE_NUMBERS && draft.size != IR_GRID_SIZED)
        fail_limit(graph->work, current_span(graph), NULL, "this vector has to keep more than",
                   LIMIT_TABLE_NUMBERS, "numbers");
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
    learn_value(node);
    node->span = graph->span;
    PUSH(graph->work, graph->nodes, node);
    return *place = node;
}

struct ir_node *ir_constant(struct ir_graph *graph, enum ir_type type, double number)
{
    return ir_add(graph, (struct ir_node){.op = IR_CONSTANT, .type = type, .number = number});
}

struct ir_node *ir_point(struct ir_graph *graph, size_t index)
{
    return ir_constant(graph, IR_POINT, (double)index);
}

struct ir_node *ir_column(struct ir_graph *graph, size_t index)
{
    return ir_add(graph, (struct ir_node){.op = IR_COLUMN, .type = IR_REAL, .parameter = index});
}

struct ir_node *ir_blank(struct ir_graph *graph, enum ir_type type, size_t size)
{
    return ir_add(
        graph, (struct ir_node){.op = size ? IR_BLANK : IR_CONSTANT, .type = type, .size = size});
}

struct ir_node *ir_flatten(struct ir_graph *graph, struct ir_node *row, size_t length,
                           struct ir_node *point)
{
    return ir_is_constant(row, 0)
               ? point
               : ir_ternary(graph, IR_FLATTEN, row, ir_point(graph, length), point);
}

struct ir_node *ir_place_of_steps(struct ir_graph *graph, struct ir_scope scope)
{
    struct ir_loop *loop = scope.innermost;
    if (!loop)
        return ir_point(graph, 0);
    struct ir_node *row = ir_place_of_steps(graph, scope_outside(scope, loop));
    return ir_flatten(graph, row, loop->length, ir_step(graph, loop));
}

struct ir_node *ir_pack(struct ir_graph *graph, ir_node_list items)
{
    struct ir_node *list = ir_add(graph, (struct ir_node){.op = IR_END});
    for (size_t i = items.count; i-- > 0;)
        list = ir_binary(graph, IR_ITEM, items.items[i], list);
    return ir_unary(graph, IR_PACK, list);
}

struct ir_node *ir_slice(struct ir_graph *graph, struct ir_node *table, struct ir_node *from,
                         size_t size)
{
    enum ir_op op = size ? IR_SLICE : IR_LOOKUP;
    return ir_add(graph, (struct ir_node){.op = op, .size = size, .operands = {table, from}});
}

struct ir_node *ir_search(struct ir_graph *graph, struct ir_node *knots, struct ir_node *x)
{
    return ir_ternary(graph, IR_SEARCH, knots, ir_point(graph, knots->size), x);
}

struct ir_node *ir_grid(struct ir_graph *graph, enum ir_grid grid)
{
    static const char *const names[IR_GRID_COUNT] = {"times", "dates", "times", "held", "paused"};
    return ir_add(graph, (struct ir_node){.op = IR_GRID, .grid = grid, .name = names[grid]});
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
                             .first_node = graph->nodes.count,
                             .outer = outer,
                             .depth = outer ? outer->depth + 1 : 0};
    if (loop->depth == LIMIT_LOOP_DEPTH)
        fail_limit(graph->work, current_span(graph), NULL,
                   "traces and vectors are nested in each other deeper than", LIMIT_LOOP_DEPTH,
                   "levels");
    PUSH(graph->work, graph->loops, loop);
    return loop;
}

size_t ir_loop_add_variable(struct ir_graph *graph, struct ir_loop *loop,
                            struct ir_variable variable)
{
    if (variable.initial) {
        variable.type = variable.initial->type;
        variable.size = variable.initial->size;
    }
    PUSH(graph->work, loop->variables, variable);
    return loop->variables.count - 1;
}

static struct ir_scope direct_scope(const struct ir_variable *variable)
{
    return scope_union(variable->initial->scope, variable->next->scope);
}

void ir_loop_close(struct ir_loop *loop)
{
    struct ir_scope scope = {0};
    if (loop->begin)
        scope = scope_union(loop->begin->scope, loop->end->scope);
    for (size_t i = 0; i < loop->variables.count; i++)
        scope = scope_union(scope, direct_scope(&loop->variables.items[i]));
    loop->scope = scope_outside(scope, loop);
    for (size_t i = 0; i < loop->variables.count; i++)
        loop->variables.items[i].scope = loop->scope;
    loop->is_closed = true;
}

void ir_loop_narrow(struct ir_graph *graph, struct ir_loop *loop)
{
    if (!loop->scope.depths)
        return;
    size_t *visitors = NEW_ARRAY(graph->work, size_t, graph->nodes.count - loop->first_node);
    ir_node_list pending = {0};
    for (size_t i = 0; i < loop->variables.count; i++) {
        struct ir_variable *variable = &loop->variables.items[i];
        struct ir_scope scope = direct_scope(variable);
        PUSH(graph->work, pending, variable->next);
        while (pending.count) {
            const struct ir_node *node = pending.items[--pending.count];
            if (node->id < loop->first_node || visitors[node->id - loop->first_node] == i + 1 ||
                (node->loop && !node->loop->is_closed))
                continue;
            visitors[node->id - loop->first_node] = i + 1;
            if (node->op == IR_CARRIED && node->loop == loop)
                scope = scope_union(scope, direct_scope(ir_variable_of(node)));
            struct ir_node *sources[IR_MOST_SOURCES];
            for (unsigned j = ir_sources(node, sources); j-- > 0;)
                PUSH(graph->work, pending, sources[j]);
        }
        variable->scope = scope_outside(scope, loop);
    }
}

struct ir_scope ir_scope_with_state(struct ir_scope scope)
{
    for (const struct ir_loop *loop = scope.innermost; loop; loop = loop->outer)
        if (scope.depths >> loop->depth & 1)
            scope.depths |= loop->scope.depths;
    return scope;
}

struct ir_node *ir_step(struct ir_graph *graph, struct ir_loop *loop)
{
    return ir_add(graph, (struct ir_node){.op = IR_STEP, .loop = loop});
}

struct ir_node *ir_carried(struct ir_graph *graph, struct ir_loop *loop, size_t variable)
{
    return ir_add(graph, (struct ir_node){.op = IR_CARRIED, .loop = loop, .variable = variable});
}

struct ir_node *ir_result(struct ir_graph *graph, struct ir_loop *loop, size_t variable)
{
    return ir_add(graph, (struct ir_node){.op = IR_RESULT, .loop = loop, .variable = variable});
}

struct ir_node *ir_store(struct ir_graph *graph, struct ir_loop *loop, size_t variable)
{
    return ir_add(graph, (struct ir_node){.op = IR_STORE, .loop = loop, .variable = variable});
}

const struct ir_variable *ir_variable_of(const struct ir_node *node)
{
    bool is_variable = node->loop && node->op != IR_STEP && node->op != IR_TABULATE;
    return is_variable ? &node->loop->variables.items[node->variable] : NULL;
}

struct ir_node *ir_extent_of(const struct ir_node *node)
{
    if (node->op != IR_READ && node->op != IR_STORE)
        return NULL;
    const struct ir_variable *variable = ir_variable_of(node);
    bool is_shared = variable->extent && (variable->extent->scope.depths & ~variable->scope.depths);
    return is_shared ? NULL : variable->extent;
}

unsigned ir_sources(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES])
{
    unsigned count = 0;
    for (; count < ir_arity(node); count++)
        sources[count] = node->operands[count];
    const struct ir_variable *variable = ir_variable_of(node);
    if (variable) {
        sources[count++] = variable->initial;
        sources[count++] = variable->next;
    }
    if (ir_extent_of(node))
        sources[count++] = ir_extent_of(node);
    if (node->loop && node->loop->begin) {
        sources[count++] = node->loop->begin;
        sources[count++] = node->loop->end;
    }
    return count;
}

struct ir_loop *ir_loop_around(const struct ir_node *node, enum ir_loop_kind kind)
{
    struct ir_loop *loop = node->scope.innermost;
    while (loop && (loop->kind != kind || !(node->scope.depths >> loop->depth & 1)))
        loop = loop->outer;
    return loop;
}

struct ir_loop *ir_loop_of_point(const struct ir_node *point)
{
    if (point->op == IR_PREVIOUS)
        point = point->operands[0];
    return point->op == IR_STEP ? point->loop : NULL;
}
