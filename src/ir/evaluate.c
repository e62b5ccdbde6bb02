#include "ir/evaluate.h"

#include "kernel/host.h"

static inline double compared(double x, double y, bool holds)
{
    return holds && !isunordered(x, y) ? 1 : isunordered(x, y) ? NAN : 0;
}

static inline union ir_cell number_cell(double number)
{
    return (union ir_cell){.number = number};
}

#define CELL_OF_REAL number_cell
#define CELL_OF_BOOL number_cell
#define CELL_OF_POINT number_cell
#define CELL_OF_GENERATOR(value) ((union ir_cell){.state = (value)})
#define CELL_OF_OWN(value) (value)

#define DEFINE_OPERATOR(op, name, types, type, form, opencl, host) \
    INLINE void evaluate_##op(union ir_cell *restrict result, \
                              const union ir_cell *const *operands, size_t lanes) \
    { \
        for (size_t i = 0; i < lanes; i++) { \
            union ir_cell a = operands[0][i], b = operands[1][i], c = operands[2][i]; \
            double x = a.number, y = b.number; \
            (void)x, (void)y, (void)c; \
            result[i] = CELL_OF_##type(host); \
        } \
    }

IR_PURE_OPS(DEFINE_OPERATOR)

INLINE void evaluate(enum ir_op op, union ir_cell *restrict result,
                     const union ir_cell *const *operands, size_t lanes)
{
    switch (op) {
#define X(op, ...) \
    case IR_##op: \
        evaluate_##op(result, operands, lanes); \
        break;
        IR_PURE_OPS(X)
#undef X
    default:
        break;
    }
}

INLINE void follow(struct exp_memory *memories, union ir_cell *result,
                   const union ir_cell *arguments, size_t lanes)
{
    for (size_t i = 0; i < lanes; i++)
        result[i].number = exp_following(&memories[i], arguments[i].number);
}

IR_WITH_FMA static void evaluate_with_fma(enum ir_op op, union ir_cell *restrict result,
                                          const union ir_cell *const *operands, size_t lanes)
{
    evaluate(op, result, operands, lanes);
}

IR_WITH_FMA static void follow_with_fma(struct exp_memory *memories, union ir_cell *result,
                                        const union ir_cell *arguments, size_t lanes)
{
    follow(memories, result, arguments, lanes);
}

void ir_evaluate(enum ir_op op, union ir_cell *restrict result,
                 const union ir_cell *const operands[IR_MOST_OPERANDS], size_t lanes)
{
    if (ir_has_fma())
        evaluate_with_fma(op, result, operands, lanes);
    else
        evaluate(op, result, operands, lanes);
}

void ir_evaluate_following(struct exp_memory *memories, union ir_cell *result,
                           const union ir_cell *arguments, size_t lanes)
{
    if (ir_has_fma())
        follow_with_fma(memories, result, arguments, lanes);
    else
        follow(memories, result, arguments, lanes);
}
