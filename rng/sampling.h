/* How a run's paths get their numbers.
 *
 * With antithetics, paths 2i and 2i + 1 mirror each other and form unit i; otherwise path i is unit
 * i. Under Sobol, unit u is point u / SOBOL_REPLICATES of replicate u % SOBOL_REPLICATES. */
#ifndef SPL_RNG_SAMPLING_H
#define SPL_RNG_SAMPLING_H

#include <stdbool.h>

#define SOBOL_REPLICATES 32

enum rng { RNG_MWC64X, RNG_MRG32K3A, RNG_SOBOL };

struct sampling {
    enum rng rng;
    bool is_antithetic;
};

static inline bool is_same_sampling(struct sampling a, struct sampling b)
{
    return a.rng == b.rng && a.is_antithetic == b.is_antithetic;
}

#endif
