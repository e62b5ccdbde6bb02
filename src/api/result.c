#include "api/result.h"

#include "api/fit.h"

/* Differences within this share of an output's size come from rounding. */
#define ROUNDING_F64 1e-11
#define ROUNDING_F32 2e-6

static const char *const rng_names[] = {
    [RNG_MWC64X] = "mwc64x", [RNG_MRG32K3A] = "mrg32k3a", [RNG_SOBOL] = "sobol"};

const char *rng_name(enum rng rng)
{
    return rng_names[rng];
}

bool rng_named(const char *name, enum rng *rng)
{
    for (size_t i = 0; i < COUNT_OF(rng_names); i++) {
        if (strcmp(name, rng_names[i]) == 0) {
            *rng = (enum rng)i;
            return true;
        }
    }
    return false;
}

const char *keep_string(struct work *work, const char *string)
{
    return work_keep(work, string, strlen(string) + 1);
}

struct output *keep_outputs(struct work *work, const struct lowered *lowered)
{
    struct output *outputs =
        work_keep(work, lowered->outputs.items, lowered->outputs.count * sizeof *outputs);
    for (size_t i = 0; i < lowered->outputs.count; i++)
        outputs[i].name = keep_string(work, outputs[i].name);
    return outputs;
}

struct result_header *result_header_new(const spl_job *job, const struct device *device)
{
    return result_header_of(job, device->name, job_precision(job, device));
}

struct result_header *result_header_of(const spl_job *job, const char *device,
                                       enum precision precision)
{
    struct work *work = &job->context->work;
    struct result_header header = {
        .is_random = job->plan->is_random,
        .precision = precision,
        .sampling = job->sampling,
        .has_bias = job->has_bias && job->plan->is_random,
        .tolerance = job->tolerance,
        .seed = job->seed,
        .training_paths = fit_paths(job, job->plan),
        .dt = job->dt,
        .device = keep_string(work, device),
        .output_count = job->plan->lowered.outputs.count,
        .outputs = keep_outputs(work, &job->plan->lowered),
        .level_count = job->level_count,
        .levels = work_keep(work, job->levels, job->level_count * sizeof *job->levels),
    };
    keep_greek_names(work, &header, job->greeks);
    return work_keep(work, &header, sizeof header);
}

spl_result *result_new(struct work *work, const struct result_header *header,
                       const struct estimate *estimate)
{
    spl_result *result =
        work_keep(work, NULL, sizeof *result + header->output_count * sizeof *result->outputs);
    result->header = header;
    result->paths = estimate->paths;
    result->is_partial = estimate->is_partial;
    result->meets_tolerance = header->is_random ? estimate->meets_tolerance : header->tolerance > 0;
    if (header->is_random) {
        size_t count = header->output_count;
        result->errors = work_keep(work, estimate->errors, count * sizeof *result->errors);
        result->quantiles = work_keep(work, estimate->quantiles,
                                      count * header->level_count * sizeof *result->quantiles);
    }
    for (size_t i = 0; i < header->output_count; i++) {
        struct moments moments = estimate->outputs[i];
        double variance = moments.count > 1 ? moments.squares / (moments.count - 1) : 0;
        result->outputs[i] = (struct result_output){moments.mean, sqrt(variance)};
    }
    return result;
}

void spl_result_free(spl_result *result)
{
    if (result)
        arena_free(result->arena);
}

#define RESULT_GETTER(type, name, value, absent) \
    type spl_result_##name(const spl_result *result) \
    { \
        return result ? (value) : (absent); \
    }

RESULT_GETTER(size_t, output_count, result->header->output_count, 0)
RESULT_GETTER(bool, is_random, result->header->is_random, false)
RESULT_GETTER(bool, is_partial, result->is_partial, false)
RESULT_GETTER(uint64_t, paths, result->paths, 0)
RESULT_GETTER(uint64_t, training_paths, result->header->training_paths, 0)
RESULT_GETTER(uint64_t, steps, result->steps, 0)
RESULT_GETTER(uint64_t, steps_taken, result->steps_taken, 0)
RESULT_GETTER(double, dt, result->header->dt, NAN)
RESULT_GETTER(uint64_t, seed, result->header->seed, 0)
RESULT_GETTER(const char *, rng, rng_name(result->header->sampling.rng), NULL)
RESULT_GETTER(bool, is_antithetic, result->header->sampling.is_antithetic, false)
RESULT_GETTER(double, tolerance, result->header->tolerance, NAN)
RESULT_GETTER(bool, meets_tolerance, result->meets_tolerance, false)
RESULT_GETTER(size_t, quantile_count, result->header->level_count, 0)
RESULT_GETTER(const char *, precision, result->header->precision == PRECISION_F32 ? "f32" : "f64",
              NULL)
