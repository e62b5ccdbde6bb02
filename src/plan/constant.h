/* Constant expressions, as given for arguments and options. */
#ifndef SPL_PLAN_CONSTANT_H
#define SPL_PLAN_CONSTANT_H

#include "plan/plan.h"

/* A number, a Bool, a vector or a matrix, with no NaN in it. Messages call it `name`. */
struct argument evaluate_constant(struct work *work, const char *name, const char *expression);

#endif
