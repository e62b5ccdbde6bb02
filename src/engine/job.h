/* An entry with its arguments and options, and what has been compiled for them. */
#ifndef SPL_ENGINE_JOB_H
#define SPL_ENGINE_JOB_H

#include "engine/device.h"
#include "engine/options.h"
#include "greeks/greeks.h"

struct job {
    struct work *work;
    struct engine *engine;
    const struct entry *entry;
    struct argument *arguments;
    struct options options;
    spl_progress *progress;
    void *progress_data;
    const struct device *device; /* of its last simulator */

    /* The last model, and what was made from it. */
    const struct model *model;
    struct kept_plan *plans;
    const struct greeks *greeks;
    struct arena model_arena, greek_arena;

    /* What pricers remember from one call to the next. */
    const struct tuning *tuning;
    uint64_t tuning_key;
    struct arena tuning_arena;
};

/* Frees those three arenas. */
void job_release(struct job *job);

/* It fails if there is none of that name. */
size_t job_find_parameter(const struct job *job, const char *name);

/* Fails unless the parameter can take an argument of that shape. */
void job_require_shape(const struct job *job, size_t parameter, struct shape given);

/* Fails if one of a vector's or a matrix's values is NaN. */
void job_require_numbers(const struct job *job, size_t parameter, const double *values,
                         size_t count);

/* The number as the argument of a parameter; it fails if the parameter cannot take it. */
struct argument job_scalar_argument(const struct job *job, size_t parameter, enum element element,
                                    double number);

/* Fails unless every parameter has an argument, or with `may_have_columns` a column. */
void job_require_arguments(const struct job *job, bool may_have_columns);

/* Makes `job->model` the model for these arguments, unless it is that already. */
const struct model *job_model(struct job *job, const struct argument *arguments,
                              size_t sample_times);

/* The same, as finite differences take it. It has no plans. */
const struct model *job_limit_model(struct job *job, const struct argument *arguments);

/* These two are of that model, and last as long as it does. With no Greeks, the second is NULL. */
const struct plan *job_plan(struct job *job, struct variant variant);
const struct greeks *job_greeks(struct job *job);

/* The variant that the options ask for. */
static inline struct variant job_variant(const struct job *job)
{
    return (struct variant){.sampling = options_sampling(&job->options)};
}

/* The Greeks that these options ask for. It fails if they name what the entry does not have. */
struct greek_request job_greek_request(const struct job *job, const struct options *options);

/* Of the release, the program, the arguments other than columns, and the options. */
uint64_t job_fingerprint(const struct job *job);

#endif
