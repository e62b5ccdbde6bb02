/* Checks the IR's invariants, so that a faulty pass stops the run and does not change a price. */
#ifndef SPL_IR_VERIFY_H
#define SPL_IR_VERIFY_H

#include "ir/ir.h"

/* What a graph may still contain. Each stage allows less than the one before. */
enum ir_stage {
    IR_STAGE_LOWERED,
    IR_STAGE_DRAWN, /* no draw sites */
    IR_STAGE_FUSED, /* no recipes */
};

/* Fails with an internal error that names `maker`. */
void ir_verify(struct work *work, const struct ir_graph *graph, enum ir_stage stage,
               const char *maker);

#endif
