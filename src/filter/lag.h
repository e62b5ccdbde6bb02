/* An island's mean is right on average only if it is weighted by its likelihood. So the plain mean
 * over the islands has a bias, which is large if only some of them keep up with the data. */
#ifndef SPL_FILTER_LAG_H
#define SPL_FILTER_LAG_H

#include "filter/diversity.h"

struct lag {
    double bias; /* in standard errors; 0 if none is beyond chance */
    size_t date;
};

/* The largest in a number of the value at a date that is kept, or in one of the entry's outputs.
 * `means` has so many `outputs` for each island. */
struct lag lag_find(const struct diversity *diversity, const struct island_record *records,
                    const double *means, size_t outputs);

#endif
