/* The routines of the particle filter, as C. */
#ifndef SPL_FILTER_ROUTINES_H
#define SPL_FILTER_ROUTINES_H

#include "device/site.h"

#include "filter/routines.cl"

extern const struct routines filter_routines;

/* Weighs the values of a date, and resamples them into the next columns. */
void filter_resample(struct site *site, struct filter_task task, struct routine_arrays arrays,
                     size_t cores);

#endif
