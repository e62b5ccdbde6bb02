/* The time grids of a run, as tables. */
#ifndef SPL_PLAN_GRID_H
#define SPL_PLAN_GRID_H

#include "base/work.h"

/* 0 and the fixed times, in order. Negative and non-finite times add nothing. */
const double *grid_of_dates(struct work *work, const double *times, size_t count);

/* The dates, and the multiples of `dt` up to the last of them. */
const double *grid_with_steps(struct work *work, const double *dates, double dt);

/* Whether it is a day number from 1997 to 2106. */
bool looks_like_date(double time);

/* A date that is passed as a time gives a grid of thousands of years. Returns if it warned. */
bool warn_of_date(struct work *work, const double *dates, double dt);

/* With a point in the middle of every step. */
const double *grid_halved(struct work *work, const double *grid);

#endif
