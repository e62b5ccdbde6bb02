/* `missing` is infinity, which arithmetic can turn into an ordinary number: 1 / missing is 0. NaN
 * is never lost in that way. So these checks compute a number again with NaN for `missing`, except
 * in the program's tests for it, and fail if that changes the number. */
#ifndef SPL_FILTER_MISSING_H
#define SPL_FILTER_MISSING_H

#include "filter/filter.h"

/* Returns for each date whether only some of its numbers are missing or made from that, or NULL if
 * nothing that the data are made from is missing. */
const bool *missing_check_data(const struct filtering *filtering, const union ir_cell *parameters);

/* At the dates with such gaps, for a few of the particles in an island's table. */
void missing_check_density(const struct filtering *filtering, const double *particles);

#endif
