/* Fitting a forecast: its limits, and then its layers to the paths that no gate has settled. */
#include <string.h>

#include "fit/chunk.h"
#include "fit/regress.h"
#include "fit/scale.h"
#include "fit/spread.h"
#include "fit/train.h"

enum {
    /* The gap between the extreme of some numbers and the last of this many shows how sharp their
     * edge is. It is nothing at a floor or a cap, and wide in an open tail. */
    EXTREMES = 16,
    /* A target's bound lies beyond its extreme by this many such gaps. */
    BOUND_MARGIN = 8,
    /* A gate shuts out at least this many paths more than twice those in the gap. */
    LEAST_SHUT = 16,
};

/* Keeps the observations at `places`, which rise. The target follows the variables. */
static void keep(struct observations *observations, const uint32_t *places, size_t count)
{
    for (size_t i = 0; count < observations->count && i <= observations->variable_count; i++)
        for (size_t j = 0; j < count; j++)
            observations->variables[i][j] = observations->variables[i][places[j]];
    observations->count = count;
}

/* The largest of `sign` times the numbers, and the last of the extremes. Paths whose target is
 * `left_out` do not count. */
static struct range find_extremes(struct observations observations, const double *numbers,
                                  double sign, double left_out)
{
    double largest[EXTREMES];
    for (size_t i = 0; i < EXTREMES; i++)
        largest[i] = -INFINITY;
    for (size_t i = 0; i < observations.count; i++) {
        double number = sign * numbers[i];
        size_t place = EXTREMES - 1;
        if (number <= largest[place] || observations.target[i] == left_out)
            continue;
        for (; place > 0 && largest[place - 1] < number; place--)
            largest[place] = largest[place - 1];
        largest[place] = number;
    }
    return (struct range){largest[EXTREMES - 1], *largest};
}

/* The upper bound of `sign` times the target. A target that keeps its sign is bounded by 0. */
static double bound_of(struct observations observations, double sign)
{
    struct range top = find_extremes(observations, observations.target, sign, NAN);
    double bound = top.highest + BOUND_MARGIN * (top.highest - top.lowest);
    return top.highest <= 0 ? lesser(bound, 0) : bound;
}

/* Looks for an edge in `sign` times the numbers, beyond which the target is always the same. A rare
 * event misses the last few paths by chance, so it takes many to show an edge. */
static bool find_gate(struct observations observations, const double *numbers, double sign,
                      double *gate)
{
    size_t furthest = 0, near = 0, beyond = 0;
    for (size_t i = 1; i < observations.count; i++)
        furthest = sign * numbers[i] > sign * numbers[furthest] ? i : furthest;
    double value = observations.target[furthest], shut = INFINITY;
    struct range top = find_extremes(observations, numbers, sign, value);
    for (size_t i = 0; i < observations.count; i++) {
        double number = sign * numbers[i];
        near += number > top.lowest && number <= top.highest;
        beyond += number > top.highest;
        shut = number > top.highest ? lesser(shut, number) : shut;
    }
    double factor = sign / (top.highest - shut);
    if (beyond < LEAST_SHUT + 2 * near || !isnormal(factor))
        return false;
    gate[SCALE_LOWEST] = sign > 0 ? top.highest : -shut;
    gate[SCALE_HIGHEST] = sign > 0 ? shut : -top.highest;
    gate[SCALE_CENTRE] = sign * shut;
    gate[SCALE_FACTOR] = factor;
    gate[GATE_VALUE] = value;
    return true;
}

/* Each gate takes its paths away from the later gates, and from the layers. */
static void fit_limits(const struct training_set *set, struct observations *observations)
{
    double *limits = set->record + record_limits(set->regressor);
    limits[LIMIT_LEAST] = -bound_of(*observations, -1);
    limits[LIMIT_MOST] = bound_of(*observations, 1);
    for (size_t i = 0; i < set->regressor->gates; i++) {
        const double *numbers = observations->variables[i];
        double *gate = limits + LIMIT_GATES + i * GATE_SIZE;
        gate[SCALE_LOWEST] = gate[SCALE_HIGHEST] = gate[SCALE_FACTOR] = 1;
        if (!find_gate(*observations, numbers, 1, gate) &&
            !find_gate(*observations, numbers, -1, gate))
            continue;
        size_t count = 0;
        for (size_t path = 0; path < observations->count; path++)
            if (score_of(gate, numbers[path]) > 0)
                set->places[count++] = (uint32_t)path;
        keep(observations, set->places, count);
    }
}

/* Fits a later layer to `values`, which are those of the layer before. The weights depend on these
 * alone, or else the last layer would not keep the mean. */
static struct observations refine(struct work *work, const struct basis *basis,
                                  struct observations state, double *values, double *record)
{
    size_t whole = basis->variables - 1;
    double **variables = NEW_ARRAY(work, double *, basis->variables);
    for (size_t i = 0; i <= whole; i++)
        variables[i] = i < basis->state_length ? state.variables[i] : values;
    double *scale = record + record_scale(basis, whole);
    scale_fit(work, values, state.count, FIT_FORECAST, false, scale);
    if (basis->state_length)
        scale_ramps(values, state.count, scale, record + record_scale(basis, basis->state_length));

    struct observations own = {&values, 1, state.target, state.count, NULL};
    struct observations all = {variables, basis->variables, state.target, state.count,
                               spread_roots(work, own, 0)};
    regress_fit(work, basis, all, (struct method){FIT_FORECAST, basis->state_length > 0}, record);
    return all;
}

static void fit_layers(struct work *work, const struct training_set *set, struct observations state)
{
    const struct regressor *regressor = set->regressor;
    const struct basis *layers = regressor->layers;
    for (size_t i = 0; i < state.variable_count; i++)
        scale_fit(work, state.variables[i], state.count, FIT_FORECAST, regressor->is_adaptive,
                  set->record + record_scale(layers, i));
    if (regressor->is_adaptive)
        state.roots = spread_roots(work, state, 0);
    regress_fit(work, layers, state, (struct method){FIT_FORECAST, 0}, set->record);

    struct observations latest = state;
    for (size_t i = 1; i < regressor->layer_count; i++) {
        regress_predict(work, &layers[i - 1], set->record, latest, set->spare);
        latest = refine(work, &layers[i], state, set->spare, set->record);
    }
}

/* A path whose state has no value gets no forecast, and so teaches nothing. A target with no value
 * leaves the whole forecast without one, which matters only where it is used. */
void fit_forecast(struct work *work, const struct training_set *set)
{
    const struct regressor *regressor = set->regressor;
    size_t state_length = regressor->layers->variables, count = 0;
    double **variables = NEW_ARRAY(work, double *, state_length + 1);
    for (size_t i = 0; i <= state_length; i++)
        variables[i] = set->columns[i].exact;
    struct observations observations = {variables, state_length, variables[state_length],
                                        set->paths, NULL};
    bool has_value = true;
    for (size_t path = 0; path < set->paths; path++) {
        if (has_state(variables, state_length, path)) {
            set->places[count++] = (uint32_t)path;
            has_value &= isfinite(observations.target[path]) != 0;
        }
    }
    memset(set->record, 0, regressor_size(regressor) * sizeof *set->record);
    if (!count || !has_value) {
        set->record[regressor->layers->first_coefficient] = NAN;
        return;
    }

    keep(&observations, set->places, count);
    if (regressor->gates)
        fit_limits(set, &observations);
    fit_layers(work, set, observations);
}
