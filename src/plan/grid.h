/* The time grids of a run, as tables. */
#ifndef SPL_PLAN_GRID_H
#define SPL_PLAN_GRID_H

#include "base/source.h"
#include "base/work.h"

/* 0 and the fixed times, in order. Negative and non-finite times add nothing. */
const double *grid_of_dates(struct work *work, const double *times, size_t count);

/* The dates, and the multiples of `dt` up to the last of them. */
const double *grid_with_steps(struct work *work, const double *dates, double dt);

/* Whether it is a day number from 1997 to 2106. */
bool grid_is_like_date(double time);

/* A date that is passed as a time gives a grid of thousands of years. Returns if it warned. */
bool grid_warn_of_date(struct work *work, const double *dates, double dt);

/* A read at random is half a step late, which with fewer steps is over 0.5% of the time. */
enum { GRID_FEW_STEPS = 100 };

/* Of a read, which may be NULL, at random times up to about `end`, if that is few steps of dt. */
void grid_warn_if_stale(struct work *work, const struct span *read, double end, double dt);

/* A point of the grid, or a whole multiple of dt, from `low` to `high`; NaN if there is none. */
double grid_point_within(const double *grid, double low, double high);
double grid_multiple_within(double dt, double low, double high);

/* The grid, with those of the rising `points` that lie well between its own. */
const double *grid_with_points(struct work *work, const double *grid, const double *points,
                               size_t count);

/* The fewest steps that models take, where dt would give them fewer. Zeros ask for none. */
struct own_steps {
    unsigned to_date;   /* from time 0 to each date */
    unsigned in_gap;    /* from each date to the next */
    unsigned doublings; /* of all those, and of dt's */
};

/* Each step of `grid` is cut into as many equal parts as `own` needs, times `factor`. */
const double *grid_refined(struct work *work, const double *grid, const double *dates,
                           struct own_steps own, unsigned factor);

/* The fewest steps that the grid has between two neighbouring dates. */
unsigned grid_fewest_in_gap(const double *grid, const double *dates);

/* Each step of `grid` cut into `factor` parts at points of `fine`, which has a multiple of that. */
const double *grid_cut_as(struct work *work, const double *grid, const double *fine,
                          unsigned factor);

/* For each point of `fine`, the last point up to it of `coarse`, which has some of its points. */
const double *grid_held(struct work *work, const double *fine, const double *coarse);

#endif
