#include "montecarlo/checks.h"

#include "base/diagnostic.h"
#include "greeks/warnings.h"
#include "plan/failure.h"

static const char *describe_moves(const struct experiment *experiment, struct stencil_point point)
{
    struct work *work = experiment->run->work;
    struct text text = {.work = work};
    for (size_t i = 0; i < point.move_count; i++) {
        struct move move = point.moves[i];
        double value = moves_base_value(experiment->base, move.direction) + move.distance;
        text_add(&text, "%s`%s` is %s", i ? " and " : "",
                 greek_direction_name(work, experiment->run->model, move.direction),
                 text_of_real(work, value, DIGITS_BRIEF));
    }
    return text_string(&text);
}

static _Noreturn void fail_derivative(const struct run *run, size_t column, double value,
                                      const char *extent)
{
    size_t outputs = model_outputs(run->model);
    fail(run->work, ERROR_NO_VALUE, run->model->entry->definition->span,
         "a square root has an infinite slope at 0, and so has a singular Cholesky factor; the "
         "method bump takes a difference instead",
         "%s: the derivative of `%s` by `%s` is %s", extent,
         model_output_name(run->model, column % outputs),
         greek_name(run->work, run->model, run->greeks->derivatives.items[column / outputs - 1]),
         text_of_real(run->work, value, DIGITS_BRIEF));
}

/* It replays the first failed path in each source. */
void check_paths(const struct experiment *experiment, const struct estimate *estimate,
                 uint64_t paths)
{
    if (!estimate->failures)
        return;
    const struct run *run = experiment->run;
    const struct binding *culprit = NULL;
    for (size_t i = 0; !culprit && i < experiment->sources.count; i++) {
        const struct path_source *source = experiment->sources.items[i];
        double value = 0;
        size_t column = failure_find(run->work, source->binding, &run->streams,
                                     estimate->first_failure, &value);
        if (column == NO_FAILURE)
            continue;
        if (source->point.move_count)
            remark(run->work, NOTE_BUMP, NO_SPAN, "a smaller bump may stay in the domain",
                   "paths fail where a Greek is bumped, and %s",
                   describe_moves(experiment, source->point));
        if (source->binding->plan->variant.halving)
            remark(run->work, NOTE_HALVED, NO_SPAN, NULL,
                   "paths fail at half the step, where the bias is estimated");
        if (column >= model_outputs(run->model))
            fail_derivative(run, column, value,
                            failure_extent(run->work, run->plan, estimate, paths));
        culprit = source->binding;
    }
    failure_report(run->work, culprit ? culprit : experiment->base, &run->streams, estimate, paths,
                   run_precision(run));
}

static double error_of(const struct run *run, const struct estimate *estimate, size_t output)
{
    return widened_error(estimate->errors[output], request_factor(&run->request, estimate->paths));
}

static const char *describe_error(const struct run *run, const struct estimate *estimate,
                                  size_t output)
{
    double error = error_of(run, estimate, output);
    if (isnan(error))
        return "has too few paths to estimate an error";
    if (may_hide_rare_event(&run->request, output, estimate->outputs[output]))
        return "has been the same on every path, which may hide a rare event";
    if (isinf(error))
        return "has so heavy a tail that its error has no bound";
    return text_format(run->work, "has a standard error of %s",
                       text_of_real(run->work, error, DIGITS_BRIEF));
}

/* Names an output that kept the run going. */
static void warn_of_cap(const struct run *run, struct fit_errors fit,
                        const struct estimate *estimate)
{
    struct work *work = run->work;
    size_t worst = 0;
    for (size_t i = 0; i < run->request.outputs; i++)
        if (error_of(run, estimate, i) > error_of(run, estimate, worst))
            worst = i;
    if (error_of(run, estimate, worst) <= run->request.tolerance)
        for (size_t i = run->request.outputs; i-- > 0;)
            worst = may_hide_rare_event(&run->request, i, estimate->outputs[i]) ? i : worst;
    double fit_error = fit.errors ? fit.errors[worst] * fit.widening : 0;
    if (fit_error > run->request.tolerance / 2 &&
        fit_error >= error_of(run, estimate, worst) * M_SQRT1_2)
        remark(
            work, WARNING_TOLERANCE, NO_SPAN, "allow more training paths",
            "the tolerance of %s is out of reach: the fit alone gives `%s` a standard error of %s",
            text_of_real(work, run->request.tolerance, DIGITS_BRIEF),
            model_output_name(run->model, worst), text_of_real(work, fit_error, DIGITS_BRIEF));
    else
        remark(work, WARNING_TOLERANCE, NO_SPAN, "allow more paths",
               "the cap of %s path%s came before the tolerance of %s: `%s` %s",
               text_of_count(work, estimate->paths), text_plural(estimate->paths),
               text_of_real(work, run->request.tolerance, DIGITS_BRIEF),
               model_output_name(run->model, worst), describe_error(run, estimate, worst));
}

