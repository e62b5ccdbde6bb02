#include "api/result.h"

#include <stdlib.h>

static const char *append_string(char **space, const char *string)
{
    size_t size = strlen(string) + 1;
    *space += size;
    return memcpy(*space - size, string, size);
}

spl_result *result_new(struct work *work, const spl_result *head, const char *const *names,
                       const struct moments *moments)
{
    size_t count = head->output_count;
    size_t size = sizeof *head + count * sizeof *head->outputs + strlen(head->device) + 1;
    for (size_t i = 0; i < count; i++)
        size += strlen(names[i]) + 1;
    spl_result *result = malloc(size);
    if (!result)
        work_stop(work, SPL_NO_MEMORY);

    *result = *head;
    char *space = (char *)(result->outputs + count);
    result->device = append_string(&space, head->device);
    for (size_t i = 0; i < count; i++) {
        double variance = moments[i].count > 1 ? moments[i].squares / (moments[i].count - 1) : 0;
        result->outputs[i] = (struct result_output){append_string(&space, names[i]),
                                                    moments[i].mean, sqrt(variance)};
    }
    return result;
}

void spl_result_free(spl_result *result)
{
    free(result);
}

#define RESULT_GETTER(type, name, value, absent) \
    type spl_result_##name(const spl_result *result) \
    { \
        return result ? (value) : (absent); \
    }

RESULT_GETTER(size_t, output_count, result->output_count, 0)
RESULT_GETTER(bool, is_random, result->is_random, false)
RESULT_GETTER(bool, is_partial, result->is_partial, false)
RESULT_GETTER(uint64_t, paths, result->paths, 0)
RESULT_GETTER(uint64_t, steps, result->steps, 0)
RESULT_GETTER(double, dt, result->dt, NAN)
RESULT_GETTER(uint64_t, seed, result->seed, 0)
RESULT_GETTER(const char *, rng, "mwc64x", NULL)
RESULT_GETTER(const char *, precision, "f64", NULL)
RESULT_GETTER(const char *, device, result->device, NULL)
RESULT_GETTER(double, compile_seconds, result->compile_seconds, NAN)
RESULT_GETTER(double, run_seconds, result->run_seconds, NAN)

#define OUTPUT_GETTER(type, name, value, absent) \
    type spl_result_##name(const spl_result *result, size_t index) \
    { \
        return result && index < result->output_count ? (value) : (absent); \
    }

OUTPUT_GETTER(const char *, output_name, result->outputs[index].name, NULL)
OUTPUT_GETTER(double, mean, result->outputs[index].mean, NAN)
OUTPUT_GETTER(double, stddev, result->outputs[index].stddev, NAN)
OUTPUT_GETTER(double, stderr, result->outputs[index].stddev / sqrt((double)result->paths), NAN)
