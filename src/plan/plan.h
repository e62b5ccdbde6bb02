/* One variant of a model, compiled into what a run computes once and what each path computes. */
#ifndef SPL_PLAN_PLAN_H
#define SPL_PLAN_PLAN_H

#include "passes/passes.h"
#include "plan/model.h"

/* Which program of a model with a filter. */
enum stage { STAGE_PATH, STAGE_START, STAGE_STEP };

/* Zeros give the model as it was written. */
struct variant {
    struct sampling sampling;
    enum ir_halving halving; /* each path keeps its Brownian motions */
    ir_node_list outputs;    /* nodes of the lowered graph, in place of the model's outputs */
    const bool *columns;     /* by parameter; if it is set, a lane holds a row and not a path */
    enum stage stage;
};

struct plan {
    const struct model *model;
    struct variant variant;
    enum ir_grid longest_grid; /* that any of its loops walks */
    const bool *varying;       /* by node id, in the graph of `setup` and `path` */
    /* The results of `setup` are the inputs of `path`. */
    const struct ir_schedule *setup, *path;
};

const struct plan *plan_compile(struct work *work, const struct model *model,
                                struct variant variant);

/* The two halves of that, for those who change the graph in between: the variant's graph before
 * the passes, and the plan of a fused graph. */
struct ir_graph *plan_lowered(struct work *work, const struct model *model, struct variant variant);
const struct plan *plan_schedule(struct work *work, const struct model *model,
                                 struct variant variant, const struct ir_graph *fused);

/* Fails if a path would have to keep too many numbers. */
void plan_limit_tables(struct work *work, const struct plan *plan, const char *hint);

bool plan_is_of(const struct plan *plan, struct variant variant);

#endif
