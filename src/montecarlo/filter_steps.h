/* The steps that a model takes by itself inside a filter. Resampling would part a path from its
 * twin with shorter steps, so whole runs are compared, each with four times the steps of the last.
 */
#ifndef SPL_MONTECARLO_FILTER_STEPS_H
#define SPL_MONTECARLO_FILTER_STEPS_H

#include "montecarlo/islands.h"

/* Fills in the tuning's `filter`, and returns the last run, which has those steps. If that was
 * cancelled, it has fewer islands than a run does. */
struct islands *filter_steps_choose(const struct run *run, const struct argument *arguments,
                                    struct tuning *tuning);

#endif
