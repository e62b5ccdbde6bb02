#include "verdict.h"

#include <math.h>
#include <string.h>

enum {
    /* A sound device is this far off in one estimate of 1.7 million. */
    MOST_STANDARD_ERRORS = 5,
    /* Times the reference. Otherwise one wild path would widen the limit enough to hide itself. */
    MOST_STDDEV = 5,
    /* The same for a difference over a narrow bump, band or step, which is noisier by nature. */
    MOST_STDDEV_OF_DIFFERENCE = 25,
};

/* Relative to the reference: some hundreds of last places in f64, and about a hundred in f32. */
#define ROUNDING_F64 1e-13
#define ROUNDING_F32 1e-5

/* NaN if the result lacks it. */
struct reading {
    double value, error;
    bool is_difference;
};

static size_t output_named(const spl_result *result, const char *name)
{
    size_t index = 0;
    while (index < spl_result_output_count(result) &&
           strcmp(spl_result_output_name(result, index), name) != 0)
        index++;
    return index;
}

static struct reading read_greek(const spl_result *result, size_t output, const char *name)
{
    size_t greek = 0;
    while (greek < spl_result_greek_count(result) &&
           strcmp(spl_result_greek_name(result, greek), name) != 0)
        greek++;
    const char *method = spl_result_greek_method(result, output, greek);
    return (struct reading){spl_result_greek(result, output, greek, SPL_GREEK_MEAN),
                            spl_result_greek(result, output, greek, SPL_GREEK_STDERR),
                            method && strcmp(method, "adjoint") != 0};
}

static double read_quantile(const spl_result *result, size_t output, const struct check *check)
{
    size_t quantile = 0;
    while (fabs(spl_result_quantile(result, output, quantile, SPL_QUANTILE_LEVEL) - check->level) >
           ROUNDING_F64)
        quantile++;
    return spl_result_quantile(result, output, quantile,
                               check->figure == FIGURE_QUANTILE ? SPL_QUANTILE_VALUE
                                                                : SPL_QUANTILE_TAIL_MEAN);
}

static struct reading read_figure(const spl_result *result, const struct check *check, double root)
{
    size_t output = output_named(result, check->output);
    switch (check->figure) {
    case FIGURE_GREEK:
        return read_greek(result, output, check->parameter);
    case FIGURE_QUANTILE:
    case FIGURE_TAIL_MEAN:
        return (struct reading){read_quantile(result, output, check), check->spread / root, false};
    case FIGURE_BIAS:
        return (struct reading){spl_result_bias(result, output),
                                spl_result_bias_stderr(result, output), true};
    case FIGURE_MEAN:
        break;
    }
    /* Sobol's 32 replicates are far from normal, so no error counts as less than plain sampling's.
     */
    return (struct reading){
        spl_result_mean(result, output),
        fmax(spl_result_stderr(result, output), spl_result_stddev(result, output) / root), false};
}

void verdict_reach(struct finding *finding, const spl_result *result)
{
    const struct check *check = finding->check;
    double root = sqrt((double)spl_result_paths(result)), size = fabs(check->reference);
    struct reading reading = read_figure(result, check, root);
    finding->estimate = reading.value;
    if (check->expectation == EXPECT_FAILURE)
        return;
    bool is_single = strcmp(spl_result_precision(result), "f32") == 0;
    finding->allowed = check->bias + size * (is_single ? ROUNDING_F32 : ROUNDING_F64);
    if (check->expectation == EXPECT_ABOUT) {
        double most = reading.is_difference ? MOST_STDDEV_OF_DIFFERENCE : MOST_STDDEV;
        finding->error = fmin(reading.error, most * size / root);
        finding->allowed += MOST_STANDARD_ERRORS * finding->error;
    }
    finding->is_passed = fabs(finding->estimate - check->reference) <= finding->allowed;
}
