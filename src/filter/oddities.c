#include "filter/oddities.h"

#include "kernel/host.h"

enum {
    SAMPLE = 16, /* of a class, which gives its middle and its spread */
    /* The zones in a doubling of the distance: at least ZONES_IN_OCTAVE, and one for so many
     * particles. Finer ones find a likelier way to a far state. No step can refill those of a fixed
     * number, so they are always fine. */
    ZONES_IN_OCTAVE = 2,
    PARTICLES_FOR_A_ZONE = 1024,
    FIXED_ZONES_IN_OCTAVE = 8,
    LEVELS = 512,
    ZONES_OF_NUMBER = 4 * LEVELS, /* on either side, far out or near the end */
    MOST_CAUSES = 16,             /* that explain a number */
    PARTICLES_FOR_A_CAUSE = 8,
};

/* The bulk lies within the first, in standard deviations, and leaves out the second as a share of
 * the way from an end to the middle. */
#define BULK 2.0
#define NEAR_END (1.0 / 16)

/* Stands in for the spread of a number that most particles agree in. */
#define LEAST_SPREAD 1e-30

/* A spread, as a share of the middle. */
#define WIDE 0.5

/* What is left of a number is worth a look if it has less than this share of the variance. */
#define LITTLE_LEFT 0.5

/* As a share of a number's size. What is left below this may be rounding. */
#define ROUNDING 1e-12

/* A normal distribution's quartiles are so many standard deviations apart. */
#define QUARTILES_APART 1.35

struct outline {
    double middle, spread, least, greatest;
};

/* Its arrays are in the order of the members. */
struct survey {
    struct work *work;
    slot_list members;
    double *weights; /* they add up to 1 */
    size_t sample[SAMPLE];
    struct oddity *oddities;
    /* What was left of the earlier numbers, with a mean of 0 and a variance of 1. */
    const double *causes[MOST_CAUSES];
    size_t cause_count, most_causes;
};

static void weigh_members(struct survey *survey, const double *log_weights)
{
    const slot_list members = survey->members;
    double greatest = -INFINITY, sum = 0, squares = 0, reached = 0;
    for (size_t i = 0; i < members.count; i++)
        greatest = real_max(greatest, log_weights[members.items[i]]);
    for (size_t i = 0; i < members.count; i++)
        sum += survey->weights[i] = expf((float)(log_weights[members.items[i]] - greatest));
    for (size_t i = 0, taken = 0; i < members.count; i++) {
        reached += survey->weights[i] /= sum;
        squares += survey->weights[i] * survey->weights[i];
        while ((double)taken + 0.5 < reached * SAMPLE)
            survey->sample[taken++] = i;
    }
    survey->most_causes = (size_t)fmin(1 / squares / PARTICLES_FOR_A_CAUSE, MOST_CAUSES);
}

static double *column_of(const struct survey *survey, struct swarm swarm, size_t column)
{
    double *values = NEW_ARRAY(survey->work, double, survey->members.count);
    for (size_t i = 0; i < survey->members.count; i++)
        values[i] = *swarm_at(swarm, column, survey->members.items[i]);
    return values;
}

static struct outline outline_of(const struct survey *survey, const double *values,
                                 double least_spread)
{
    double sample[SAMPLE];
    for (size_t i = 0; i < SAMPLE; i++)
        sample[i] = values[survey->sample[i]];
    sort_table(sample, SAMPLE);
    double spread = (sample[SAMPLE - 1 - SAMPLE / 4] - sample[SAMPLE / 4 - 1]) / QUARTILES_APART;
    struct outline outline = {sample[SAMPLE / 2], fmax(spread, least_spread), INFINITY, -INFINITY};
    for (size_t i = 0; i < survey->members.count; i++) {
        outline.least = values[i] < outline.least ? values[i] : outline.least;
        outline.greatest = values[i] > outline.greatest ? values[i] : outline.greatest;
    }
    return outline;
}

static size_t level_of(double ratio, double in_octave)
{
    return (size_t)fmin(in_octave * log2(ratio), LEVELS - 1);
}

