/* An entry, compiled for arguments of known shapes. Only values that decide a length are fixed. */
#ifndef SPL_PLAN_PLAN_H
#define SPL_PLAN_PLAN_H

#include "ir/machine.h"
#include "lower/lower.h"
#include "passes/passes.h"
#include "plan/gather.h"
#include "plan/instants.h"

struct argument {
    bool is_set;
    struct shape shape;
    union ir_cell value;
};

struct plan {
    const struct entry *entry;
    struct lower_options options;
    const struct shape *shapes; /* of the arguments */
    bool is_random, is_for_training;
    struct ir_drawing drawing;
    struct lowered lowered;
    const struct instants *instants;
    struct gathering gathering;
    enum ir_grid longest_grid; /* that any of its loops walks */
    const bool *varying;       /* by node id, in the graph of `setup` and `path` */

    /* A run takes these in turn. The results of `setup` are the inputs of `path`. */
    const struct ir_schedule *lengths;
    const struct ir_schedule *times; /* the fixed times, those of scans, and the years */
    const struct ir_schedule *setup;
    const struct ir_schedule *path;
};

/* An argument need not be set unless a length depends on it. */
struct plan *plan_new(struct work *work, const struct entry *entry,
                      const struct argument *arguments, struct lower_options options,
                      struct sampling sampling);

bool plan_keeps_lengths(struct work *work, const struct plan *plan,
                        const union ir_cell *parameters);

/* Whether the plan is right for these arguments too, and reads their dates in few passes. */
bool plan_fits(struct work *work, const struct plan *plan, const struct argument *arguments);

/* The same plan, for a grid with those steps cut in two. Each path keeps its Brownian motions. */
struct plan *plan_halved(struct work *work, const struct plan *plan, enum ir_halving halving);

/* The same paths, drawn in another way, with the numbers of these nodes as their outputs. */
struct plan *plan_for_training(struct work *work, const struct plan *plan, ir_node_list outputs,
                               struct sampling sampling);

/* The plan's fused graph, with what that sweep needs to differentiate it. */
const struct ir_graph *plan_for_sweep(struct work *work, const struct plan *plan,
                                      enum ir_sweep sweep);
/* The same paths, with the outputs of a fused graph that starts with the plan's own. */
struct plan *plan_of_graph(struct work *work, const struct plan *plan,
                           const struct ir_graph *graph);

/* The fused graph of the plan's outputs, from a lowered one. */
const struct ir_graph *plan_fuse(struct work *work, const struct plan *plan,
                                 const struct ir_graph *graph, enum optimisation level);

/* A plan whose lanes are rows, with a column for each marked parameter. It is NULL unless the entry
 * is plain, and has the same grid and lengths whatever its arguments are. */
struct plan *plan_over_columns(struct work *work, const struct plan *plan, const bool *is_column);

/* The arguments' values, with room for one more. */
union ir_cell *plan_parameters(struct work *work, const struct entry *entry,
                               const struct argument *arguments);

#endif
