#include "filter/sleepers.h"

#include <stdlib.h>

/* The values that are tried have chances ever farther beyond those that have woken, up to the
 * median. The nearest is beyond them by this share. */
enum { RUNGS = 64 };
#define NEAREST_RUNG 1e-4
#define MEDIAN 0.5

#define LEAST_CHANCE 1e-37

struct quantile {
    double value, chance;
};

static int by_value(const void *a, const void *b)
{
    double x = ((const struct quantile *)a)->value, y = ((const struct quantile *)b)->value;
    return (x > y) - (x < y);
}

/* The particles have their own weights for chances, and are sorted. */
static struct sleeper from_end(struct work *work, struct sleeper sorted, bool is_upper)
{
    struct sleeper sleeper = sorted;
    double total = 0, sum = 0;
    sleeper.is_upper = is_upper;
    sleeper.quantiles = NEW_ARRAY(work, struct quantile, sorted.count);
    for (size_t i = 0; i < sorted.count; i++)
        total += sorted.quantiles[i].chance;
    for (size_t i = 0; i < sorted.count; i++) {
        struct quantile own = sorted.quantiles[is_upper ? sorted.count - 1 - i : i];
        sleeper.quantiles[i] = (struct quantile){own.value, (sum + own.chance / 2) / total};
        sum += own.chance;
    }
    return sleeper;
}

sleeper_list sleepers_find(struct work *work, struct swarm start, const double *log_weights)
{
    sleeper_list sleepers = {0};
    for (size_t column = 0; column < start.columns; column++) {
        struct sleeper sorted = {column,
                                 0,
                                 NEW_ARRAY(work, struct quantile, start.particles),
                                 .is_whole = true,
                                 .woken = LEAST_CHANCE,
                                 NAN};
        for (size_t slot = 0; slot < start.particles; slot++) {
            double value = *swarm_at(start, column, slot);
            if (!isnan(value))
                sorted.quantiles[sorted.count++] = (struct quantile){value, exp(log_weights[slot])};
            sorted.is_whole &= value == round(value);
        }
        qsort(sorted.quantiles, sorted.count, sizeof *sorted.quantiles, by_value);
        size_t values = 1;
        for (size_t i = 1; i < sorted.count; i++)
            values += sorted.quantiles[i].value != sorted.quantiles[i - 1].value;
        for (int is_upper = 0; values > MOST_VALUES && is_upper < 2; is_upper++)
            PUSH(work, sleepers, from_end(work, sorted, is_upper));
    }
    return sleepers;
}

size_t sleepers_woken(sleeper_list sleepers, struct swarm swarm, size_t slot)
{
    size_t woken = 0;
    for (size_t i = 0, bit = 1; i < sleepers.count; i++) {
        const struct sleeper *sleeper = &sleepers.items[i];
        if (isnan(sleeper->front))
            continue;
        double value = *swarm_at(swarm, sleeper->column, slot);
        woken |= (sleeper->is_upper ? value >= sleeper->front : value <= sleeper->front) ? bit : 0;
        bit = 2 * bit < WAKINGS ? 2 * bit : 1;
    }
    return woken;
}

double sleeper_value(const struct sleeper *sleeper, double chance)
{
    const struct quantile *low = sleeper->quantiles;
    for (size_t left = sleeper->count - 1; left > 1; left -= left / 2)
        low += low[left / 2].chance <= chance ? left / 2 : 0;
    double share = fmin(fmax((chance - low[0].chance) / (low[1].chance - low[0].chance), 0), 1);
    double value = low[0].value + share * (low[1].value - low[0].value);
    return !isfinite(value) ? low[0].value : sleeper->is_whole ? round(value) : value;
}

static double chance_of_rung(const struct sleeper *sleeper, size_t rung)
{
    double nearest = NEAREST_RUNG * sleeper->woken, farthest = MEDIAN - sleeper->woken;
    return sleeper->woken + nearest * pow(farthest / nearest, (double)rung / (RUNGS - 1));
}

static bool are_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* A step of one particle for each rung. */
struct trial {
    struct swarm from, to;
    struct move moves[RUNGS];
};

/* The value that the filter gives may show the number, as long as the density does not. A
 * comparison that it changes counts at once, since in another particle that may matter. */
static bool sleeps(const struct sleeper *sleeper, const struct trial *tried,
                   const struct trial *usual, size_t rung)
{
    size_t density = tried->to.columns - 1;
    bool is_same =
        tried->moves[rung].outcomes == usual->moves[rung].outcomes &&
        are_same(*swarm_at(tried->to, density, rung), *swarm_at(usual->to, density, rung));
    for (size_t column = 0; column < tried->from.columns; column++)
        is_same &=
            are_same(*swarm_at(tried->to, column, rung),
                     *swarm_at(column == sleeper->column ? tried->from : usual->to, column, rung));
    return is_same;
}

/* How many rungs wake, from the first on; all of them if the last does. */
static size_t try_rungs(struct work *work, const struct sleeper *sleeper, struct step step,
                        size_t outputs, struct swarm states, size_t slot)
{
    struct trial usual = {swarm_new(work, RUNGS, states.columns),
                          .to = swarm_new(work, RUNGS, outputs)};
    struct trial tried = {usual.from, .to = swarm_new(work, RUNGS, outputs)};
    for (size_t rung = 0; rung < RUNGS; rung++) {
        usual.moves[rung].is_usual = true;
        for (size_t column = 0; column < states.columns; column++)
            *swarm_at(usual.from, column, rung) = *swarm_at(states, column, slot);
    }
    pushes_run(step, usual.from, usual.to, usual.moves);
    for (size_t rung = 0; rung < RUNGS; rung++)
        *swarm_at(tried.from, sleeper->column, rung) =
            sleeper_value(sleeper, chance_of_rung(sleeper, rung));
    pushes_run(step, tried.from, tried.to, tried.moves);
    if (!sleeps(sleeper, &tried, &usual, RUNGS - 1))
        return RUNGS;
    size_t awake = 0;
    while (!sleeps(sleeper, &tried, &usual, awake))
        awake++;
    return awake;
}

void sleeper_advance(struct work *work, struct sleeper *sleeper, struct step step, size_t outputs,
                     struct swarm states, size_t slot)
{
    if (sleeper->woken >= MEDIAN / 2)
        return;
    work_open_scope(work);
    size_t awake = try_rungs(work, sleeper, step, outputs, states, slot);
    work_close_scope(work);
    if (!awake)
        return;
    sleeper->woken = chance_of_rung(sleeper, awake - 1);
    sleeper->front = sleeper->woken < MEDIAN / 2 ? sleeper_value(sleeper, sleeper->woken) : NAN;
}
