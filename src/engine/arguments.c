/* What a job's parameters can take. */
#include <string.h>

#include "base/diagnostic.h"
#include "engine/job.h"
#include "plan/constant.h"

static const char *parameters_hint(const struct job *job)
{
    const struct entry *entry = job->entry;
    struct text text = {.work = job->work};
    text_add(&text, "`%s` takes%s", entry->definition->name,
             entry->parameters.count ? "" : " no arguments");
    for (size_t i = 0; i < entry->parameters.count; i++)
        text_add(&text, "%s %s", i ? "," : "", entry->parameters.items[i].name);
    return text.bytes;
}

size_t job_find_parameter(const struct job *job, const char *name)
{
    for (size_t i = 0; i < job->entry->parameters.count; i++)
        if (strcmp(job->entry->parameters.items[i].name, name) == 0)
            return i;
    fail(job->work, ERROR_ARGUMENT, NO_SPAN, parameters_hint(job), "there is no parameter `%s`",
         name);
}

void job_require_arguments(const struct job *job, bool may_have_columns)
{
    struct text names = {.work = job->work};
    size_t missing = 0;
    for (size_t i = 0; i < job->entry->parameters.count; i++) {
        const char *name = job->entry->parameters.items[i].name;
        if (job->arguments[i].is_column && !may_have_columns)
            fail(job->work, ERROR_ARGUMENT, NO_SPAN, "run it as a batch",
                 "`%s` has a column of arguments", name);
        if (!job->arguments[i].is_set && !job->arguments[i].is_column)
            text_add(&names, "%s`%s`", missing++ ? ", " : "", name);
    }
    if (missing)
        fail(job->work, ERROR_ARGUMENT, NO_SPAN, parameters_hint(job), "missing argument%s: %s",
             text_plural(missing), names.bytes);
}

void job_require_shape(const struct job *job, size_t parameter, struct shape given)
{
    const struct parameter *own = &job->entry->parameters.items[parameter];
    struct shape wanted = {own->element, .depth = own->usual_depth};
    if (given.depth < own->least_depth || given.depth > own->most_depth ||
        (given.element == ELEMENT_BOOL && wanted.element == ELEMENT_REAL))
        fail(job->work, ERROR_ARGUMENT, NO_SPAN,
             wanted.depth > given.depth
                 ? "write a vector as [1, 2], and a matrix as [[1, 2], [3, 4]]"
                 : NULL,
             "`%s` is %s, not %s", own->name, constant_noun(wanted), constant_noun(given));
}

void job_require_numbers(const struct job *job, size_t parameter, const double *values,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]))
            fail(job->work, ERROR_ARGUMENT, NO_SPAN, NULL,
                 "`%s` must have values, but its number %zu is NaN",
                 job->entry->parameters.items[parameter].name, i + 1);
}

struct argument job_scalar_argument(const struct job *job, size_t parameter, enum element element,
                                    double number)
{
    const struct parameter *own = &job->entry->parameters.items[parameter];
    job_require_shape(job, parameter, (struct shape){.element = element});
    if (isnan(number))
        fail(job->work, ERROR_ARGUMENT, NO_SPAN, NULL, "`%s` must have a value, but is NaN",
             own->name);
    if (own->element == ELEMENT_BOOL && number != 0 && number != 1)
        fail(job->work, ERROR_ARGUMENT, NO_SPAN, "give True or False",
             "`%s` is a Bool, not a number", own->name);
    element = own->element ? own->element : element;
    return (struct argument){true,
                             {.element = element},
                             .value.number = element == ELEMENT_BOOL ? fabs(number) : number};
}
