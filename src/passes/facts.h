/* What the passes that change rounding need to know. They may change the last bits only of what
 * ir_find_continuous marks. Arrays are indexed by node id. */
#ifndef SPL_PASSES_FACTS_H
#define SPL_PASSES_FACTS_H

#include "ir/analysis.h"

/* The nodes of a fused graph that reach an output other than as a term of a running sum. Where two
 * of them stand for one value of the program, they have to agree in every bit. */
const bool *facts_seen_whole(struct work *work, const struct ir_graph *graph);

/* How often live nodes, live variables and the outputs use each node. */
const unsigned *facts_count_users(struct work *work, const struct ir_graph *graph);

#endif
