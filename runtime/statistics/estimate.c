#include "statistics/estimate.h"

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

double request_factor(const struct statistics_request *request, uint64_t paths)
{
    return request->island_paths
               ? interval_factor((struct sampling){.rng = RNG_SOBOL}, paths / request->island_paths)
               : interval_factor(request->sampling, paths);
}

static double error_of_mean(struct moments moments)
{
    return moments.count > 1 ? sqrt(moments.squares / (moments.count - 1)) / sqrt(moments.count)
                             : NAN;
}

struct mean {
    double value, error;
};

static struct mean mean_of(const struct tally *tally, size_t output)
{
    struct moments units = {0}, replicates = {0};
    for (size_t group = 0; group < tally->groups; group++) {
        struct moments own = tally_moments(tally, output, SERIES_UNITS, group);
        units = moments_merge(units, own);
        replicates = moments_merge(replicates, (struct moments){own.count > 0, own.mean, 0});
    }
    if (tally->island_means) {
        size_t columns = request_columns(tally->request);
        uint64_t islands = (uint64_t)units.count / tally->request->island_paths;
        replicates = moments_of_values(tally->island_means + output, islands * columns, columns);
    } else if (tally->groups == 1) {
        return (struct mean){units.mean, error_of_mean(units)};
    }
    /* Replicates of an output with jumps can all agree by chance. The error is then about what one
     * unit would make by crossing a jump. */
    double error = error_of_mean(replicates), jump = 2 * sqrt(units.squares / units.count);
    return (struct mean){units.mean, error < 1e-15 * jump ? jump / units.count : error};
}

uint64_t next_checkpoint(const struct statistics_request *request, uint64_t block)
{
    uint64_t last = blocks_for(request->paths), power = FIRST_CHECKPOINT;
    if (request->tolerance == 0)
        return last;
    while (2 * power <= block)
        power *= 2;
    /* Sobol points are evenly spread only in powers of two. */
    uint64_t spacing = block < power || request->sampling.rng == RNG_SOBOL
                           ? power
                           : power / CHECKPOINTS_A_DOUBLING;
    uint64_t next = (block / spacing + 1) * spacing;
    return next < last ? next : last;
}

bool may_hide_rare_event(const struct statistics_request *request, size_t output,
                         struct moments moments)
{
    if (moments.squares != 0 || request->ranges[output] == RANGE_CONSTANT)
        return false;
    return request->ranges[output] == RANGE_ANY ||
           UNSEEN_PATHS / moments.count > request->tolerance;
}

static double factor_of(const struct tally *tally)
{
    return request_factor(tally->request, paths_before(tally->request, tally->end));
}

static double units_of(const struct tally *tally)
{
    return (double)units_in(tally->request->sampling, paths_before(tally->request, tally->end));
}

static struct sample sample_of(const struct tally *tally, size_t column)
{
    const struct statistics_request *request = tally->request;
    return (struct sample){&tally->tails[column],
                           tally_moments(tally, column, SERIES_PATHS, 0),
                           units_of(tally),
                           column < request->outputs && request->ranges[column] == RANGE_BOOL,
                           request->sampling.rng == RNG_SOBOL,
                           false};
}

/* The output that a column is, or is a derivative of. */
static size_t output_of(const struct statistics_request *request, size_t column)
{
    return request->outputs ? column % request->outputs : 0;
}

/* Whether being the same on every path shows that a column is certain. A derivative often is, as by
 * a parameter that its output ignores; but not if that output has itself shown nothing. */
static bool is_certain(const struct tally *tally, size_t column)
{
    size_t output = output_of(tally->request, column);
    return tally->request->ranges[output] == RANGE_CONSTANT ||
           (tails_span(&tally->tails[column]) == 0 && tails_span(&tally->tails[output]) != 0);
}

static struct shortfall shortfall_of_mean(const struct tally *tally, size_t column, enum side side)
{
    struct sample sample = sample_of(tally, column);
    return tails_span(sample.tails) == 0 || has_far_path(sample, side) ? shortfall_of(sample, side)
                                                                       : (struct shortfall){0};
}

/* A derivative may change its sign beyond the farthest path, as a vega does. So what is unseen of
 * it or of its output, in proportion, may lie on either side. */
static void share_unseen(const struct tally *tally, size_t column, struct shortfall *shortfalls)
{
    size_t output = output_of(tally->request, column);
    double own = fmax(shortfalls[BELOW].unseen, shortfalls[ABOVE].unseen);
    double inherited = fmax(shortfall_of_mean(tally, output, BELOW).unseen,
                            shortfall_of_mean(tally, output, ABOVE).unseen);
    /* fmax passes over the NaN of 0 / 0. */
    shortfalls[BELOW].unseen = shortfalls[ABOVE].unseen = fmax(
        own, inherited * tails_span(&tally->tails[column]) / tails_span(&tally->tails[output]));
}

static void widen(const struct tally *tally, size_t column, double *margins)
{
    struct shortfall shortfalls[SIDES] = {shortfall_of_mean(tally, column, BELOW),
                                          shortfall_of_mean(tally, column, ABOVE)};
    if (column >= tally->request->outputs)
        share_unseen(tally, column, shortfalls);
    for (enum side side = BELOW; side < SIDES; side++) {
        /* Every pair may have cancelled by chance, and another may not. */
        if (margins[side] == 0)
            margins[side] = UNSEEN_PATHS / units_of(tally) * tails_span(&tally->tails[column]) / 2;
        margins[side] = widened_margin(margins[side], shortfalls[side]);
    }
}

static struct errors errors_of(const struct tally *tally, size_t column)
{
    double error = mean_of(tally, column).error, margin = factor_of(tally) * error;
    struct errors errors = {error, {margin, margin}};
    if (tally->request->ranges && isfinite(margin) && !is_certain(tally, column))
        widen(tally, column, errors.margins);
    return errors;
}

