#include "fit/train.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "fit/chunk.h"
#include "fit/regress.h"

static bool has_state(double *const *variables, size_t state_length, size_t place)
{
    bool has_it = true;
    for (size_t i = 0; i < state_length; i++)
        has_it &= !isnan(variables[i][place]);
    return has_it;
}

/* Moves the numbers at `places`, which rise, to the front of `to`. */
static void gather(double *to, const double *from, const uint32_t *places, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[places[i]];
}

static size_t find_paths_in_the_money(const struct training_set *set, struct column payoffs)
{
    const float zero = (float)(-payoffs.origin / payoffs.unit);
    uint32_t *places = set->places;
    size_t count = 0, paths = set->paths;
#pragma GCC unroll 4
    for (size_t path = 0; path < paths; path++) {
        places[count] = (uint32_t)path;
        count += payoffs.rounded[path] > zero;
    }
    return count;
}

/* Returns whether all the numbers are finite. */
WIDE_WHERE_POSSIBLE static bool widen(double *restrict to, struct column column,
                                      const uint32_t *places, size_t count)
{
    int are_finite = 1;
    size_t i = 0;
    for (; i + CHUNK <= count; i += CHUNK) {
        float picked[CHUNK];
#pragma GCC unroll 8
        for (size_t j = 0; j < CHUNK; j++)
            picked[j] = column.rounded[places[i + j]];
        for (size_t j = 0; j < CHUNK; j++) {
            to[i + j] = column_number(column, picked[j]);
            are_finite &= picked[j] - picked[j] == 0;
        }
    }
    for (; i < count; i++) {
        to[i] = column_number(column, column.rounded[places[i]]);
        are_finite &= isfinite(to[i]) != 0;
    }
    return are_finite;
}

/* The state and the payoff, on the paths in the money. A path with no value is left out: any rule
 * gives a lower bound, and a pricing path that meets the same fault reports it. */
static struct observations observe_offers(struct work *work, const struct training_set *set)
{
    size_t state_length = set->regressor->inner.variables - 1;
    size_t count = find_paths_in_the_money(set, set->columns[state_length]);
    double **variables = NEW_ARRAY(work, double *, state_length + 1);
    bool are_finite = true;
    for (size_t i = 0; i <= state_length; i++) {
        variables[i] = set->widened + i * set->paths;
        are_finite &= widen(variables[i], set->columns[i], set->places, count);
    }
    size_t kept = are_finite ? count : 0;
    for (size_t place = kept; place < count; place++) {
        if (!has_state(variables, state_length, place) || isinf(variables[state_length][place]))
            continue;
        for (size_t i = 0; i <= state_length; i++)
            variables[i][kept] = variables[i][place];
        set->places[kept++] = set->places[place];
    }
    return (struct observations){variables, set->spare, kept};
}

/* `spare` holds the gain from going on. Listing the paths that stop costs less than a branch that
 * goes either way at random. */
static void exercise(const struct training_set *set, const double *payoffs, size_t count)
{
    const double *gains = set->spare;
    for (size_t first = 0; first < count; first += CHUNK) {
        size_t stops[CHUNK] = {0}, found = 0, end = first + chunk_length(count, first);
#pragma GCC unroll 4
        for (size_t i = first; i < end; i++) {
            stops[found] = i;
            found += gains[i] <= 0;
        }
        for (size_t i = 0; i < found; i++)
            set->cashflows[set->places[stops[i]]] = payoffs[stops[i]];
    }
}

/* Longstaff and Schwartz's step: regress what the later cashflows gain over the payoff, and
 * exercise where that is nothing. */
void fit_rule(struct work *work, const struct training_set *set)
{
    const struct basis *basis = &set->regressor->inner;
    struct observations observations = observe_offers(work, set);
    const double *payoffs = observations.variables[basis->variables - 1];
    size_t count = observations.count;
    memset(set->record, 0, regressor_size(set->regressor) * sizeof *set->record);
    if (set->is_last_date) {
        memset(set->cashflows, 0, set->paths * sizeof *set->cashflows);
        for (size_t i = 0; i < count; i++)
            set->cashflows[set->places[i]] = payoffs[i];
        return;
    }
    if (!count) {
        /* With nothing to go by, the holder waits. */
        set->record[record_terms(basis)] = FLT_MAX;
        return;
    }

#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        set->spare[i] = set->cashflows[set->places[i]] - payoffs[i];
    regress_fit(work, basis, observations, FIT_RULE, set->record);
    regress_predict(work, basis, set->record, observations, set->spare);
    exercise(set, payoffs, count);
}

/* A path whose state has no value gets no forecast, and so teaches nothing. A target with no value
 * leaves the whole forecast without one, which matters only where it is used. */
void fit_forecast(struct work *work, const struct training_set *set)
{
    const struct regressor *regressor = set->regressor;
    size_t state_length = regressor->inner.variables, count = 0;
    double **variables = NEW_ARRAY(work, double *, state_length + 1);
    for (size_t i = 0; i <= state_length; i++)
        variables[i] = set->columns[i].exact;
    const double *targets = variables[state_length];
    bool has_value = true;
    for (size_t path = 0; path < set->paths; path++) {
        if (has_state(variables, state_length, path)) {
            set->places[count++] = (uint32_t)path;
            has_value &= isfinite(targets[path]) != 0;
        }
    }
    memset(set->record, 0, regressor_size(regressor) * sizeof *set->record);
    if (!count || !has_value) {
        set->record[record_terms(&regressor->inner)] = NAN;
        return;
    }

    for (size_t i = 0; count < set->paths && i <= state_length; i++)
        gather(variables[i], variables[i], set->places, count);
    struct observations observations = {variables, targets, count};
    regress_fit(work, &regressor->inner, observations, FIT_FORECAST, set->record);
    if (!regressor->outer.variables)
        return;
    regress_predict(work, &regressor->inner, set->record, observations, set->spare);
    observations.variables = &set->spare;
    regress_fit(work, &regressor->outer, observations, FIT_FORECAST,
                set->record + record_size(&regressor->inner));
}
