/* An island's mean is right on average only if it is weighted by its likelihood. So the plain mean
 * over the islands has a bias, which is large if only some of them keep up with the data. */
#ifndef SPL_FILTER_LAG_H
#define SPL_FILTER_LAG_H

#include "filter/diversity.h"

/* The first date at which that shows in a number of the value, or at the last in one of the entry's
 * outputs; or SPL_NONE. `means` has so many `outputs` for each island. */
size_t lag_find(const struct diversity *diversity, const struct island_record *records,
                const double *means, size_t outputs);

#endif
