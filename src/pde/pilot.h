/* A few simulated paths, with a fixed seed. They show where the mesh has to lie, and how large the
 * outputs are. In them a forecast stands for its target. */
#ifndef SPL_PDE_PILOT_H
#define SPL_PDE_PILOT_H

#include "pde/problem.h"

enum { PILOT_PATHS = 512 };

/* Of a number over the paths. Those that are not finite are only counted. */
struct summary {
    double least, most, least_positive;
    double sum, sizes, squares;
    size_t count, failures;
    size_t at_least, at_most; /* how many were on each extreme */
};

struct pilot {
    struct summary travels[MOST_AXES]; /* of each axis, at all times; only its extremes are set */
    double quartiles[MOST_AXES][3];    /* at the end */
    double means[MOST_AXES];           /* the same */
    size_t failures;                   /* the paths on which a step had no value */
    bool is_stiff;  /* the coefficients change so fast that it needed many steps */
    bool is_coarse; /* its steps were too long for the outputs' means to be trusted */
    struct summary *outputs;
    struct summary *memories; /* by layer */
    /* The same, where the axes leap at random from date to date, to find what bounds them. */
    struct summary *stressed;
};

const struct pilot *pilot_run(const struct problem *problem);

static inline double summary_mean(struct summary summary)
{
    return summary.sum / (double)summary.count;
}

double summary_spread(struct summary summary);

#endif
