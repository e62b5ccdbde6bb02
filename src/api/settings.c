/* A job's options. */
#include <string.h>

#include "api/result.h"

static void require(const spl_job *job, bool holds, const char *rule)
{
    if (!holds)
        fail(&job->context->work, ERROR_ARGUMENT, NO_SPAN, NULL, "%s", rule);
}

spl_status spl_job_set_paths(spl_job *job, uint64_t paths)
{
    RETURN_STATUS_OF(context_of(job),
                     (require(job, paths > 0, "paths must be at least 1"), job->paths = paths));
}

spl_status spl_job_set_dt(spl_job *job, double dt)
{
    RETURN_STATUS_OF(context_of(job), (require(job, dt > 0, "dt must be above 0"), job->dt = dt,
                                       job->has_dt = true));
}

spl_status spl_job_set_seed(spl_job *job, uint64_t seed)
{
    RETURN_STATUS_OF(context_of(job), job->seed = seed);
}

spl_status spl_job_set_lanes(spl_job *job, unsigned lanes)
{
    bool is_valid = lanes <= 16 && (lanes & (lanes - 1)) == 0;
    RETURN_STATUS_OF(context_of(job), (require(job, is_valid, "lanes must be 1, 2, 4, 8 or 16"),
                                       job->lanes = lanes));
}

static void set_precision(spl_job *job, const char *name)
{
    bool is_single = name && strcmp(name, "f32") == 0;
    require(job, !name || is_single || strcmp(name, "f64") == 0, "precision must be f64 or f32");
    job->precision = !name ? 0 : is_single ? PRECISION_F32 : PRECISION_F64;
}

spl_status spl_job_set_precision(spl_job *job, const char *precision)
{
    RETURN_STATUS_OF(context_of(job), set_precision(job, precision));
}

static void set_rng(spl_job *job, const char *name)
{
    enum rng rng = RNG_MWC64X;
    require(job, !name || rng_named(name, &rng), "rng must be mwc64x, mrg32k3a or sobol");
    job->sampling.rng = rng;
}

spl_status spl_job_set_rng(spl_job *job, const char *rng)
{
    RETURN_STATUS_OF(context_of(job), set_rng(job, rng));
}

spl_status spl_job_set_antithetic(spl_job *job, bool enabled)
{
    RETURN_STATUS_OF(context_of(job), job->sampling.is_antithetic = enabled);
}

spl_status spl_job_set_tolerance(spl_job *job, double tolerance)
{
    RETURN_STATUS_OF(context_of(job), (require(job, tolerance >= 0 && isfinite(tolerance),
                                               "tolerance must be finite, and 0 or above"),
                                       job->tolerance = tolerance + 0.0));
}

static void set_quantiles(spl_job *job, const double *levels, size_t count)
{
    struct work *work = &job->context->work;
    require_pointers(work, levels || !count);
    if (count > SPL_MOST_QUANTILES)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "there may be at most %d quantiles",
             SPL_MOST_QUANTILES);
    for (size_t i = 0; i < count; i++)
        require(job, levels[i] > 0 && levels[i] < 1, "a quantile must be above 0 and below 1");
    for (job->level_count = 0; job->level_count < count; job->level_count++)
        job->levels[job->level_count] = levels[job->level_count];
}

spl_status spl_job_set_quantiles(spl_job *job, const double *levels, size_t count)
{
    RETURN_STATUS_OF(context_of(job), set_quantiles(job, levels, count));
}

spl_status spl_job_set_bias(spl_job *job, bool enabled)
{
    RETURN_STATUS_OF(context_of(job), job->has_bias = enabled);
}

spl_status spl_job_set_training_paths(spl_job *job, uint64_t paths)
{
    RETURN_STATUS_OF(context_of(job), (require(job, paths <= SPL_MOST_TRAINING_PATHS,
                                               "training paths must be at most 100,000,000"),
                                       job->training_paths = paths));
}

spl_status spl_job_set_degree(spl_job *job, unsigned degree)
{
    RETURN_STATUS_OF(context_of(job),
                     (require(job, degree <= SPL_MOST_DEGREE, "degree must be at most 12"),
                      job->degree = degree));
}

spl_status spl_job_set_progress(spl_job *job, spl_progress *callback, void *data)
{
    RETURN_STATUS_OF(context_of(job), (job->progress = callback, job->progress_data = data));
}

spl_status spl_job_set_numbers_as_inputs(spl_job *job, bool enabled)
{
    RETURN_STATUS_OF(context_of(job), job->numbers_are_inputs = enabled);
}
