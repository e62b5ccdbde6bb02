/* A derivative along paths misses what lies between them: a payoff too steep for any to meet, a
 * tie, or rare huge slopes. Differences see all those, so a short trial compares the two. */
#ifndef SPL_MONTECARLO_CROSS_CHECK_H
#define SPL_MONTECARLO_CROSS_CHECK_H

#include "montecarlo/trial.h"

/* Tries the sources that are trusted, and takes the trust from those that fail. One that lies on a
 * corner has to pass clearly. */
void cross_check(const struct trial *trial, struct smoothing smoothing, const bool *corners,
                 bool *is_trusted);

#endif
