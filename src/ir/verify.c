#include "ir/verify.h"

#include "base/diagnostic.h"
#include "ir/analysis.h"

static bool is_within(const struct ir_loop *inner, const struct ir_loop *outer)
{
    while (inner && inner != outer)
        inner = inner->outer;
    return inner == outer;
}

static bool fits(const struct ir_node *node, enum ir_type wanted, const struct ir_node *operand)
{
    if (wanted == IR_ANY || wanted == IR_TABLE)
        return wanted == IR_ANY || ir_is_table(operand);
    if (wanted == IR_OWN)
        return operand->type == node->type && operand->size == node->size;
    return operand->type == wanted && !ir_is_table(operand);
}

static const char *check_operands(const struct ir_graph *graph, const struct ir_node *node)
{
    const struct ir_op_info *info = ir_op_info(node->op);
    if (!node->type || node->type == IR_OWN)
        return "it has no type";
    for (unsigned i = 0; i < info->arity; i++) {
        const struct ir_node *operand = node->operands[i];

        if (operand->id >= node->id || graph->nodes.items[operand->id] != operand)
            return "an operand does not come before it";
        if (!fits(node, (enum ir_type)info->operands[i], operand))
            return "an operand has the wrong type";
        if (!is_within(node->op == IR_TABULATE ? node->loop : node->scope.innermost,
                       operand->scope.innermost))
            return "an operand belongs to another loop";
    }
    return NULL;
}

static const char *check_variable(const struct ir_node *node)
{
    const struct ir_variable *variable = ir_variable_of(node);
    if (variable->initial->type != node->type || variable->next->type != node->type)
        return "its variable changes type";
    size_t stepped = !variable->collects  ? variable->next->size
                     : node->loop->length ? node->loop->length * ir_width(variable->next)
                                          : IR_GRID_SIZED;
    if (variable->initial->size != variable->size || stepped != variable->size)
        return "its variable changes size";
    if (!is_within(node->loop->outer, variable->initial->scope.innermost) ||
        !is_within(node->loop, variable->next->scope.innermost))
        return "its variable belongs to another loop";
    if (ir_follows_loop(node) &&
        (variable->initial->id >= node->id || variable->next->id >= node->id))
        return "it comes before its loop";
    return NULL;
}

static const char *check_loop(const struct ir_node *node, enum ir_stage stage)
{
    const struct ir_loop *loop = node->loop;
    bool is_recipe = ir_is_recipe(loop);
    if (!loop->is_closed)
        return "its loop was never closed";
    if (is_recipe && stage >= IR_STAGE_FUSED)
        return "its recipe was not fused";
    if (ir_follows_loop(node) && is_recipe == (node->op == IR_RESULT))
        return "it does not suit its loop";
    enum ir_type end = loop->kind == IR_LOOP_WHILE ? IR_BOOL : IR_POINT;
    if (!is_recipe && (!loop->begin || loop->begin->type != IR_POINT || loop->end->type != end))
        return "its loop has no bounds";
    return ir_variable_of(node) ? check_variable(node) : NULL;
}

static const char *check_node(const struct ir_graph *graph, const struct ir_node *node,
                              enum ir_stage stage)
{
    if (ir_is_draw(node) && stage >= IR_STAGE_DRAWN)
        return "it was given no random words";
    const char *fault = check_operands(graph, node);
    return fault || !node->loop ? fault : check_loop(node, stage);
}

static _Noreturn void reject(struct work *work, const struct ir_node *node, const char *maker,
                             const char *fault)
{
    fail(work, ERROR_INTERNAL, node->span ? *node->span : NO_SPAN,
         "this is a bug in SPL; please report it", "%s made a faulty `%s` node: %s", maker,
         ir_op_info(node->op)->name, fault);
}

void ir_verify(struct work *work, const struct ir_graph *graph, enum ir_stage stage,
               const char *maker)
{
    const bool *live = ir_find_live(work, graph, graph->outputs, NULL).nodes;
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const char *fault = live[id] ? check_node(graph, graph->nodes.items[id], stage) : NULL;
        if (fault)
            reject(work, graph->nodes.items[id], maker, fault);
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        const struct ir_node *output = graph->outputs.items[i];
        if (output->type != IR_REAL || output->scope.depths)
            reject(work, output, maker, "it cannot be an output");
    }
}
