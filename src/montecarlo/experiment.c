#include "montecarlo/experiment.h"

#include "montecarlo/train.h"

static struct path_source *add_source(struct experiment *experiment, const struct binding *binding)
{
    struct path_source *source = NEW(experiment->run->work, struct path_source);
    *source = (struct path_source){.binding = binding};
    PUSH(experiment->run->work, experiment->sources, source);
    return source;
}

void experiment_add_term(struct experiment *experiment, struct path_source *source,
                         struct term term)
{
    PUSH(experiment->run->work, source->terms, term);
    if (term.estimator >= experiment->estimators)
        experiment->estimators = term.estimator + 1;
}

struct path_source *experiment_add_source(struct experiment *experiment, const struct move *moves,
                                          size_t count, bool is_derived, struct smoothing smoothing)
{
    const struct run *run = experiment->run;
    struct moved moved;
    if (!moves_apply(run->work, run->greeks, experiment->base, moves, count, &moved))
        return NULL;
    const union ir_cell **parameters = &moved.environment.parameters;
    if (moved.refits_forecasts && !experiment->keeps_fits)
        *parameters = train_fits(run, run->plan, *parameters, experiment->base->stepping,
                                 moved.refits_rules ? FIT_ALL : FIT_FORECASTS);
    if (is_derived)
        *parameters = scales_parameters(run->work, run->greeks, *parameters, experiment->scales,
                                        smoothing, experiment->shows_nan);
    const struct plan *plan = is_derived ? run->greeks->derived : run->plan;
    return add_source(experiment, binding_on_grids(run->work, plan, moved.environment));
}

static bool starts_derived(const struct experiment *experiment)
{
    return experiment->sources.items[0]->binding != experiment->base;
}

struct path_source *experiment_source_at(struct experiment *experiment, struct stencil_point point,
                                         bool is_derived)
{
    if (!point.move_count && (!is_derived || starts_derived(experiment)))
        return experiment->sources.items[0];
    struct smoothing smoothing =
        point.smoothing.width > 0 ? point.smoothing : (struct smoothing){0};
    double key[5 + 4 * HIGHEST_ORDER] = {is_derived, smoothing.width, smoothing.evenness,
                                         smoothing.stretch, smoothing.is_tilted};
    for (size_t i = 0; i < point.move_count; i++) {
        key[5 + 4 * i] = (double)point.moves[i].direction.parameter;
        key[6 + 4 * i] = (double)point.moves[i].direction.element;
        key[7 + 4 * i] = point.moves[i].distance;
        key[8 + 4 * i] = point.moves[i].is_of_second;
    }
    void **place = map_place(experiment->run->work, &experiment->by_moves, key, sizeof key);
    if (*place)
        return *place;
    struct path_source *source = experiment_add_source(experiment, point.moves, point.move_count,
                                                       is_derived, point.smoothing);
    if (source)
        source->point = point;
    return *place = source;
}

struct experiment *experiment_new(const struct run *run, const struct binding *base,
                                  bool is_derived)
{
    struct experiment *experiment = NEW(run->work, struct experiment);
    *experiment = (struct experiment){run, .base = base};
    const struct binding *first =
        is_derived && !run->greeks->jumps.plan
            ? binding_on_grids(run->work, run->greeks->derived, base->environment)
            : base;
    experiment_add_term(experiment, add_source(experiment, first), (struct term){.weight = 1});
    return experiment;
}

bool experiment_add_greek(struct experiment *experiment, const struct greek *greek,
                          struct greek_scheme scheme, size_t estimator, double weight)
{
    struct stencil stencil = stencil_of(greek, scheme);
    /* One that has no method stays 0. */
    if (estimator >= experiment->estimators)
        experiment->estimators = estimator + 1;
    for (const struct stencil_point *point = stencil.points; point < stencil.points + stencil.count;
         point++) {
        struct path_source *source = experiment_source_at(experiment, *point, stencil.source);
        if (!source)
            return false;
        experiment_add_term(
            experiment, source,
            (struct term){estimator, stencil.source, .weight = weight * point->weight});
    }
    return true;
}

void experiment_add_changes(struct experiment *experiment, const struct greek *greek,
                            struct greek_scheme scheme, size_t estimator)
{
    struct stencil ends = stencil_ends(greek, scheme);
    for (size_t i = 0; i < ends.count; i++) {
        struct path_source *source =
            experiment_source_at(experiment, ends.points[i], starts_derived(experiment));
        experiment_add_term(experiment, source ? source : experiment->sources.items[0],
                            (struct term){estimator + i, .weight = 1});
        experiment_add_term(experiment, experiment->sources.items[0],
                            (struct term){estimator + i, .weight = -1});
    }
}

void experiment_add_step_effect(struct experiment *experiment, enum ir_halving halving)
{
    const struct run *run = experiment->run;
    const struct binding *base = experiment->base;
    const struct plan *plan = run_halved_plan(run, halving);
    const union ir_cell *parameters = base->environment.parameters;
    if (!experiment->keeps_fits)
        parameters = train_fits(run, plan, parameters, base->stepping, FIT_FORECASTS);
    struct path_source *halved =
        add_source(experiment, run_bind(run, plan, parameters, base->stepping));
    size_t estimator = experiment->estimators;
    experiment_add_term(experiment, experiment->sources.items[0],
                        (struct term){estimator, .weight = 1});
    experiment_add_term(experiment, halved, (struct term){estimator, .weight = -1});
}

void experiment_add_step_effect_above(struct experiment *experiment, const double *thresholds)
{
    struct term term = {experiment->estimators, .weight = 1, .thresholds = thresholds};
    experiment_add_term(experiment, experiment->sources.items[0], term);
    term.weight = -1;
    experiment_add_term(experiment, LAST(experiment->sources), term);
}
