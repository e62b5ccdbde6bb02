/* An experiment is all that one row of arguments simulates, on common random numbers. Its sources
 * are bindings: the row's own, those with a parameter bumped, and one with the steps halved. Its
 * estimators are weighted sums of what the sources give, path by path, so that a difference has its
 * true, small error. Estimator 0 is the outputs themselves. */
#ifndef SPL_MONTECARLO_EXPERIMENT_H
#define SPL_MONTECARLO_EXPERIMENT_H

#include "greeks/stencil.h"
#include "montecarlo/run.h"

/* A source's results come in groups, each with a number for every output: the outputs, and then any
 * pathwise derivatives. A term adds one group to an estimator. */
struct term {
    size_t estimator, group;
    double weight;
    /* If there is one for each output, a path counts as 1 if it is above that, and else as 0. */
    const double *thresholds;
    uint64_t first_block; /* from which it stands in for a term whose source has ended */
};

struct path_source {
    const struct binding *binding;
    struct stencil_point point; /* how its parameters were moved */
    LIST(struct term) terms;
    uint64_t end_block; /* if it is not 0, the source is simulated only up to there */
};

struct experiment {
    const struct run *run;
    const struct binding *base; /* of the run's plan */
    bool keeps_fits;            /* moved parameters get no fits of their own */
    bool shows_nan;             /* that smoothing makes */
    const struct scale *scales; /* for sources that are smoothed */
    struct fit_errors fit;
    size_t estimators;
    LIST(struct path_source *) sources;
    struct map by_moves;
};

/* It has estimator 0, from the plan with derivatives if that is asked for and not smoothed. */
struct experiment *experiment_new(const struct run *run, const struct binding *base,
                                  bool is_derived);

/* These two give NULL if the moves cannot be bound. Greeks share the sources of the second. */
struct path_source *experiment_add_source(struct experiment *experiment, const struct move *moves,
                                          size_t count, bool is_derived,
                                          struct smoothing smoothing);
struct path_source *experiment_source_at(struct experiment *experiment, struct stencil_point point,
                                         bool is_derived);

void experiment_add_term(struct experiment *experiment, struct path_source *source,
                         struct term term);

/* Adds `weight` times a Greek to an estimator. It returns false if a point cannot be bound. */
bool experiment_add_greek(struct experiment *experiment, const struct greek *greek,
                          struct greek_scheme scheme, size_t estimator, double weight);

/* Makes two estimators of how much the outputs change at two far points of a Greek's scheme. */
void experiment_add_changes(struct experiment *experiment, const struct greek *greek,
                            struct greek_scheme scheme, size_t estimator);

/* Adds an estimator: the outputs, less their values with those steps cut in two. */
void experiment_add_step_effect(struct experiment *experiment, enum ir_halving halving);

/* After that one, adds the same for the chance that each output is above its threshold. */
void experiment_add_step_effect_above(struct experiment *experiment, const double *thresholds);

#endif
