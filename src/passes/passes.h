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
const struct ir_graph *run_passes(struct work *work, const struct ir_graph *graph,
                                  enum optimisation level);

void step_between_dates(const struct ir_graph *from, struct ir_graph *to);
void hold_between_steps(const struct ir_graph *from, struct ir_graph *to);
void assign_words(const struct ir_graph *from, struct ir_graph *to);
void simplify(const struct ir_graph *from, struct ir_graph *to);
void store_vectors(const struct ir_graph *from, struct ir_graph *to);
void compare_logarithms(const struct ir_graph *from, struct ir_graph *to);
void tabulate(const struct ir_graph *from, struct ir_graph *to);
void fuse(const struct ir_graph *from, struct ir_graph *to);
void carry_logarithms(const struct ir_graph *from, struct ir_graph *to);
void use_faster_forms(const struct ir_graph *from, struct ir_graph *to);

#endif
