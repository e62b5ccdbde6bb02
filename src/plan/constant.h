/* Constant expressions, as given for arguments and options. */
#ifndef SPL_PLAN_CONSTANT_H
#define SPL_PLAN_CONSTANT_H

#include "types/type.h"

struct constant {
    enum element element;
    double number; /* it may be infinite, but is never NaN */
};

/* Messages call it `name`. */
struct constant evaluate_constant(struct work *work, const char *name, const char *expression);

#endif
