/* The job's compiled forms, which are kept while they fit. */
#include "engine/job.h"

#include "base/diagnostic.h"
#include "clock.h"

struct kept_plan {
    const struct plan *plan;
    struct kept_plan *next;
};

void job_release(struct job *job)
{
    arena_free(job->tuning_arena);
    arena_free(job->greek_arena);
    arena_free(job->model_arena);
}

static double begin_compiling(const struct job *job)
{
    work_open_scope(job->work);
    return clock_seconds();
}

static struct arena end_compiling(const struct job *job, double start)
{
    job->engine->compile_seconds += clock_seconds() - start;
    return work_keep_scope(job->work);
}

/* Whether the rows of a batch may differ in their lengths, given that the last model is no use. */
static bool lengths_may_vary(const struct job *job)
{
    for (size_t i = 0; i < job->entry->parameters.count; i++)
        if (job->arguments[i].vectors ||
            (job->arguments[i].is_column && job->model && job->model->lowered.lengths.count))
            return true;
    return false;
}

static const struct model *model_for(struct job *job, const struct argument *arguments,
                                     size_t sample_times, bool takes_limits)
{
    for (size_t i = 0; i < job->entry->parameters.count; i++)
        if (!arguments[i].is_set && arguments[i].shape.depth)
            fail(job->work, ERROR_ARGUMENT, NO_SPAN, NULL,
                 "missing argument: `%s`, whose length is needed",
                 job->entry->parameters.items[i].name);
    const struct lower_options wanted = {sample_times,
                                         job->options.numbers_as_inputs,
                                         job->options.dt == 0,
                                         .degree = (unsigned)job->options.degree,
                                         .has_open_lengths = !takes_limits && lengths_may_vary(job),
                                         .takes_limits = takes_limits};
    const struct model *last = job->model;
    if (last && last->options.sample_times == wanted.sample_times &&
        last->options.numbers_are_inputs == wanted.numbers_are_inputs &&
        last->options.has_default_dt == wanted.has_default_dt &&
        last->options.degree == wanted.degree && last->options.takes_limits == takes_limits &&
        model_fits(job->work, last, arguments))
        return last;
    double start = begin_compiling(job);
    job->model = model_new(job->work, job->entry, arguments, wanted);
    job->plans = NULL;
    job->greeks = NULL;
    arena_free(job->model_arena);
    job->model_arena = end_compiling(job, start);
    return job->model;
}

const struct model *job_model(struct job *job, const struct argument *arguments,
                              size_t sample_times)
{
    return model_for(job, arguments, sample_times, false);
}

const struct model *job_limit_model(struct job *job, const struct argument *arguments)
{
    return model_for(job, arguments, 0, true);
}

const struct plan *job_plan(struct job *job, struct variant variant)
{
    for (const struct kept_plan *kept = job->plans; kept; kept = kept->next)
        if (plan_is_of(kept->plan, variant))
            return kept->plan;
    double start = begin_compiling(job);
    struct kept_plan *kept = NEW(job->work, struct kept_plan);
    *kept = (struct kept_plan){plan_compile(job->work, job->model, variant), job->plans};
    job->plans = kept;
    arena_join(&job->model_arena, end_compiling(job, start));
    return kept->plan;
}

const struct greeks *job_greeks(struct job *job)
{
    struct sampling sampling = job_variant(job).sampling;
    if (job->greeks && !is_same_sampling(job->greeks->sampling, sampling))
        job->greeks = NULL;
    if (job->greeks || !job->options.greeks.count)
        return job->greeks;
    double start = begin_compiling(job);
    job->greeks =
        greeks_new(job->work, job->model, sampling, job_greek_request(job, &job->options));
    arena_free(job->greek_arena);
    job->greek_arena = end_compiling(job, start);
    return job->greeks;
}
