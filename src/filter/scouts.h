/* Data may turn to a state that no particle has reached, such as the one after a very rare jump. No
 * weight shows that, and all the islands agree. So a small filter of *scouts*, which seeks out rare
 * states (troops.h), goes through the data once more and measures what the islands have missed. */
#ifndef SPL_FILTER_SCOUTS_H
#define SPL_FILTER_SCOUTS_H

#include "filter/diversity.h"

/* What the islands found together. */
struct findings {
    size_t islands;
    const double *log_means, *ess; /* by date */
    double likelihood_error;
    const struct number_error *errors;
};

/* The date from which the islands have missed more than their errors allow for, or SPL_NONE. */
size_t scouts_find_collapse(const struct filtering *filtering, struct findings findings);

#endif
