/* How far the interval of a mean must widen, where a few paths carry it. */
#ifndef SPL_STATISTICS_WIDENING_H
#define SPL_STATISTICS_WIDENING_H

#include "statistics/tail.h"

#define NORMAL_QUANTILE_97_5 1.959963984540054

/* The rule of three: an event not seen in n paths is rarer than 3 / n, at 95%. */
#define UNSEEN_PATHS 3.0

/* One output's paths. */
struct sample {
    const struct tails *tails;
    struct moments moments;
    double units; /* how many independent paths they are worth */
    bool is_bool;
    bool is_even; /* they come from Sobol points */
    /* A run is to stop on it. Of its many looks, one would take a tail for lighter than it is. */
    bool is_decisive;
};

/* What the normal approximation misses on one side of a mean. */
struct shortfall {
    double skewness; /* of the mean, towards that side */
    double unseen;   /* how far values beyond the farthest may move the mean; it may be infinite */
};

/* False if no path on that side is far enough out to matter to the mean. It costs little. */
bool has_far_path(struct sample sample, enum side side);

/* The output depends on chance. */
struct shortfall shortfall_of(struct sample sample, enum side side);

/* The distance from a mean to one end of its 95% interval, given the normal approximation's. */
double widened_margin(double margin, struct shortfall shortfall);

#endif
