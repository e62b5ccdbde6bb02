/* Constant expressions, as given for arguments and options. */
#ifndef SPL_PLAN_CONSTANT_H
#define SPL_PLAN_CONSTANT_H

#include "plan/model.h"

/* A number, a Bool, a vector or a matrix, with no NaN in it. Messages call it `name`. */
struct argument constant_argument(struct work *work, const char *name, const char *expression);
double constant_real(struct work *work, const char *name, const char *expression);

/* Such as "a vector". */
const char *constant_noun(struct shape shape);

#endif
