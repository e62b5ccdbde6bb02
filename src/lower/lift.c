/* Lifting: an operation on traces or vectors is that operation at each time or element. */
#include "lower/lowering.h"

static struct value *operate_on_scalars(struct lowering *lowering, enum ir_op op,
                                        struct value *const *operands, size_t count)
{
    struct ir_node draft = {.op = op};
    bool chooses_bool = op == IR_CHOOSE && operands[1]->node->type != operands[2]->node->type;
    for (size_t i = 0; i < count; i++) {
        struct ir_node *node = operands[i]->node;
        /* Only an element of an empty vector is a real where a Bool should be. */
        if (node->type == IR_REAL && (chooses_bool || ir_op_info(op)->operands[i] == IR_BOOL))
            node = ir_binary(lowering->graph, IR_UNEQUAL, node, node);
        draft.operands[i] = node;
    }
    struct ir_node *exact =
        op == IR_SUBTRACT ? trace_previous_time(draft.operands[0], draft.operands[1]) : NULL;
    if (exact)
        return value_scalar(lowering, exact);
    struct ir_node *result = ties_add(lowering, draft);
    if (result->type == IR_BOOL)
        PUSH(lowering->work, lowering->conditions, result);
    return value_scalar(lowering, result);
}

static struct value *choose_plainly(struct lowering *lowering, struct value *const *operands)
{
    struct value *yes = operands[1], *no = operands[2];
    const struct value *shape = yes->kind == VALUE_SCALAR ? no : yes;
    if (shape->kind == VALUE_SCALAR)
        return operate_on_scalars(lowering, IR_CHOOSE, operands, 3);
    if (value_is_distribution(shape))
        return value_new(lowering, VALUE_EITHER, operands, 3);

    struct value *result = value_like(lowering, shape);
    for (size_t i = 0; i < shape->count; i++)
        result->parts[i] = lift_choice(lowering, operands[0],
                                       is_missing(yes) ? yes : value_part_like(shape, yes, i),
                                       is_missing(no) ? no : value_part_like(shape, no, i));
    return result;
}

static struct value *operate_on_elements(struct lowering *lowering,
                                         const struct traversal *traversal, struct value *state,
                                         struct value *const *elements)
{
    (void)state;
    return lift_operate(lowering, *(const struct operation *)traversal->data, elements,
                        traversal->count);
}

struct value *lift_operate(struct lowering *lowering, struct operation operation,
                           struct value *const *operands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (value_is_function(operands[i])) {
            struct value *pointwise = value_new(lowering, VALUE_POINTWISE, operands, count);
            pointwise->operation = operation;
            return pointwise;
        }
    }
    for (size_t i = 0; i < count && operation.kind <= OPERATION_CHOOSE; i++)
        if (value_is_vector(operands[i]))
            return lower_traverse(lowering, (struct traversal){operate_on_elements, operands, count,
                                                               .data = &operation});
    switch (operation.kind) {
    case OPERATION_COMPONENT:
    case OPERATION_FIELD:
        if (is_missing(operands[0]))
            return operands[0];
        return operation.field ? value_field(operands[0], operation.field)
                               : operands[0]->parts[operation.component];
    case OPERATION_INDEX:
        return value_index(lowering, operands[0], operands[1]->node);
    case OPERATION_CHOOSE:
        return choose_plainly(lowering, operands);
    case OPERATION_APPLY:
        return lower_apply(lowering, operation.function, operands[0]);
    case OPERATION_IR:
        break;
    }
    return operate_on_scalars(lowering, operation.op, operands, count);
}

struct value *lift_choice(struct lowering *lowering, struct value *condition, struct value *yes,
                          struct value *no)
{
    lower_enter(lowering);
    struct value *operands[] = {condition, yes, no};
    return lower_leave(
        lowering,
        lift_operate(lowering, (struct operation){.kind = OPERATION_CHOOSE}, operands, 3));
}

struct value *lift_apply(struct lowering *lowering, const struct value *pointwise,
                         struct value *argument)
{
    struct value **operands = NEW_ARRAY(lowering->work, struct value *, pointwise->count);
    for (size_t i = 0; i < pointwise->count; i++) {
        struct value *part = pointwise->parts[i];
        operands[i] = value_is_function(part) ? lower_apply(lowering, part, argument) : part;
    }
    /* The read belongs to the caller, but the operation to the place that wrote it. */
    const struct span *caller = lowering->graph->span;
    lowering->graph->span = pointwise->site;
    struct value *result = lift_operate(lowering, pointwise->operation, operands, pointwise->count);
    lowering->graph->span = caller;
    if (result->kind == VALUE_SCALAR && !result->node->name)
        result->node->name = pointwise->name;
    return result;
}
