/* What the pure operators compute, for constant folding and for the interpreter. */
#ifndef SPL_IR_EVALUATE_H
#define SPL_IR_EVALUATE_H

#include <stddef.h>
#include <stdint.h>

#include "ir/ops.h"

union ir_cell {
    double number;
    uint64_t state;
    const double *table;
};

/* Each array holds `lanes` cells. All three operands must be readable, whatever the arity. */
void ir_evaluate(enum ir_op op, union ir_cell *restrict result,
                 const union ir_cell *const operands[IR_MOST_OPERANDS], size_t lanes);

#endif
