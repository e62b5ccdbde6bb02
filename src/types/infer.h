/* Type inference. */
#ifndef SPL_TYPES_INFER_H
#define SPL_TYPES_INFER_H

#include "syntax/program.h"

/* Gives every definition its scheme, or fails. Nothing changes the program afterwards. */
void infer_program(struct work *work, struct program *program);

#endif
