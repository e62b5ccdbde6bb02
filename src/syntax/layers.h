#ifndef SPL_SYNTAX_LAYERS_H
#define SPL_SYNTAX_LAYERS_H

#include "syntax/program.h"

/* The layer of `base` to build on, or NULL. The pieces above it are compiled again with `added`,
 * which is NULL for an expression. `base` may be NULL. */
const struct program *layers_keep(const struct program *base, const struct piece *added);

#endif