RESULT_GETTER(const char *, device, result->header->device, NULL)
RESULT_GETTER(double, compile_seconds, result->header->compile_seconds, NAN)
RESULT_GETTER(double, run_seconds, result->header->run_seconds, NAN)

double stated_error(const spl_result *result, struct errors errors)
{
    bool is_lone_path = result->paths == 1 && result->header->sampling.rng != RNG_SOBOL;
    return !result->errors || is_lone_path ? 0 : errors.standard_error;
}

double stated_widened_error(const spl_result *result, struct errors errors)
{
    return result->errors
               ? widened_error(errors, interval_factor(result->header->sampling, result->paths))
               : 0;
}

double stated_margin(const spl_result *result, struct errors errors, enum side side)
{
    return result->errors ? errors.margins[side] : 0;
}

static struct errors errors_of(const spl_result *result, size_t index)
{
    return result->errors ? result->errors[index] : (struct errors){0};
}

static double margin(const spl_result *result, size_t index, enum side side)
{
    return stated_margin(result, errors_of(result, index), side);
}

struct bias step_effect(struct errors errors, struct result_output output, enum precision precision)
{
    double noise = (fabs(output.mean) + output.stddev) *
                   (precision == PRECISION_F32 ? ROUNDING_F32 : ROUNDING_F64);
    bool is_noise = fabs(errors.step_effect) <= noise && errors.step_effect_error <= noise;
    return is_noise ? (struct bias){0}
                    : (struct bias){errors.step_effect, errors.step_effect_error};
}

#define OUTPUT_GETTER(type, name, value, absent) \
    type spl_result_##name(const spl_result *result, size_t index) \
    { \
        return result && index < result->header->output_count ? (value) : (absent); \
    }

OUTPUT_GETTER(const char *, output_name, result->header->outputs[index].name, NULL)
OUTPUT_GETTER(bool, is_lower_bound, result->header->outputs[index].is_lower_bound, false)
OUTPUT_GETTER(double, mean, result->outputs[index].mean, NAN)
OUTPUT_GETTER(double, stddev, result->outputs[index].stddev, NAN)
OUTPUT_GETTER(double, stderr, stated_error(result, errors_of(result, index)), NAN)
OUTPUT_GETTER(double, widened_stderr, stated_widened_error(result, errors_of(result, index)), NAN)
OUTPUT_GETTER(double, interval_low, result->outputs[index].mean - margin(result, index, BELOW), NAN)
OUTPUT_GETTER(double, interval_high, result->outputs[index].mean + margin(result, index, ABOVE),
              NAN)
OUTPUT_GETTER(double, bias, result->biases ? result->biases[index].value : NAN, NAN)
OUTPUT_GETTER(double, bias_stderr, result->biases ? result->biases[index].error : NAN, NAN)
OUTPUT_GETTER(double, own_step_bias, result->own_biases ? result->own_biases[index].value : NAN,
              NAN)
OUTPUT_GETTER(double, own_step_bias_stderr,
              result->own_biases ? result->own_biases[index].error : NAN, NAN)

double spl_result_quantile(const spl_result *result, size_t index, size_t quantile,
                           spl_quantile_figure figure)
{
    size_t count = spl_result_quantile_count(result);
    if (index >= spl_result_output_count(result) || quantile >= count ||
        (size_t)figure >= QUANTILE_FIGURES)
        return NAN;
    if (result->quantiles)
        return result->quantiles[index * count + quantile].figures[figure];
    return figure == SPL_QUANTILE_LEVEL ? result->header->levels[quantile]
                                        : result->outputs[index].mean;
}

spl_type spl_result_output_type(const spl_result *result, size_t index)
{
    return spl_result_output_name(result, index) ? type_of_output(result->header->outputs[index])
                                                 : SPL_TYPE_NONE;
}
