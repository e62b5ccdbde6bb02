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

/* Plain x86-64 has no fma instruction, and calling the library for each is several times slower. So
 * hot functions have a second copy, for processors that have it. */
#ifdef __x86_64__
#define IR_WITH_FMA __attribute__((target("avx2,fma"), flatten))
#define ir_has_fma() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#else
#define IR_WITH_FMA
#define ir_has_fma() false
#endif

struct exp_memory;

/* IR_EXP_FOLLOWING, with a memory for each lane. */
void ir_evaluate_following(struct exp_memory *memories, union ir_cell *result,
                           const union ir_cell *arguments, size_t lanes);

#endif
