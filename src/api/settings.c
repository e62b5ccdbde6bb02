/* A job's arguments and options. */
#include <math.h>
#include <string.h>

#include "api/handles.h"
#include "plan/constant.h"

size_t spl_job_parameter_count(const spl_job *job)
{
    return job ? job->entry->parameters.count : 0;
}

const char *spl_job_parameter_name(const spl_job *job, size_t index)
{
    return index < spl_job_parameter_count(job) ? job->entry->parameters.items[index].name : NULL;
}

spl_type spl_job_parameter_type(const spl_job *job, size_t index)
{
    if (index >= spl_job_parameter_count(job))
        return SPL_TYPE_NONE;
    return job->arguments[index].element == ELEMENT_BOOL ? SPL_TYPE_BOOL : SPL_TYPE_REAL;
}

const char *job_parameters_hint(const spl_job *job)
{
    struct text text = {.work = &job->context->work};
    text_add(&text, "`%s` takes%s", spl_job_entry(job),
             spl_job_parameter_count(job) ? "" : " no arguments");
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        text_add(&text, "%s %s", i ? "," : "", spl_job_parameter_name(job, i));
    return text.bytes;
}

static size_t find_parameter(const spl_job *job, const char *name)
{
    struct work *work = &job->context->work;
    require_pointers(work, name);
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        if (strcmp(spl_job_parameter_name(job, i), name) == 0)
            return i;
    fail(work, ERROR_ARGUMENT, NO_SPAN, job_parameters_hint(job), "there is no parameter `%s`",
         name);
}

static void set_argument(spl_job *job, const char *name, struct constant value)
{
    struct work *work = &job->context->work;
    size_t index = find_parameter(job, name);
    enum element wanted = job->entry->parameters.items[index].element;
    if (isnan(value.number))
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "`%s` must have a value, but is NaN", name);
    if (wanted == ELEMENT_BOOL && value.number != 0 && value.number != 1)
        fail(work, ERROR_ARGUMENT, NO_SPAN, "give True or False", "`%s` is a Bool, not a number",
             name);
    if (wanted == ELEMENT_REAL && value.element == ELEMENT_BOOL)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "`%s` is a number, not a Bool", name);

    struct argument argument = {true, wanted ? wanted : value.element, value.number};
    if (argument.element == ELEMENT_BOOL)
        argument.number = fabs(argument.number);
    if (argument.element != job->arguments[index].element)
        job->plan = NULL;
    job->arguments[index] = argument;
}

spl_status spl_job_set_real(spl_job *job, const char *parameter, double value)
{
    RETURN_STATUS_OF(context_of(job),
                     set_argument(job, parameter, (struct constant){ELEMENT_REAL, value}));
}

spl_status spl_job_set_bool(spl_job *job, const char *parameter, bool value)
{
    RETURN_STATUS_OF(context_of(job),
                     set_argument(job, parameter, (struct constant){ELEMENT_BOOL, value}));
}

static struct constant evaluate_argument(struct work *work, const char *name,
                                         const char *expression)
{
    require_pointers(work, name && expression);
    work->diagnostics->blames_argument = true;
    return evaluate_constant(work, name, expression);
}

static void set_expression(spl_job *job, const char *name, const char *expression)
{
    find_parameter(job, name);
    set_argument(job, name, evaluate_argument(&job->context->work, name, expression));
}

spl_status spl_job_set_expression(spl_job *job, const char *parameter, const char *expression)
{
    RETURN_STATUS_OF(context_of(job), set_expression(job, parameter, expression));
}

static void evaluate_real(struct work *work, const char *name, const char *expression,
                          double *value)
{
    require_pointers(work, value);
    struct constant constant = evaluate_argument(work, name, expression);
    if (constant.element != ELEMENT_REAL)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "%s must be a number, not a Bool", name);
    *value = constant.number;
}

spl_status spl_evaluate_real(spl_context *context, const char *name, const char *expression,
                             double *value)
{
    RETURN_STATUS_OF(context, evaluate_real(&context->work, name, expression, value));
}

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
    RETURN_STATUS_OF(context_of(job), (require(job, dt > 0, "dt must be above 0"), job->dt = dt));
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

spl_status spl_job_set_progress(spl_job *job, spl_progress *callback, void *data)
{
    RETURN_STATUS_OF(context_of(job), (job->progress = callback, job->progress_data = data));
}
