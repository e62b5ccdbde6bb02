#include "api/result.h"

static const char *keep_string(struct work *work, const char *string)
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
    struct work *work = &job->context->work;
    const struct result_header header = {
        .is_random = job->plan->is_random,
        .precision = job_precision(job, device),
        .seed = job->seed,
        .dt = job->dt,
        .device = keep_string(work, device->name),
        .output_count = job->plan->lowered.outputs.count,
        .outputs = keep_outputs(work, &job->plan->lowered),
    };
    return work_keep(work, &header, sizeof header);
}

spl_result *result_new(struct work *work, const struct result_header *header,
                       const struct estimate *estimate)
{
    spl_result *result =
        work_keep(work, NULL, sizeof *result + header->output_count * sizeof *result->outputs);
    result->header = header;
    result->paths = estimate->paths;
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
RESULT_GETTER(uint64_t, steps, result->steps, 0)
RESULT_GETTER(double, dt, result->header->dt, NAN)
RESULT_GETTER(uint64_t, seed, result->header->seed, 0)
RESULT_GETTER(const char *, rng, "mwc64x", NULL)
RESULT_GETTER(const char *, precision, result->header->precision == PRECISION_F32 ? "f32" : "f64",
              NULL)
RESULT_GETTER(const char *, device, result->header->device, NULL)
RESULT_GETTER(double, compile_seconds, result->header->compile_seconds, NAN)
RESULT_GETTER(double, run_seconds, result->header->run_seconds, NAN)

#define OUTPUT_GETTER(type, name, value, absent) \
    type spl_result_##name(const spl_result *result, size_t index) \
    { \
        return result && index < result->header->output_count ? (value) : (absent); \
    }

OUTPUT_GETTER(const char *, output_name, result->header->outputs[index].name, NULL)
OUTPUT_GETTER(double, mean, result->outputs[index].mean, NAN)
OUTPUT_GETTER(double, stddev, result->outputs[index].stddev, NAN)
OUTPUT_GETTER(double, stderr, result->outputs[index].stddev / sqrt((double)result->paths), NAN)

spl_type spl_result_output_type(const spl_result *result, size_t index)
{
    return spl_result_output_name(result, index) ? type_of_output(result->header->outputs[index])
                                                 : SPL_TYPE_NONE;
}
