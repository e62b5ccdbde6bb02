/* From experiments to estimates. Blocks are merged in an order that never varies. */
#ifndef SPL_MONTECARLO_SIMULATE_H
#define SPL_MONTECARLO_SIMULATE_H

#include "montecarlo/experiment.h"

/* An empty one at that block, which lasts as long as the arena. */
struct tally *simulate_new_tally(struct work *work, const struct statistics_request *request,
                                 uint64_t first);

/* With room for what that request finds. */
struct estimate simulate_new_estimate(struct work *work, const struct statistics_request *request);

/* An estimate for each of up to MOST_ROWS experiments. If the watch is cancelled, they cover the
 * paths that were done. Once a path has failed, its row goes on only to say how common that is. */
const struct estimate *simulate_rows(struct experiment *const *experiments, size_t rows);

/* Extends a tally up to a block, or until it is complete. Of the estimate that it returns, only the
 * paths and the failures are filled in. */
struct estimate simulate_range(struct experiment *experiment, struct tally *tally, uint64_t end);

/* A trial runs on other paths than the run's, so that what it chooses cannot favour those. It gives
 * each estimator's means and errors, and counts as no progress. */
struct estimate simulate_trial(struct experiment *experiment, uint64_t salt, uint64_t paths);

/* Trials on common random numbers, with what that request finds. */
const struct estimate *simulate_trials(struct experiment *const *experiments, size_t rows,
                                       uint64_t salt, const struct statistics_request *request);

/* How many times wider heavy tails make the interval of the mean of so many values, whose blocks
 * have these digests; NaN if it has none. */
double simulate_widening(struct work *work, const struct digest *digests, size_t count);

#endif
