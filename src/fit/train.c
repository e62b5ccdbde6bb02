#include "fit/train.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "fit/chunk.h"
#include "fit/regress.h"

static bool has_state(const struct lesson *lesson, size_t state_length, size_t path)
{
    bool has_it = true;
    for (size_t i = 0; i < state_length; i++)
        has_it &= !isnan(lesson->columns[i][path]);
    return has_it;
}

WIDE_WHERE_POSSIBLE static bool has_nan(const double *numbers, size_t count)
{
    chunk found = {0}, spare;
    for (size_t first = 0; first < count; first += CHUNK) {
        const double *next = chunk_at(numbers, count, first, spare);
        for (size_t i = 0; i < CHUNK; i++)
            found[i] = isnan(next[i]) ? 1 : found[i];
    }
    bool has_one = false;
    for (size_t i = 0; i < CHUNK; i++)
        has_one |= found[i] != 0;
    return has_one;
}

/* Moves the numbers at `places`, which rise, to the front of `to`. */
static void gather(double *to, const double *from, const size_t *places, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[places[i]];
}

/* A path with no value is left out: any rule gives a lower bound, and a pricing path that meets the
 * same fault reports it. */
static size_t find_paths_in_the_money(const struct lesson *lesson, size_t state_length)
{
    const double *payoffs = lesson->columns[state_length];
    size_t count = 0, paths = lesson->paths, *places = lesson->places;
    for (size_t path = 0; path < paths; path++) {
        places[count] = path;
        count += (size_t)((payoffs[path] > 0) & (payoffs[path] < INFINITY));
    }
    bool has_any_fault = false;
    for (size_t i = 0; i < state_length; i++)
        has_any_fault |= has_nan(lesson->columns[i], paths);
    if (!has_any_fault)
        return count;

    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (has_state(lesson, state_length, places[i]))
            places[kept++] = places[i];
    return kept;
}

/* Longstaff and Schwartz's step: regress the later cashflows, and exercise where they fall short.
 */
void train_rule(struct work *work, void *data)
{
    const struct lesson *lesson = data;
    const struct basis *basis = &lesson->model->inner;
    size_t state_length = basis->variables - 1;
    const double *payoffs = lesson->columns[state_length];
    memset(lesson->record, 0, model_size(lesson->model) * sizeof *lesson->record);
    if (lesson->is_last_date) {
        for (size_t path = 0; path < lesson->paths; path++)
            lesson->cashflows[path] =
                payoffs[path] > 0 && isfinite(payoffs[path]) ? payoffs[path] : 0;
        return;
    }
    size_t count = find_paths_in_the_money(lesson, state_length);
    if (!count) {
        /* With nothing to go by, the holder waits. */
        lesson->record[record_terms(basis)] = FLT_MAX;
        return;
    }

    for (size_t i = 0; i < basis->variables; i++)
        gather(lesson->columns[i], lesson->columns[i], lesson->places, count);
    gather(lesson->spare, lesson->cashflows, lesson->places, count);
    struct observations observations = {lesson->columns, lesson->spare, count};
    regress(work, basis, observations, FIT_RULE, lesson->record);
    predict(work, basis, lesson->record, observations, lesson->spare);
    for (size_t i = 0; i < count; i++) {
        double *cashflow = &lesson->cashflows[lesson->places[i]];
        /* An index costs less than a branch that goes either way at random. */
        const double choices[] = {*cashflow, payoffs[i]};
        *cashflow = choices[payoffs[i] >= lesson->spare[i]];
    }
}

/* A path whose state has no value gets no forecast, and so teaches nothing. A target with no value
 * leaves the whole forecast without one, which matters only where it is used. */
void train_forecast(struct work *work, void *data)
{
    const struct lesson *lesson = data;
    const struct model *model = lesson->model;
    size_t state_length = model->inner.variables, count = 0;
    const double *targets = lesson->columns[state_length];
    bool has_value = true;
    for (size_t path = 0; path < lesson->paths; path++) {
        if (has_state(lesson, state_length, path)) {
            lesson->places[count++] = path;
            has_value &= isfinite(targets[path]) != 0;
        }
    }
    memset(lesson->record, 0, model_size(model) * sizeof *lesson->record);
    if (!count || !has_value) {
        lesson->record[record_terms(&model->inner)] = NAN;
        return;
    }

    for (size_t i = 0; count < lesson->paths && i <= state_length; i++)
        gather(lesson->columns[i], lesson->columns[i], lesson->places, count);
    struct observations observations = {lesson->columns, targets, count};
    regress(work, &model->inner, observations, FIT_FORECAST, lesson->record);
    if (!model->outer.variables)
        return;
    predict(work, &model->inner, lesson->record, observations, lesson->spare);
    observations.variables = &lesson->spare;
    regress(work, &model->outer, observations, FIT_FORECAST,
            lesson->record + record_size(&model->inner));
}
