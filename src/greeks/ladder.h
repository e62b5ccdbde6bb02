/* Choosing a bump. A large one biases a Greek, and across a jump a small one makes it noisy. So a
 * trial run takes the Greek at a ladder of bumps, each half the last, and the largest one wins
 * whose bias is small beside the standard error that the real run will have. */
#ifndef SPL_GREEKS_LADDER_H
#define SPL_GREEKS_LADDER_H

#include "greeks/stencil.h"

/* Simulates the trial's paths. The estimate has a column for each output of each formula. */
typedef struct estimate trial_run(void *data, const struct stencil *stencil, size_t formulas);

struct trial {
    struct origin origin;
    const struct streams *streams;
    trial_run *run;     /* it takes the origin's data */
    double error_ratio; /* of the real run's standard error to the trial's */
    double rounding;    /* of a value along a path, as a share of it */
    double dt;
};

/* How the row is to take each of its Greeks. */
struct way *choose_ways(struct work *work, const struct trial *trial);

#endif
