/* Chooses how one row takes each of its Greeks. */
#ifndef SPL_MONTECARLO_SCHEMES_H
#define SPL_MONTECARLO_SCHEMES_H

#include "montecarlo/experiment.h"

struct greek_choice {
    const struct greek_scheme *schemes; /* for each Greek */
    const struct scale *scales;         /* or NULL, if nothing is smoothed */
};

struct greek_choice schemes_choose(const struct run *run, const struct binding *base);

#endif