double widened_error(struct errors errors, double factor)
{
    double margin = fmax(errors.margins[BELOW], errors.margins[ABOVE]);
    return margin == factor * errors.standard_error ? errors.standard_error : margin / factor;
}

static double fit_error_of(const struct tally *tally, size_t figure)
{
    return tally->fit.errors ? tally->fit.errors[figure] : 0;
}

static double widened_fit_error(const struct tally *tally, size_t figure)
{
    return fit_error_of(tally, figure) > 0 ? fit_error_of(tally, figure) * tally->fit.widening : 0;
}

struct errors errors_including(struct errors errors, double other, double widened, double factor)
{
    if (other == 0)
        return errors;
    double whole = hypot(errors.standard_error, other);
    for (enum side side = BELOW; side < SIDES; side++)
        errors.margins[side] =
            errors.margins[side] == factor * errors.standard_error && widened == other
                ? factor * whole
                : hypot(errors.margins[side], factor * widened);
    errors.standard_error = whole;
    return errors;
}

/* What the fit's error leaves of the tolerance. Below half of it, more paths would gain little. */
static double tolerance_for(const struct tally *tally, size_t output)
{
    double share = widened_fit_error(tally, output) / tally->request->tolerance;
    return tally->request->tolerance * sqrt(fmax(1 - share * share, 0.25));
}

static bool has_tame_tails(const struct tally *tally, size_t output)
{
    struct sample sample = sample_of(tally, output);
    sample.is_decisive = true;
    double allowed = factor_of(tally) * tally->request->tolerance;
    for (enum side side = BELOW; side < SIDES && tails_span(sample.tails) > 0; side++)
        if (has_far_path(sample, side) && !(shortfall_of(sample, side).unseen <= allowed))
            return false;
    return true;
}

static bool meets_tolerance(const struct tally *tally)
{
    const struct statistics_request *request = tally->request;
    bool is_met = request->tolerance > 0, is_last = tally->end == blocks_for(request->paths);
    for (size_t i = 0; is_met && i < request->outputs; i++)
        is_met = mean_of(tally, i).error <= tolerance_for(tally, i) &&
                 widened_error(errors_of(tally, i), factor_of(tally)) <= tolerance_for(tally, i) &&
                 (is_last || has_tame_tails(tally, i)) &&
                 !may_hide_rare_event(request, i, tally_moments(tally, i, SERIES_PATHS, 0));
    return is_met;
}

bool tally_is_complete(const struct tally *tally)
{
    const struct statistics_request *request = tally->request;
    return tally->first == 0 && tally->end &&
           tally->end == next_checkpoint(request, tally->end - 1) &&
           (tally->end == blocks_for(request->paths) || meets_tolerance(tally));
}

/* The figures are an estimate and its two bounds. */
static void stretch(double *figures, double fit_error)
{
    if (fit_error == 0)
        return;
    figures[1] = figures[0] - hypot(figures[0] - figures[1], NORMAL_QUANTILE_97_5 * fit_error);
    figures[2] = figures[0] + hypot(figures[2] - figures[0], NORMAL_QUANTILE_97_5 * fit_error);
}

static void find_quantiles(struct tally *tally, size_t output, struct quantile *quantiles)
{
    const struct statistics_request *request = tally->request;
    struct shortfall shortfalls[SIDES] = {0};
    for (enum side side = BELOW; side < SIDES && !is_certain(tally, output); side++)
        shortfalls[side] = shortfall_of(sample_of(tally, output), side);
    uint64_t paths = paths_before(request, tally->end);
    sketch_sort(&tally->sketches[output]);
    for (size_t level = 0; level < request->level_count; level++) {
        quantiles[level] = sketch_quantile(&tally->sketches[output], request->levels[level], paths,
                                           units_in(request->sampling, paths), shortfalls);
        /* They would miss how the islands differ. */
        double *figures = quantiles[level].figures;
        if (request->island_paths)
            figures[SPL_QUANTILE_LOW] = figures[SPL_QUANTILE_HIGH] =
                figures[SPL_QUANTILE_TAIL_LOW] = figures[SPL_QUANTILE_TAIL_HIGH] = NAN;
        size_t figure = request_columns(request) + 2 * (output * request->level_count + level);
        stretch(quantiles[level].figures + SPL_QUANTILE_VALUE, widened_fit_error(tally, figure));
        stretch(quantiles[level].figures + SPL_QUANTILE_TAIL_MEAN,
                widened_fit_error(tally, figure + 1));
    }
}

void estimate_from_tally(struct estimate *estimate, struct tally *tally)
{
    const struct statistics_request *request = tally->request;
    estimate->paths = paths_before(request, tally->end);
    estimate->is_partial = !tally_is_complete(tally);
    if (!estimate->paths)
        return;
    estimate->meets_tolerance = meets_tolerance(tally);
    for (size_t i = 0; i < request_columns(request); i++) {
        estimate->outputs[i] = tally_moments(tally, i, SERIES_PATHS, 0);
        /* Taken over units, it is exact where the halves of each pair cancel. */
        estimate->outputs[i].mean = mean_of(tally, i).value;
        estimate->errors[i] = errors_including(errors_of(tally, i), fit_error_of(tally, i),
                                               widened_fit_error(tally, i), factor_of(tally));
        if (i < request->outputs && fit_error_of(tally, i) > 0)
            estimate->meets_tolerance &=
                widened_error(estimate->errors[i], factor_of(tally)) <= request->tolerance;
        if (i < request->outputs && request->level_count && isfinite(estimate->outputs[i].mean))
            find_quantiles(tally, i, estimate->quantiles + i * request->level_count);
    }
}
