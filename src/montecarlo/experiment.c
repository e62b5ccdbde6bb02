#include "montecarlo/experiment.h"

#include "montecarlo/train.h"

static struct path_source *add_source(struct experiment *experiment, const struct binding *binding,
                                      struct stencil_point point)
{
    struct path_source *source = NEW(experiment->run->work, struct path_source);
    *source = (struct path_source){binding, .point = point};
    PUSH(experiment->run->work, experiment->sources, source);
    return source;
}

static void add_term(struct experiment *experiment, struct path_source *source, struct term term)
{
    PUSH(experiment->run->work, source->terms, term);
    if (term.estimator >= experiment->estimators)
        experiment->estimators = term.estimator + 1;
}

/* NULL if it cannot be bound. */
static const struct binding *bind_moved(const struct experiment *experiment,
                                        const struct plan *plan, struct stencil_point point)
{
    const struct run *run = experiment->run;
    struct moved moved;
    if (!moves_apply(run->work, run->greeks, experiment->base, point.moves, point.move_count,
                     &moved))
        return NULL;
    if (moved.refits_forecasts && !experiment->keeps_fits)
        moved.environment.parameters =
            train_fits(run, run->plan, moved.environment.parameters, experiment->base->stepping,
                       moved.refits_rules ? FIT_ALL : FIT_FORECASTS);
    return binding_on_grids(run->work, plan, moved.environment);
}

/* Greeks share their points. NULL if it cannot be bound. */
static struct path_source *source_at(struct experiment *experiment, struct stencil_point point,
                                     bool is_derived)
{
    const struct run *run = experiment->run;
    double key[1 + 4 * HIGHEST_ORDER] = {is_derived};
    for (size_t i = 0; i < point.move_count; i++) {
        key[1 + 4 * i] = (double)point.moves[i].direction.parameter;
        key[2 + 4 * i] = (double)point.moves[i].direction.element;
        key[3 + 4 * i] = point.moves[i].distance;
        key[4 + 4 * i] = point.moves[i].is_of_second;
    }
    void **place = map_place(run->work, &experiment->by_moves, key, sizeof key);
    if (*place)
        return *place;
    const struct binding *binding =
        bind_moved(experiment, is_derived ? run->greeks->derived : run->plan, point);
    return *place = binding ? add_source(experiment, binding, point) : NULL;
}

struct experiment *experiment_new(const struct run *run, const struct binding *base,
                                  bool is_derived)
{
    struct experiment *experiment = NEW(run->work, struct experiment);
    *experiment = (struct experiment){run, .base = base};
    const struct binding *first =
        is_derived ? binding_on_grids(run->work, run->greeks->derived, base->environment) : base;
    add_term(experiment, add_source(experiment, first, (struct stencil_point){0}),
             (struct term){.weight = 1, .is_whole = true});
    return experiment;
}

static bool starts_derived(const struct experiment *experiment)
{
    return experiment->sources.items[0]->binding != experiment->base;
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
        bool is_first = !point->move_count && (!stencil.source || starts_derived(experiment));
        struct path_source *source =
            is_first ? experiment->sources.items[0] : source_at(experiment, *point, stencil.source);
        if (!source)
            return false;
        add_term(experiment, source,
                 (struct term){estimator, stencil.source, weight * point->weight,
                               .is_whole = scheme.method == METHOD_ADJOINT});
    }
    return true;
}

void experiment_add_changes(struct experiment *experiment, const struct greek *greek,
                            struct greek_scheme scheme, size_t estimator)
{
    struct stencil ends = stencil_ends(greek, scheme);
    for (size_t i = 0; i < ends.count; i++) {
        struct path_source *source =
            source_at(experiment, ends.points[i], starts_derived(experiment));
        add_term(experiment, source ? source : experiment->sources.items[0],
                 (struct term){estimator + i, .weight = 1});
        add_term(experiment, experiment->sources.items[0],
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
    struct path_source *halved = add_source(
        experiment, run_bind(run, plan, parameters, base->stepping), (struct stencil_point){0});
    size_t estimator = experiment->estimators;
    add_term(experiment, experiment->sources.items[0], (struct term){estimator, .weight = 1});
    add_term(experiment, halved, (struct term){estimator, .weight = -1});
}

void experiment_add_step_effect_above(struct experiment *experiment, const double *thresholds)
{
    struct term term = {experiment->estimators, .weight = 1, .thresholds = thresholds};
    add_term(experiment, experiment->sources.items[0], term);
    term.weight = -1;
    add_term(experiment, LAST(experiment->sources), term);
}
