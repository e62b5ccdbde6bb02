/* The routines of training, as C. */
#ifndef SPL_FIT_ROUTINES_H
#define SPL_FIT_ROUTINES_H

#include "kernel/reduction.h"

#include "fit/bends.cl"
#include "fit/surveys.cl"

#include "fit/columns.cl"
#include "fit/design.cl"

#include "fit/routines.cl"

#endif
