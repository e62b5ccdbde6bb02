#include "statistics.h"

enum {
    FIRST_CHECKPOINT = 16, /* blocks; fewer would say too little about the error itself */
    CHECKPOINTS_A_DOUBLING = 8,
};

static uint64_t units_in(struct sampling sampling, uint64_t paths)
{
    return sampling.is_antithetic ? paths / 2 : paths;
}

double interval_factor(struct sampling sampling, uint64_t paths)
{
    /* Student's t at 97.5%, for 1 degree of freedom and up. Beyond these it is nearly normal. */
    static const double student[] = {
        12.7062047, 4.3026527, 3.1824463, 2.7764451, 2.5705818, 2.4469119, 2.3646243, 2.3060041,
        2.2621572,  2.2281389, 2.2009852, 2.1788128, 2.1603687, 2.1447867, 2.1314495, 2.1199053,
        2.1098156,  2.1009220, 2.0930241, 2.0859634, 2.0796138, 2.0738731, 2.0686576, 2.0638986,
        2.0595386,  2.0555294, 2.0518305, 2.0484071, 2.0452296, 2.0422725, 2.0395134};
    _Static_assert(sizeof student / sizeof *student == SOBOL_REPLICATES - 1, "one for each count");
    uint64_t units = units_in(sampling, paths);
    if (units < 2)
        return NAN;
    if (sampling.rng != RNG_SOBOL && units > SOBOL_REPLICATES)
        return NORMAL_QUANTILE_97_5;
    return student[(units < SOBOL_REPLICATES ? units : SOBOL_REPLICATES) - 2];
}

static double error_of_mean(struct moments moments)
{
    return moments.count > 1 ? sqrt(moments.squares / (moments.count - 1)) / sqrt(moments.count)
                             : NAN;
}

struct mean {
    double value, error;
};

static struct mean mean_of(const struct tally *tally, size_t output, enum series series)
{
    struct moments units = {0}, replicates = {0};
    for (size_t group = 0; group < tally->groups; group++) {
        struct moments own = tally_moments(tally, output, series, group);
        units = moments_merge(units, own);
        replicates = moments_merge(replicates, (struct moments){own.count > 0, own.mean, 0});
    }
    if (tally->groups == 1)
        return (struct mean){units.mean, error_of_mean(units)};
    /* Replicates of an output with jumps can all agree by chance. The error is then about what one
     * unit would make by crossing a jump. */
    double error = error_of_mean(replicates), jump = 2 * sqrt(units.squares / units.count);
    return (struct mean){units.mean, error < 1e-15 * jump ? jump / units.count : error};
}

uint64_t next_checkpoint(const struct method *method, uint64_t block)
{
    uint64_t last = blocks_for(method->paths), power = FIRST_CHECKPOINT;
    if (method->tolerance == 0)
        return last;
    while (2 * power <= block)
        power *= 2;
    /* Sobol points are evenly spread only in powers of two. */
    uint64_t spacing =
        block < power || method->sampling.rng == RNG_SOBOL ? power : power / CHECKPOINTS_A_DOUBLING;
    uint64_t next = (block / spacing + 1) * spacing;
    return next < last ? next : last;
}

bool may_hide_rare_event(const struct method *method, size_t output, struct moments moments)
{
    if (moments.squares != 0 || method->ranges[output] == RANGE_CONSTANT)
        return false;
    /* An event not seen in n paths is rarer than 3 / n, at 95%. A real's jump may have any size. */
    return method->ranges[output] == RANGE_ANY || 3 / moments.count > method->tolerance;
}

static bool meets_tolerance(const struct tally *tally)
{
    const struct method *method = tally->method;
    bool is_met = method->tolerance > 0;
    for (size_t i = 0; is_met && i < method->outputs; i++)
        is_met = mean_of(tally, i, SERIES_UNITS).error <= method->tolerance &&
                 !may_hide_rare_event(method, i, tally_moments(tally, i, SERIES_PATHS, 0));
    return is_met;
}

bool is_complete(const struct tally *tally)
{
    const struct method *method = tally->method;
    return tally->first == 0 && tally->end &&
           tally->end == next_checkpoint(method, tally->end - 1) &&
           (tally->end == blocks_for(method->paths) || meets_tolerance(tally));
}

static struct errors errors_of(const struct tally *tally, size_t output)
{
    struct errors errors = {mean_of(tally, output, SERIES_UNITS).error, NAN, NAN};
    if (tally->method->has_bias) {
        struct mean effect = mean_of(tally, output, SERIES_STEP_EFFECT);
        errors.step_effect = effect.value;
        errors.step_effect_error = effect.error;
    }
    return errors;
}

void estimate_from_tally(struct estimate *estimate, struct tally *tally)
{
    const struct method *method = tally->method;
    estimate->paths = paths_before(method, tally->end);
    estimate->is_partial = !is_complete(tally);
    if (!estimate->paths)
        return;
    estimate->meets_tolerance = meets_tolerance(tally);
    for (size_t i = 0; i < method_columns(method); i++) {
        estimate->outputs[i] = tally_moments(tally, i, SERIES_PATHS, 0);
        /* Taken over units, it is exact where the halves of each pair cancel. */
        estimate->outputs[i].mean = mean_of(tally, i, SERIES_UNITS).value;
        estimate->errors[i] = errors_of(tally, i);
        if (i >= method->outputs || !method->level_count || !isfinite(estimate->outputs[i].mean))
            continue;
        sketch_sort(&tally->sketches[i]);
        for (size_t level = 0; level < method->level_count; level++)
            estimate->quantiles[i * method->level_count + level] =
                sketch_quantile(&tally->sketches[i], method->levels[level], estimate->paths,
                                units_in(method->sampling, estimate->paths));
    }
}
