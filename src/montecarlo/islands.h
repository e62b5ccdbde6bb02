/* A run with a filter. Its paths are dealt to islands, each of which is filtered before its paths
 * are simulated. All its errors come from how the islands differ. */
#ifndef SPL_MONTECARLO_ISLANDS_H
#define SPL_MONTECARLO_ISLANDS_H

#include "engine/figures.h"
#include "filter/diversity.h"
#include "montecarlo/tuning.h"

/* Some islands in a row, whose paths are a tally's. */
struct islands {
    const struct filtering *filtering;
    struct tally *tally;
    size_t count;
    double *means; /* for each, of every column */
    struct diversity diversity;
    struct island_record records[ISLANDS];
};

/* None yet, for an empty tally that starts where an island does. `doublings` is of the steps that
 * models take by themselves. */
struct islands *islands_new(const struct run *run, const struct argument *arguments,
                            struct tally *tally, unsigned doublings);

/* The run for trials and training. They get an island of their own, if there are any. */
const struct run *islands_tuning_run(const struct run *run, const struct islands *islands);

/* Adds those up to that path. If it is cancelled, it keeps those that are done and returns false.
 */
bool islands_simulate(const struct run *run, const struct argument *arguments,
                      const struct tuning *tuning, struct islands *islands, uint64_t end);

/* Unpacking adds so many. Their tally is packed by itself. */
void islands_pack(const struct islands *islands, struct packer *packer);
void islands_unpack(struct islands *islands, struct unpacker *from, size_t count);

/* With their standard errors: the mean of a column, and the log likelihood (0) or the ESS (1). */
struct bias islands_mean(const struct islands *islands, size_t column);
struct bias islands_output(const struct islands *islands, size_t which);

struct moments islands_ess_at(const struct islands *islands, size_t date);
size_t islands_worst_date(const struct islands *islands);

struct over_islands {
    double value, spread, error; /* the second is one island's */
};

/* The mean of the islands' likelihoods has no bias, where that of their logarithms would. `by_date`
 * may be NULL. It gets what each date adds. */
struct over_islands islands_likelihood(const struct islands *islands, double *by_date);

/* States the filter's two outputs, after the entry's own, and its other figures. */
void islands_state(struct figures *table, const struct run *run, const struct islands *islands,
                   const struct tuning *tuning, bool has_fits, bool is_degenerate);

#endif
