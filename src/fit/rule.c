/* Fitting one date of an exercise rule. It learns from the paths in the money. One with no value is
 * left out: any rule gives a lower bound, and a pricing path that meets the same fault reports it.
 */
#include <float.h>

#include "fit/regress.h"
#include "fit/scale.h"
#include "fit/spread.h"
#include "fit/train.h"

/* In usual spreads. The noise that a path hands on to earlier dates is cut down to this. */
#define MOST_SPREAD 1.5

/* Under a heavy tail, the gain and its noise grow with the state. The rule is then fitted to the
 * gain over its spread, which has the same sign, and in which a huge path counts no more than any
 * other. Such a path also hands on its fitted value in place of its own cashflow, which has the
 * same mean, and would swamp the fits of the earlier dates. */
static void fit_heavy_gains(const struct training_set *set, struct observations observations,
                            double heaviness, struct fit_task task)
{
    struct workspace *workspace = set->workspace;
    const struct basis *basis = set->regressor->layers;
    double usual = scale_median(workspace, observed(observations, task.from));
    task.other = spread_roots(workspace, observations, usual, lesser(heaviness, 1));
    task.routine = FIT_WEIGH;
    workspace_run_chunks(workspace, task);
    /* The cube lets shrinking start from next to nothing. */
    regress_fit(workspace, basis, observations, (struct method){FIT_RULE, pow(heaviness, 3)},
                set->record);
    regress_predict(workspace, basis, set->record, observations, observations.target);
    task.routine = FIT_HAND_ON;
    task.factor = MOST_SPREAD;
    workspace_run_chunks(workspace, task);
}

/* The target is what the later cashflows gain over the payoff, and is replaced by its fit. */
static void fit_gains(const struct training_set *set, struct observations observations,
                      struct fit_task task)
{
    struct workspace *workspace = set->workspace;
    const struct basis *basis = set->regressor->layers;
    task.routine = FIT_GAINS;
    workspace_run_chunks(workspace, task);
    double heaviness = 0;
    for (size_t i = 0; i < basis->variables; i++)
        heaviness = greater(heaviness,
                            scale_fit(workspace, observed(observations, observations.variables[i]),
                                      FIT_RULE, set->regressor->is_adaptive,
                                      set->record + record_scale(basis, i)));
    if (heaviness > 0) {
        fit_heavy_gains(set, observations, heaviness, task);
    } else {
        regress_fit(workspace, basis, observations, (struct method){FIT_RULE, 0}, set->record);
        regress_predict(workspace, basis, set->record, observations, observations.target);
    }
}

/* Longstaff and Schwartz's step: exercise where going on gains nothing. */
void fit_rule(const struct training_set *set)
{
    struct workspace *workspace = set->workspace;
    size_t used = workspace->used;
    struct training_paths chosen = training_paths_new(set);
    training_paths_select(set, &chosen);
    struct fit_task task = {FIT_EXERCISE, chosen.count, chosen.vectors[set->width - 1],
                            .places = chosen.places, .cashflows = set->cashflows};
    memset(set->record, 0, regressor_size(set->regressor) * sizeof *set->record);
    if (set->is_last_date) {
        workspace_zero(workspace, set->cashflows, set->paths);
    } else if (!chosen.count) {
        /* With nothing to go by, the holder waits. */
        set->record[set->regressor->layers->first_coefficient] = FLT_MAX;
    } else {
        task.to = workspace_take(workspace, chosen.count);
        fit_gains(set, (struct observations){chosen.vectors, set->width, task.to, chosen.count, 0},
                  task);
    }
    workspace_run_chunks(workspace, task);
    workspace->used = used;
}
