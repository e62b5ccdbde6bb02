/* Finds the laws whose density may jump, as those of a spliced severity and a mixture do. */
#ifndef SPL_DERIVE_DENSITIES_H
#define SPL_DERIVE_DENSITIES_H

#include "ir/ir.h"

/* Whether any gauge of a lowered graph may measure such a law. */
bool densities_may_jump(const struct ir_graph *graph);

#endif
