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

static size_t find_paths_in_the_money(const struct lesson *lesson, struct column payoffs)
{
    const float zero = (float)(-payoffs.origin / payoffs.unit);
    uint32_t *places = lesson->places;
    size_t count = 0, paths = lesson->paths;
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
static struct observations observe_offers(struct work *work, const struct lesson *lesson)
{
    size_t state_length = lesson->model->inner.variables - 1;
    size_t count = find_paths_in_the_money(lesson, lesson->columns[state_length]);
    double **variables = NEW_ARRAY(work, double *, state_length + 1);
    bool are_finite = true;
    for (size_t i = 0; i <= state_length; i++) {
        variables[i] = lesson->widened + i * lesson->paths;
        are_finite &= widen(variables[i], lesson->columns[i], lesson->places, count);
    }
    size_t kept = are_finite ? count : 0;
    for (size_t place = kept; place < count; place++) {
        if (!has_state(variables, state_length, place) || isinf(variables[state_length][place]))
            continue;
        for (size_t i = 0; i <= state_length; i++)
            variables[i][kept] = variables[i][place];
        lesson->places[kept++] = lesson->places[place];
    }
    return (struct observations){variables, lesson->spare, kept};
}

/* `spare` holds the gain from going on. Listing the paths that stop costs less than a branch that
 * goes either way at random. */
static void exercise(const struct lesson *lesson, const double *payoffs, size_t count)
{
    const double *gains = lesson->spare;
    for (size_t first = 0; first < count; first += CHUNK) {
        size_t stops[CHUNK] = {0}, found = 0, end = first + chunk_length(count, first);
#pragma GCC unroll 4
        for (size_t i = first; i < end; i++) {
            stops[found] = i;
            found += gains[i] <= 0;
        }
        for (size_t i = 0; i < found; i++)
            lesson->cashflows[lesson->places[stops[i]]] = payoffs[stops[i]];
    }
}

/* Longstaff and Schwartz's step: regress what the later cashflows gain over the payoff, and
 * exercise where that is nothing. */
void train_rule(struct work *work, void *data)
{
    const struct lesson *lesson = data;
    const struct basis *basis = &lesson->model->inner;
    struct observations observations = observe_offers(work, lesson);
    const double *payoffs = observations.variables[basis->variables - 1];
    size_t count = observations.count;
    memset(lesson->record, 0, model_size(lesson->model) * sizeof *lesson->record);
    if (lesson->is_last_date) {
        memset(lesson->cashflows, 0, lesson->paths * sizeof *lesson->cashflows);
        for (size_t i = 0; i < count; i++)
            lesson->cashflows[lesson->places[i]] = payoffs[i];
        return;
    }
    if (!count) {
        /* With nothing to go by, the holder waits. */
        lesson->record[record_terms(basis)] = FLT_MAX;
        return;
    }

#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        lesson->spare[i] = lesson->cashflows[lesson->places[i]] - payoffs[i];
    regress(work, basis, observations, FIT_RULE, lesson->record);
    predict(work, basis, lesson->record, observations, lesson->spare);
    exercise(lesson, payoffs, count);
}

/* A path whose state has no value gets no forecast, and so teaches nothing. A target with no value
 * leaves the whole forecast without one, which matters only where it is used. */
void train_forecast(struct work *work, void *data)
{
    const struct lesson *lesson = data;
    const struct model *model = lesson->model;
    size_t state_length = model->inner.variables, count = 0;
    double **variables = NEW_ARRAY(work, double *, state_length + 1);
    for (size_t i = 0; i <= state_length; i++)
        variables[i] = lesson->columns[i].exact;
    const double *targets = variables[state_length];
    bool has_value = true;
    for (size_t path = 0; path < lesson->paths; path++) {
        if (has_state(variables, state_length, path)) {
            lesson->places[count++] = (uint32_t)path;
            has_value &= isfinite(targets[path]) != 0;
        }
    }
    memset(lesson->record, 0, model_size(model) * sizeof *lesson->record);
    if (!count || !has_value) {
        lesson->record[record_terms(&model->inner)] = NAN;
        return;
    }

    for (size_t i = 0; count < lesson->paths && i <= state_length; i++)
        gather(variables[i], variables[i], lesson->places, count);
    struct observations observations = {variables, targets, count};
    regress(work, &model->inner, observations, FIT_FORECAST, lesson->record);
    if (!model->outer.variables)
        return;
    predict(work, &model->inner, lesson->record, observations, lesson->spare);
    observations.variables = &lesson->spare;
    regress(work, &model->outer, observations, FIT_FORECAST,
            lesson->record + record_size(&model->inner));
}
