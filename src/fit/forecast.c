/* Fitting a forecast: its limits, and then its layers to the paths that no gate has settled. */
#include <float.h>

#include "fit/regress.h"
#include "fit/scale.h"
#include "fit/spread.h"
#include "fit/train.h"

enum {
    /* A target's bound lies beyond its extreme by this many such gaps. */
    BOUND_MARGIN = 8,
    /* A gate shuts out at least this many paths more than twice those in the gap. */
    LEAST_SHUT = 16,
};

/* The gap between the extreme of some numbers and the last of their extremes shows how sharp their
 * edge is. It is nothing at a floor or a cap, and wide in an open tail. */
static struct range gap_of(struct extremes extremes)
{
    return (struct range){extremes.largest[EXTREMES - 1], extremes.largest[0]};
}

/* The upper bound of `sign` times the target. A target that keeps its sign is bounded by 0. */
static double bound_of(struct workspace *workspace, struct vector target, double sign)
{
    struct range top = gap_of(workspace_extremes(workspace, target, sign, target.place, NAN));
    double bound = top.highest + BOUND_MARGIN * (top.highest - top.lowest);
    return top.highest <= 0 ? lesser(bound, 0) : bound;
}

/* Of the numbers of which `sign` times is above one bound, and at most the other. */
static struct survey survey_between(struct workspace *workspace, struct vector numbers, double sign,
                                    double above, double most)
{
    double least = nextafter(above, INFINITY);
    return workspace_survey(workspace, numbers,
                            sign > 0 ? (struct range){least, most} : (struct range){-most, -least},
                            0);
}

/* Looks for an edge in `sign` times the numbers, beyond which the target is always the same. A rare
 * event misses the last few paths by chance, so it takes many to show an edge. */
static bool find_gate(struct workspace *workspace, struct vector numbers, size_t target,
                      double sign, double *gate)
{
    double value = workspace_extremes(workspace, numbers, sign, target, NAN).target;
    struct range top = gap_of(workspace_extremes(workspace, numbers, sign, target, value));
    struct survey beyond = survey_between(workspace, numbers, sign, top.highest, INFINITY);
    double shut = sign > 0 ? beyond.range.lowest : -beyond.range.highest;
    double factor = sign / (top.highest - shut);
    if (beyond.count < LEAST_SHUT || !isnormal(factor) ||
        beyond.count <
            LEAST_SHUT +
                2 * survey_between(workspace, numbers, sign, top.lowest, top.highest).count)
        return false;
    gate[SCALE_LOWEST] = sign > 0 ? top.highest : -shut;
    gate[SCALE_HIGHEST] = sign > 0 ? shut : -top.highest;
    gate[SCALE_CENTRE] = sign * shut;
    gate[SCALE_FACTOR] = factor;
    gate[GATE_VALUE] = value;
    return true;
}

/* Each gate takes its paths away from the later gates, and from the layers. */
static void fit_limits(const struct training_set *set, struct training_paths *chosen)
{
    struct workspace *workspace = set->workspace;
    size_t target = chosen->vectors[set->width - 1];
    double *limits = set->record + record_limits(set->regressor);
    limits[LIMIT_LEAST] = -bound_of(workspace, (struct vector){target, chosen->count}, -1);
    limits[LIMIT_MOST] = bound_of(workspace, (struct vector){target, chosen->count}, 1);
    for (size_t i = 0; i < set->regressor->gates; i++) {
        const struct vector numbers = {chosen->vectors[i], chosen->count};
        double *gate = limits + LIMIT_GATES + i * GATE_SIZE;
        gate[SCALE_LOWEST] = gate[SCALE_HIGHEST] = gate[SCALE_FACTOR] = 1;
        if (!find_gate(workspace, numbers, target, 1, gate) &&
            !find_gate(workspace, numbers, target, -1, gate))
            continue;
        const double test[] = {gate[SCALE_CENTRE], gate[SCALE_FACTOR]};
        workspace_write(workspace,
                        set->columns + i * COLUMN_DOUBLES +
                            offsetof(struct column, gate_centre) / sizeof(double),
                        test, sizeof test);
        training_paths_select(set, chosen);
    }
}

/* Fits a later layer to `values`, which are those of the layer before. The weights depend on these
 * alone, or else the last layer would not keep the mean. */
static struct observations refine(struct workspace *workspace, const struct basis *basis,
                                  struct observations state, size_t values, double *record)
{
    size_t whole = basis->variables - 1, used = workspace->used;
    size_t *variables = NEW_ARRAY(workspace->work, size_t, basis->variables);
    for (size_t i = 0; i <= whole; i++)
        variables[i] = i < basis->state_length ? state.variables[i] : values;
    double *scale = record + record_scale(basis, whole);
    scale_fit(workspace, observed(state, values), FIT_FORECAST, false, scale);
    if (basis->state_length)
        scale_ramps(workspace, observed(state, values), scale,
                    record + record_scale(basis, basis->state_length));

    struct observations own = {&values, 1, state.target, state.count, 0};
    struct observations all = {variables, basis->variables, state.target, state.count,
                               spread_roots(workspace, own, 0, 1)};
    regress_fit(workspace, basis, all, (struct method){FIT_FORECAST, basis->state_length > 0},
                record);
    workspace->used = used;
    return all;
}

static void fit_layers(const struct training_set *set, struct observations state)
{
    struct workspace *workspace = set->workspace;
    const struct regressor *regressor = set->regressor;
    const struct basis *layers = regressor->layers;
    for (size_t i = 0; i < state.variable_count; i++)
        scale_fit(workspace, observed(state, state.variables[i]), FIT_FORECAST,
                  regressor->is_adaptive, set->record + record_scale(layers, i));
    if (regressor->is_adaptive)
        state.roots = spread_roots(workspace, state, 0, 1);
    regress_fit(workspace, layers, state, (struct method){FIT_FORECAST, 0}, set->record);

    struct observations latest = state;
    size_t values = workspace_take(workspace, state.count);
    for (size_t i = 1; i < regressor->layer_count; i++) {
        regress_predict(workspace, &layers[i - 1], set->record, latest, values);
        latest = refine(workspace, &layers[i], state, values, set->record);
    }
}

/* A path whose state has no value gets no forecast, and so teaches nothing. A target with no value
 * leaves the whole forecast without one, which matters only where it is used. */
void fit_forecast(const struct training_set *set)
{
    struct workspace *workspace = set->workspace;
    const struct regressor *regressor = set->regressor;
    size_t used = workspace->used, state_length = set->width - 1;
    struct training_paths chosen = training_paths_new(set);
    training_paths_select(set, &chosen);
    const struct vector target = {chosen.vectors[state_length], chosen.count};
    memset(set->record, 0, regressor_size(regressor) * sizeof *set->record);
    if (!target.count ||
        workspace_survey(workspace, target, (struct range){-DBL_MAX, DBL_MAX}, 0).count <
            (double)target.count) {
        set->record[regressor->layers->first_coefficient] = NAN;
    } else {
        if (regressor->gates)
            fit_limits(set, &chosen);
        fit_layers(set, (struct observations){chosen.vectors, state_length, target.place,
                                              chosen.count, 0});
    }
    workspace->used = used;
}