static struct oddity oddity_of(double value, struct outline outline, double in_octave)
{
    bool is_above = value > outline.middle;
    size_t side = is_above ? LEVELS : 0;
    double distance = fabs(value - outline.middle) / outline.spread;
    if (distance > BULK)
        return (struct oddity){
            distance, side + level_of(distance / BULK,
                                      outline.spread > LEAST_SPREAD ? in_octave : ZONES_IN_OCTAVE)};
    double end = is_above ? outline.greatest : outline.least;
    double share = (value - end) / (outline.middle - end);
    if (!(share < NEAR_END))
        return (struct oddity){0, 0};
    return (struct oddity){sqrt(-2 * log(fmax(share, LEAST_SPREAD))),
                           (size_t)2 * LEVELS + side +
                               level_of(log(fabs(share)) / log(NEAR_END), in_octave)};
}

/* One that is spread over powers of ten would seem far out in too many particles. */
static void take_logs_if_wide(const struct survey *survey, double *values)
{
    const struct outline outline = outline_of(survey, values, 0);
    for (size_t i = 0;
         outline.least > 0 && outline.spread > WIDE * outline.middle && i < survey->members.count;
         i++)
        values[i] = log(values[i]);
}

static void look_along(const struct survey *survey, const double *values, size_t number,
                       double least_spread, bool is_fixed)
{
    const struct outline outline = outline_of(survey, values, fmax(least_spread, LEAST_SPREAD));
    double in_octave = fmax(is_fixed ? FIXED_ZONES_IN_OCTAVE : ZONES_IN_OCTAVE,
                            (double)survey->members.count / PARTICLES_FOR_A_ZONE);
    for (size_t i = 0; i < survey->members.count; i++) {
        struct oddity own = oddity_of(values[i], outline, in_octave);
        own.number += 1 + number * ZONES_OF_NUMBER;
        if (own.size > survey->oddities[i].size)
            survey->oddities[i] = own;
    }
}

/* The mean of their products; `b` may be NULL, for ones. A particle without weight may be infinite.
 */
static double mean_of(const struct survey *survey, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < survey->members.count; i++)
        sum += survey->weights[i] > 0 ? survey->weights[i] * a[i] * (b ? b[i] : 1) : 0;
    return sum;
}

/* It overwrites the values, by the method of Gram and Schmidt. */
static void look_at_rest(struct survey *survey, double *values, size_t number)
{
    size_t count = survey->members.count;
    double mean = mean_of(survey, values, NULL);
    double rounding = ROUNDING * sqrt(mean_of(survey, values, values));
    for (size_t i = 0; i < count; i++)
        values[i] -= mean;
    double variance = mean_of(survey, values, values);
    for (size_t cause = 0; cause < survey->cause_count; cause++) {
        double slope = mean_of(survey, values, survey->causes[cause]);
        for (size_t i = 0; i < count; i++)
            values[i] -= slope * survey->causes[cause][i];
    }
    double left = sqrt(mean_of(survey, values, values));
    if (left * left < LITTLE_LEFT * variance)
        look_along(survey, values, number, rounding, false);
    if (!(left > rounding) || survey->cause_count == survey->most_causes)
        return;
    for (size_t i = 0; i < count; i++)
        values[i] /= left;
    survey->causes[survey->cause_count++] = values;
}

size_t oddities_count(struct view view)
{
    return 1 + (2 * view.particles->state + view.sights.columns) * ZONES_OF_NUMBER;
}

const struct oddity *oddities_find(struct work *work, struct view view, slot_list members)
{
    struct survey survey = {work, members, NEW_ARRAY(work, double, members.count),
                            .oddities = NEW_ARRAY(work, struct oddity, members.count)};
    size_t state = view.particles->state;
    weigh_members(&survey, view.log_weights);
    for (size_t column = 0; column < state; column++) {
        const struct state_number number = view.particles->numbers[column];
        if (!number.is_random)
            continue;
        double *values = column_of(&survey, view.states, column);
        take_logs_if_wide(&survey, values);
        look_along(&survey, values, column, 0, number.is_fixed);
        if (state > 1)
            look_at_rest(&survey, values, state + column);
    }
    for (size_t column = 0; column < view.sights.columns; column++) {
        const double *values = column_of(&survey, view.sights, column);
        look_along(&survey, values, 2 * state + column, ROUNDING * fabs(values[*survey.sample]),
                   false);
    }
    return survey.oddities;
}
