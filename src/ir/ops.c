#include "ir/ops.h"

#include <stddef.h>

#define STRUCTURAL(op, name, operands, result) \
    {name, operands, sizeof(operands) - 1, IR_##result, IR_FORM_SCALAR, NULL},
#define PURE(op, name, operands, result, form, opencl, host) \
    {name, operands, sizeof(operands) - 1, IR_##result, IR_FORM_##form, opencl},

static const struct ir_op_info ops[] = {IR_STRUCTURAL_OPS(STRUCTURAL) IR_PURE_OPS(PURE)};

const struct ir_op_info *ir_op_info(enum ir_op op)
{
    return &ops[op];
}

unsigned ir_op_cost(enum ir_op op)
{
    switch (op) {
    case IR_DIVIDE:
        return 8;
    case IR_SQRT:
    case IR_EXP_OF_INCREMENT:
    case IR_EXP_FOLLOWING:
    case IR_SEARCH:
    case IR_GUIDED_SEARCH:
        return 16;
    case IR_EXP:
    case IR_LOG:
        return 24;
    case IR_POWER:
    case IR_POWER_BY_LOG:
    case IR_SIN:
    case IR_COS:
    case IR_TAN:
    case IR_TANH:
    case IR_ATAN:
    case IR_MOD:
    case IR_NORMAL_CDF:
    case IR_LOCATE:
        return 64;
    default:
        return 1;
    }
}

bool ir_op_is_the_drivers(enum ir_op op)
{
    return op == IR_POWER || op == IR_POWER_BY_LOG || op == IR_SIN || op == IR_COS ||
           op == IR_TAN || op == IR_TANH || op == IR_ATAN || op == IR_MOD;
}

const char *ir_type_name(enum ir_type type)
{
    switch (type) {
    case IR_REAL:
        return "real";
    case IR_BOOL:
        return "bool";
    case IR_POINT:
        return "point";
    case IR_GENERATOR:
        return "generator";
    case IR_LIST:
        return "list";
    case IR_TABLE:
    case IR_OWN:
    case IR_ANY:
        break;
    }
    return "any";
}
