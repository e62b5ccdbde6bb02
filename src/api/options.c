/* A job's options, by name and by their own setters. */
#include <inttypes.h>
#include <string.h>

#include "api/handles.h"

const char *spl_option_text(size_t index, spl_option_part part)
{
    const struct option *option = option_at(index);
    if (!option || !option->help || (size_t)part > SPL_OPTION_DEFAULT)
        return NULL;
    return (const char *[]){option->name, option->form, option->help, option->default_text}[part];
}

static struct options with(const spl_job *job, struct options options, const char *name,
                           const char *text)
{
    require_pointers(job->own.work, name);
    options_set(job->own.work, &options, option_named(job->own.work, name), text);
    return options;
}

static void adopt(spl_job *job, struct options options, const char *name)
{
    options_keep(job->own.work, &options);
    arena_free(job->option_arena);
    job->option_arena = work_take_kept(job->own.work);
    job->own.options = options;
    if (option_named(job->own.work, name)->shapes_greeks)
        job->own.greeks = NULL;
}

#define SET(name, text) \
    RETURN_STATUS_OF(context_of(job), adopt(job, with(job, job->own.options, name, text), name))

spl_status spl_job_set_option(spl_job *job, const char *name, const char *text)
{
    SET(name, text);
}

static void describe(const spl_job *job, const char *name, const char **text)
{
    struct work *work = job->own.work;
    require_pointers(work, name && text);
    const char *own = options_text(work, &job->own.options, option_named(work, name));
    *text = own ? context_lend(work, own) : NULL;
}

spl_status spl_job_option(spl_job *job, const char *name, const char **text)
{
    RETURN_STATUS_OF(context_of(job), describe(job, name, text));
}

static const char *whole(const spl_job *job, uint64_t value)
{
    return text_format(job->own.work, "%" PRIu64, value);
}

static const char *real(const spl_job *job, double value)
{
    return text_of_real(job->own.work, value, DIGITS_EXACT);
}

#define SETTER(stem, name, type, value, text) \
    spl_status spl_job_set_##stem(spl_job *job, type value) \
    { \
        SET(name, text); \
    }

SETTER(paths, "paths", uint64_t, paths, whole(job, paths))
SETTER(dt, "dt", double, dt, real(job, dt))
SETTER(seed, "seed", uint64_t, seed, whole(job, seed))
SETTER(lanes, "lanes", unsigned, lanes, lanes ? whole(job, lanes) : NULL)
SETTER(precision, "precision", const char *, precision, precision)
SETTER(rng, "rng", const char *, rng, rng)
SETTER(antithetic, "antithetic", bool, enabled, enabled ? "on" : NULL)
SETTER(tolerance, "tolerance", double, tolerance, tolerance != 0 ? real(job, tolerance) : NULL)
SETTER(bias, "bias", bool, enabled, enabled ? "on" : NULL)
SETTER(training_paths, "training-paths", uint64_t, paths, paths ? whole(job, paths) : NULL)
SETTER(degree, "degree", unsigned, degree, degree ? whole(job, degree) : NULL)
SETTER(numbers_as_inputs, "numbers-as-inputs", bool, enabled, enabled ? "on" : NULL)

/* Unlike the option's text, this keeps a level that is repeated. */
static void set_quantiles(spl_job *job, const double *levels, size_t count)
{
    struct work *work = job->own.work;
    require_pointers(work, levels || !count);
    if (count > SPL_MOST_QUANTILES)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "there may be at most %d quantiles",
             SPL_MOST_QUANTILES);
    struct options options = with(job, job->own.options, "quantiles", NULL);
    option_list all = {0};
    for (size_t i = 0; i < count; i++) {
        options = with(job, options, "quantiles", real(job, levels[i]));
        PUSH(work, all, *options.quantiles.items);
    }
    options.quantiles = all;
    adopt(job, options, "quantiles");
}

spl_status spl_job_set_quantiles(spl_job *job, const double *levels, size_t count)
{
    RETURN_STATUS_OF(context_of(job), set_quantiles(job, levels, count));
}

/* Unlike the options' texts, these are checked against the entry at once. */
static void set_for_greeks(spl_job *job, const char *name, const char *parameter, const char *value)
{
    struct options options = parameter ? job->own.options : with(job, job->own.options, name, NULL);
    if (parameter) {
        job_find_parameter(&job->own, parameter);
        value = text_format(job->own.work, "%s=%s", parameter, value ? value : "off");
    }
    options = with(job, options, name, value);
    job_greek_request(&job->own, &options);
    adopt(job, options, name);
}

spl_status spl_job_set_greeks(spl_job *job, const char *names)
{
    RETURN_STATUS_OF(
        context_of(job),
        set_for_greeks(job, "greeks", NULL, names && names[strspn(names, " \t")] ? names : NULL));
}

spl_status spl_job_set_greek_method(spl_job *job, const char *parameter, const char *method)
{
    RETURN_STATUS_OF(context_of(job), set_for_greeks(job, "greek-method", parameter, method));
}

spl_status spl_job_set_greek_bump(spl_job *job, const char *parameter, double bump)
{
    RETURN_STATUS_OF(context_of(job),
                     (require_pointers(job->own.work, parameter),
                      set_for_greeks(job, "bump", parameter, bump != 0 ? real(job, bump) : NULL)));
}

spl_status spl_job_set_progress(spl_job *job, spl_progress *callback, void *data)
{
    RETURN_STATUS_OF(context_of(job),
                     (job->own.progress = callback, job->own.progress_data = data));
}

uint64_t spl_job_fingerprint(const spl_job *job)
{
    return job ? job_fingerprint(&job->own) : 0;
}
