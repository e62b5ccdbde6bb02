#include "fit/train.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "fit/chunk.h"
#include "fit/regress.h"
#include "fit/scale.h"
#include "fit/spread.h"

/* In usual spreads. The noise that a path hands on to earlier dates is cut down to this. */
#define MOST_SPREAD 1.5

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
    size_t state_length = set->regressor->layers->variables - 1;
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
    return (struct observations){variables, state_length + 1, set->spare, kept, NULL};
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

/* Under a heavy tail, the gain and its noise grow with the state. The rule is then fitted to the
 * gain over its spread, which has the same sign, and in which a huge path counts no more than any
 * other. Such a path also hands on its fitted value in place of its own cashflow, which has the
 * same mean, and would swamp the fits of the earlier dates. */
static void fit_heavy_gains(struct work *work, const struct training_set *set,
                            struct observations observations, double heaviness)
{
    const struct basis *basis = set->regressor->layers;
    const double *payoffs = observations.variables[basis->variables - 1];
    double usual = scale_median(work, payoffs, observations.count);
    double *gains = set->spare, *roots = spread_roots(work, observations, usual);
    for (size_t i = 0; i < observations.count; i++) {
        roots[i] = heaviness < 1 ? pow(roots[i], heaviness) : roots[i];
        gains[i] *= roots[i];
    }
    /* The cube lets shrinking start from next to nothing. */
    regress_fit(work, basis, observations, (struct method){FIT_RULE, pow(heaviness, 3)},
                set->record);
    regress_predict(work, basis, set->record, observations, gains);
    for (size_t i = 0; i < observations.count; i++) {
        double *cashflow = &set->cashflows[set->places[i]];
        double fitted = payoffs[i] + gains[i] / roots[i], own = lesser(1, MOST_SPREAD * roots[i]);
        *cashflow = fitted + own * (*cashflow - fitted);
    }
}

/* Longstaff and Schwartz's step: regress what the later cashflows gain over the payoff, and
 * exercise where that is nothing. */
void fit_rule(struct work *work, const struct training_set *set)
{
    const struct basis *basis = set->regressor->layers;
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
        set->record[basis->first_coefficient] = FLT_MAX;
        return;
    }

#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        set->spare[i] = set->cashflows[set->places[i]] - payoffs[i];
    double heaviness = 0;
    for (size_t i = 0; i < basis->variables; i++)
        heaviness = greater(heaviness, scale_fit(work, observations.variables[i], count, FIT_RULE,
                                                 set->regressor->is_adaptive,
                                                 set->record + record_scale(basis, i)));
    if (heaviness > 0) {
        fit_heavy_gains(work, set, observations, heaviness);
    } else {
        regress_fit(work, basis, observations, (struct method){FIT_RULE, 0}, set->record);
        regress_predict(work, basis, set->record, observations, set->spare);
    }
    exercise(set, payoffs, count);
}
