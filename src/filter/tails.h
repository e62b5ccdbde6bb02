/* Samples from far out in the tails of a uniform or a normal draw.
 *
 * A tail begins at a chance of 1%. A sample's *depth* is about the logarithm of how much less
 * likely it is to go so far. Pushed samples reach chances of 1e-37, or 1e-15 for a uniform below 1.
 */
#ifndef SPL_FILTER_TAILS_H
#define SPL_FILTER_TAILS_H

#include <stdbool.h>

/* From a uniform. */
double tail_sample(bool is_normal, double u);

/* The density of such samples there, over that of ordinary ones. It is 0 outside the tails. */
double tail_excess(bool is_normal, double sample);

#endif
