/* The passes from a lowered graph to one that can be scheduled. Each makes a new graph. */
#ifndef SPL_PASSES_PASSES_H
#define SPL_PASSES_PASSES_H

#include "ir/ir.h"

/* No level changes which random words a path draws. */
enum optimisation {
    OPTIMISE_NOTHING,
    OPTIMISE_IN_PLACE, /* every value is still computed where the program has it */
    OPTIMISE_FULLY,
};

/* Verifies the graph before and after each pass. */
const struct ir_graph *passes_run(struct work *work, const struct ir_graph *graph,
                                  enum optimisation level);

/* The graph after the pass of that name; after "lower", it is the one given. */
const struct ir_graph *passes_run_until(struct work *work, const struct ir_graph *graph,
                                        const char *last);

typedef void ir_pass(const struct ir_graph *from, struct ir_graph *to);

/* Moves an exact process that is read only at fixed times onto the grid of those times. */
ir_pass pass_step_between_dates;
/* Makes scans and users' processes ignore the points that models add for themselves. */
ir_pass pass_hold_between_steps;
/* Gives each draw its place in a random stream, and adds mirroring and half steps. */
ir_pass pass_assign_streams;
/* Folds constants, applies identities that also hold for NaN, and drops dead code. */
ir_pass pass_simplify;
/* Computes only the elements of a map that are asked for, where that spares making it. */
ir_pass pass_compute_elements;
/* Keeps a vector in a table where computing it again would cost more. */
ir_pass pass_store_vectors;
/* Turns `s * exp x >= level` into a comparison of `x`. */
ir_pass pass_compare_logarithms;
/* Moves work that depends only on steps into tables, which are filled once a run. */
ir_pass pass_tabulate;
/* Turns recipes into loops, with as few walks as the dependencies between reads allow. */
ir_pass pass_fuse;
/* Takes `exp` out of a running minimum or maximum. */
ir_pass pass_carry_logarithms;
/* Brings in fused multiply-adds, reciprocals, and shorter ways to `exp`. */
ir_pass pass_use_faster_forms;
/* Leaves out the zeros at either end of a matrix's row, in its product with a vector of draws. */
ir_pass pass_skip_zero_weights;

/* For a book whose rows differ in their lengths, on a graph that is otherwise finished. Makes the
 * ends of loops and the bounds of indices inputs of the kernel, so that the rows share a build. */
void pass_open_lengths(const struct ir_graph *from, struct ir_graph *to);

#endif