/* The squares of deviations below `least` lose their digits. A mean that is far above it leaves no
 * room for such deviations. */
static bool has_lost_variance(struct moments moments, enum precision precision)
{
    bool is_single = precision == PRECISION_F32;
    double least = 16 * sqrt(is_single ? FLT_MIN : DBL_MIN);
    return moments.count > 1 && (moments.mean != 0 || moments.squares != 0) &&
           sqrt(moments.squares / moments.count) < least &&
           fabs(moments.mean) * (is_single ? FLT_EPSILON : DBL_EPSILON) < least;
}

/* In double precision there is no remedy, and such an output is seldom more than a zero. */
static void report_lost_variance(const struct run *run, const char *name, enum precision precision)
{
    if (precision == PRECISION_F32)
        fail(run->work, ERROR_NO_VALUE, run->model->entry->definition->span,
             "use the precision f64, or scale it up",
             "`%s` is so small that its variance underflows in single precision", name);
    remark(run->work, NOTE_PRECISION, NO_SPAN, "scale it up, or take its logarithm",
           "`%s` is so small that its variance underflows, so its error is understated", name);
}

static void check_variances(const struct run *run, const struct estimate *estimate,
                            enum precision precision)
{
    bool is_all_zero = true;
    const char *too_small = NULL, *unmoved = NULL;
    for (size_t i = 0; i < run->request.outputs; i++) {
        struct moments moments = estimate->outputs[i];
        const char *name = model_output_name(run->model, i);
        if (!isfinite(moments.mean) || !isfinite(moments.squares))
            fail(run->work, ERROR_NO_VALUE, run->model->entry->definition->span,
                 "scale it down, or take its logarithm",
                 "`%s` is so large that its variance is infinite in %s precision", name,
                 precision == PRECISION_F32 ? "single" : "double");
        is_all_zero = is_all_zero && moments.mean == 0 && moments.squares == 0;
        if (moments.count < 2 || run->request.ranges[i] == RANGE_CONSTANT)
            continue;
        too_small = !too_small && has_lost_variance(moments, precision) ? name : too_small;
        unmoved = !unmoved && moments.squares == 0 ? name : unmoved;
    }
    if (too_small)
        report_lost_variance(run, too_small, precision);
    if (is_all_zero && run->model->is_random)
        remark(run->work, NOTE_ALL_ZERO, NO_SPAN,
               "the event may be too rare for this many paths; or check the units, such as 20% for "
               "a volatility",
               "the result was zero on every path");
    else if (unmoved && !too_small)
        remark(run->work, NOTE_ALL_SAME, NO_SPAN, "an event may be too rare for this many paths",
               "`%s` depends on chance but was the same on every path, so its error is unknown",
               unmoved);
}

static void check_own_steps(const struct run *run, const struct binding *base,
                            const struct bias *biases, const struct estimate *estimate)
{
    size_t worst = 0;
    double excess = 1;
    for (size_t i = 0; i < run->request.outputs; i++) {
        double own =
            (fabs(biases[i].value) - 2 * biases[i].error) / estimate->errors[i].standard_error;
        worst = own > excess ? i : worst;
        excess = fmax(own, excess);
    }
    if (excess > 1)
        remark(run->work, WARNING_STEP_BIAS, NO_SPAN, "set a smaller dt, or subtract the bias",
               "%s steps, the most that a model takes by itself, leave `%s` a bias of %s, which is "
               "more than its standard error",
               text_of_count(run->work, binding_steps(base)), model_output_name(run->model, worst),
               text_of_real(run->work, biases[worst].value, DIGITS_BRIEF));
    else if (run->greeks || run->request.level_count)
        remark(run->work, WARNING_STEP_BIAS, NO_SPAN, "set a smaller dt",
               "%s steps, the most that a model takes by itself, leave quantiles and Greeks a bias "
               "of more than their error",
               text_of_count(run->work, binding_steps(base)));
}

void check_estimate(const struct run *run, const struct binding *base, const struct tuning *tuning,
                    const struct estimate *estimate, enum precision precision)
{
    check_variances(run, estimate, precision);
    if (run->greeks)
        greeks_check(run->work, run->greeks, base, tuning->greeks.schemes, estimate);
    if (run->request.tolerance > 0 && !estimate->meets_tolerance && !estimate->is_partial)
        warn_of_cap(run, tuning->fit, estimate);
    if (tuning->steps.is_capped && tuning->steps.own_biases)
        check_own_steps(run, base, tuning->steps.own_biases, estimate);
}
