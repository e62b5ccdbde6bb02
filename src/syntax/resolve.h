/* Points every name at what it means, and orders the definitions by use. */
#ifndef SPL_SYNTAX_RESOLVE_H
#define SPL_SYNTAX_RESOLVE_H

#include "syntax/program.h"

/* Fills in `program->ordered`. Fails on unknown and repeated names, malformed blocks and recursion.
 */
void resolve_program(struct work *work, struct program *program, definition_list definitions);

#endif
