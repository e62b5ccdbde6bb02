/* How far into the future a number looks. Its horizon is the time of the latest step whose draws it
 * depends on, or infinity if it depends on a fit that is yet to be made.
 *
 * The interpreter follows this element by element, so `if d <= t then stock d else 0` looks no
 * further than `t`. Where the path decides a condition, both branches count. */
#ifndef SPL_FIT_HORIZON_H
#define SPL_FIT_HORIZON_H

#include "ir/machine.h"

struct horizons;

/* By a parameter's index, `of_parameters` has the horizon of each of its numbers, or NULL for 0.
 * They may change between paths. */
struct horizons *horizons_new(struct work *work, const struct ir_schedule *schedule,
                              const struct ir_environment *environment,
                              double *const *of_parameters);

/* Whether a path has been seen to choose a time, or an element that looks ahead. */
bool horizons_vary(const struct horizons *horizons);

/* Raises each of `latest` to the horizon of that output on the path, and writes the outputs.
 * Returns false if it was told to stop. */
bool horizons_follow(struct horizons *horizons, const struct path *path, double *latest,
                     double *outputs);

#endif
