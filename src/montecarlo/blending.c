#include "montecarlo/blending.h"

/* A jump at the middle of a band biases a Greek by half of itself, and tilting the band moves the
 * Greek by 3/16 of it. */
#define BIAS_FOR_A_TILT (8.0 / 3)
/* How many standard errors of each sign of bias are put down to chance. */
#define CHANCE_ERRORS 2
/* Only a Greek's own error includes that of a fit. A bend has up to this many times as much. */
#define FIT_ERROR_IN_A_BEND 3

static bool may_blend(const struct greeks *greeks, struct greek_scheme scheme)
{
    return scheme.stretch > 0 && scheme.method != METHOD_NONE &&
           (scheme.smoothing.width > 0 ? greeks->jumps.may_blend : greeks->turns.may_blend);
}

/* Under a smooth density, a tilt's effect is in proportion to the width. A jump's is not. */
static void add_tilts(struct experiment *experiment, const struct greek *greek,
                      struct greek_scheme scheme, size_t estimator)
{
    const struct greek_scheme schemes[] = {scheme, scheme_stretched(scheme)};
    const double weights[] = {2 * BIAS_FOR_A_TILT, -BIAS_FOR_A_TILT};
    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        struct greek_scheme tilted = schemes[i];
        tilted.smoothing.is_tilted = true;
        experiment_add_greek(experiment, greek, tilted, estimator, weights[i]);
        experiment_add_greek(experiment, greek, schemes[i], estimator, -weights[i]);
    }
}

/* Likewise, the bend across a central difference is in proportion to its bump unless there is a
 * kink. The run has these points anyway. */
static void add_bends(struct experiment *experiment, const struct greek *greek,
                      struct greek_scheme scheme, size_t estimator)
{
    const struct greek_scheme schemes[] = {scheme, scheme_stretched(scheme)};
    const double weights[] = {scheme.stretch / (scheme.stretch - 1), -1 / (scheme.stretch - 1)};
    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        struct stencil ends = stencil_of(greek, schemes[i]);
        for (size_t j = 0; j < ends.count; j++) {
            struct term term = {estimator, ends.source,
                                .weight = weights[i] * fabs(ends.points[j].weight)};
            experiment_add_term(
                experiment, experiment_source_at(experiment, ends.points[j], ends.source), term);
            term.weight = -term.weight;
            experiment_add_term(
                experiment,
                experiment_source_at(experiment, (struct stencil_point){0}, ends.source), term);
        }
    }
}

/* A second derivative's bias rises with the width and then falls. It may be the same at twice the
 * width, but then it is not at half. */
static void add_halving(struct experiment *experiment, const struct greek *greek,
                        struct greek_scheme scheme, size_t estimator)
{
    struct greek_scheme halved = scheme;
    halved.stretch = 0.5;
    if (experiment_add_greek(experiment, greek, scheme_stretched(halved), estimator, 1))
        experiment_add_greek(experiment, greek, scheme, estimator, -1);
}

void blending_add(struct experiment *experiment, const struct greek *greek,
                  struct greek_scheme scheme, size_t estimator)
{
    experiment->estimators = estimator + 1;
    if (!may_blend(experiment->run->greeks, scheme))
        return;
    if (!scheme_moves(scheme))
        add_tilts(experiment, greek, scheme, estimator);
    else if (scheme.smoothing.width == 0 && stencil_of(greek, scheme).count == 2)
        add_bends(experiment, greek, scheme, estimator);
    else if (greek->wanted.order == 2)
        add_halving(experiment, greek, scheme, estimator);
}

static double beyond_chance(double value, double error)
{
    return sqrt(fmax(pow(value, 2) - pow(CHANCE_ERRORS * error, 2), 0));
}

/* The estimator vanishes for a jump at some one distance, but stretching shows that one. It hardly
 * shows it for a second derivative, whose bias falls with the width, so there all of it counts. */
double blending_bias(const struct run *run, struct greek_scheme scheme,
                     const struct estimate *estimate, size_t column)
{
    if (!may_blend(run->greeks, scheme))
        return 0;
    size_t outputs = run->request.outputs, stride = run->greeks->list.count * outputs;
    size_t stretched = column + stride, blend = stretched + stride;
    double error = estimate->errors[column].standard_error;
    double blend_error = fmax(estimate->errors[blend].standard_error,
                              run->model->lowered.fits.count ? FIT_ERROR_IN_A_BEND * error : 0);
    double bias = beyond_chance(estimate->outputs[blend].mean, blend_error);
    if (run->greeks->list.items[column / outputs - 1].wanted.order == 1)
        return bias;
    return fmax(
        bias,
        beyond_chance(estimate->outputs[stretched].mean - estimate->outputs[column].mean, error));
}
