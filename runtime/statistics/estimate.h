/* What a tally says: errors, quantiles, and whether the run may stop. */
#ifndef SPL_STATISTICS_ESTIMATE_H
#define SPL_STATISTICS_ESTIMATE_H

#include "statistics/quantile.h"
#include "statistics/tally.h"

/* Of one output. */
struct errors {
    double standard_error; /* NaN for a lone pair or Sobol point */
    double margins[SIDES]; /* from the mean to the ends of its 95% interval */
};

/* The arrays are the caller's. */
struct estimate {
    uint64_t paths;
    struct moments *outputs;
    uint64_t failures, first_failure;
    bool is_partial, meets_tolerance;
    struct errors *errors;
    struct quantile *quantiles; /* each output's in turn */
};

/* Fills in all but the failures. The tally starts at block 0. */
void estimate_from_tally(struct estimate *estimate, struct tally *tally);

/* The next block after this one at which a run may stop. */
uint64_t next_checkpoint(const struct statistics_request *request, uint64_t block);

/* Whether it is the tally of a whole run. */
bool tally_is_complete(const struct tally *tally);

/* Whether an output has been the same on every path, although it need not be. */
bool may_hide_rare_event(const struct statistics_request *request, size_t output,
                         struct moments moments);

/* Half the width of the 95% interval of a mean, in standard errors; NaN for a single unit. */
double interval_factor(struct sampling sampling, uint64_t paths);
/* The same for so many paths of that request, which may have islands. */
double request_factor(const struct statistics_request *request, uint64_t paths);

/* With another standard error, which no path shows, and which counts as `widened` in the margins.
 */
struct errors errors_including(struct errors errors, double other, double widened, double factor);

/* The standard error that would give the wider of the margins, with that interval factor. */
double widened_error(struct errors errors, double factor);

#endif
