/* The particle filter, for one row of arguments. Islands are independent runs of it. What an island
 * gives depends only on the seed and its number, so they may be taken in any groups. */
#ifndef SPL_FILTER_FILTER_H
#define SPL_FILTER_FILTER_H

#include "engine/simulators.h"

/* One more, after those of a run, serves its trials and training. */
enum { ISLANDS = 32, MOST_PARTICLES = 1 << 20 };

/* At each date. */
struct island_record {
    double *log_means; /* of the weights; their sum is the log likelihood */
    double *ess;       /* as a share of the particles */
    double *doubts;    /* see strata.h */
};

struct island_record island_record_new(struct work *work, size_t dates);

struct island {
    const double *last, *earlier; /* the tables that the entry picks from */
    struct island_record record;
    bool has_lost_a_value; /* see classes.h */
};

struct filtering {
    struct job *job;
    struct watch *watch;
    const struct filter *filter;
    size_t particles, kept; /* of an island: at the last date, and at each before it */
    const double *dates;
    const bool *has_gap;         /* by date; see missing.h */
    const struct binding *whole; /* it has the grids over all the dates */
    const struct ruling *ruling; /* see density.h; it may be NULL */
    const struct device *device;
    size_t group; /* the islands to take at a time */
};

/* For the job's present model. It checks the dates, and warns of what a run would. */
struct filtering *filtering_new(struct job *job, struct watch *watch,
                                const union ir_cell *parameters, size_t particles,
                                struct stepping stepping);

/* The start, and the step to a date, whose grids begin at the date before. */
const struct binding *filtering_bind_start(const struct filtering *filtering);
const struct binding *filtering_bind_date(const struct filtering *filtering, size_t date);

/* The islands take the salts up to the count of dates. */
const struct streams *filtering_streams(const struct filtering *filtering, uint64_t salt);

/* So many islands from `first` on, in the arena. It fails on a NaN, or if an island has no particle
 * left. As it goes, it counts up to `progress_paths` more in the watch. */
const struct island *filtering_run(const struct filtering *filtering, size_t first, size_t count,
                                   uint64_t progress_paths);

/* Tables with one particle of zeros, for binding a row that is not to be simulated. */
struct island island_blank(struct work *work, const struct filter *filter);

/* With fewer effective particles than the first, a filter fails; than the second, it warns. */
enum { COLLAPSED_PARTICLES = 20, FEW_PARTICLES = 100 };

_Noreturn void filtering_fail_collapse(const struct filtering *filtering, size_t date, double ess);

#endif
