/* Asking a job for Greeks. */
#include <stdlib.h>
#include <string.h>

#include "api/result.h"

enum { LONGEST_INDEX = 9 };

static _Noreturn void fail_name(struct work *work, const char *names)
{
    fail(work, ERROR_ARGUMENT, NO_SPAN, "they are like `s,v`, `curve[3]`, `s:s` or `all`",
         "`%s` is not a list of Greeks", names);
}

static const char *past_spaces(const char *at)
{
    return at + strspn(at, " \t");
}

/* Returns where it ends. */
static const char *read_selection(const spl_job *job, const char *names, const char *at,
                                  struct selection *selection)
{
    struct work *work = &job->context->work;
    at = past_spaces(at);
    const char *name = text_copy(work, at, strcspn(at, ",:[] \t"));
    if (!*name)
        fail_name(work, names);
    bool is_all = strcmp(name, "all") == 0;
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        is_all = is_all && strcmp(name, spl_job_parameter_name(job, i)) != 0;
    selection->parameter = is_all ? ALL_PARAMETERS : job_find_parameter(job, name);

    for (at += strlen(name); *at == '['; at++) {
        size_t digits = strspn(++at, "0123456789");
        if (is_all || selection->depth == MOST_ARGUMENT_LEVELS || !digits ||
            digits > LONGEST_INDEX || at[digits] != ']')
            fail_name(work, names);
        selection->indices[selection->depth++] = strtoul(at, NULL, 10);
        at += digits;
    }
    return past_spaces(at);
}

static void set_greeks(spl_job *job, const char *names)
{
    struct work *work = &job->context->work;
    LIST(struct wish) wishes = {0};
    for (const char *at = names && *past_spaces(names) ? names : NULL; at;
         at = *at ? at + 1 : NULL) {
        struct wish wish = {.order = 1};
        at = read_selection(job, names, at, &wish.by[0]);
        if (*at == ':')
            at = read_selection(job, names, at + 1, &wish.by[wish.order++]);
        if (*at == ':')
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "Greeks go up to the second derivative");
        if (*at && *at != ',')
            fail_name(work, names);
        PUSH(work, wishes, wish);
    }
    struct greek_request *request = &job->greek_request;
    request->wishes = wishes.items;
    request->count = wishes.count;
    arena_free(job->wish_arena);
    job->wish_arena = work_take_arena(work);
    job->greeks = NULL;
}

spl_status spl_job_set_greeks(spl_job *job, const char *names)
{
    RETURN_STATUS_OF(context_of(job), set_greeks(job, names));
}

static void set_method(spl_job *job, const char *parameter, const char *name)
{
    bool is_bump = name && strcmp(name, method_name(METHOD_BUMP)) == 0;
    if (name && !is_bump && strcmp(name, method_name(METHOD_ADJOINT)) != 0)
        fail(&job->context->work, ERROR_ARGUMENT, NO_SPAN, NULL,
             "a Greek's method must be adjoint or bump");
    size_t first = parameter ? job_find_parameter(job, parameter) : 0;
    for (size_t i = first; i < (parameter ? first + 1 : spl_job_parameter_count(job)); i++)
        job->greek_request.options[i].method = !name     ? METHOD_NONE
                                               : is_bump ? METHOD_BUMP
                                                         : METHOD_ADJOINT;
    job->greeks = NULL;
}

spl_status spl_job_set_greek_method(spl_job *job, const char *parameter, const char *method)
{
    RETURN_STATUS_OF(context_of(job), set_method(job, parameter, method));
}

static void set_bump(spl_job *job, const char *parameter, double bump)
{
    struct work *work = &job->context->work;
    require_pointers(work, parameter);
    size_t index = job_find_parameter(job, parameter);
    if (!(bump >= 0 && isfinite(bump)))
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "a bump must be finite, and 0 or above");
    job->greek_request.options[index].bump = bump + 0.0;
}

spl_status spl_job_set_greek_bump(spl_job *job, const char *parameter, double bump)
{
    RETURN_STATUS_OF(context_of(job), set_bump(job, parameter, bump));
}

static void make_greeks(struct work *work, void *data)
{
    spl_job *job = data;
    job->greeks = greeks_new(work, job->plan, job->greek_request);
    arena_free(job->greek_arena);
    job->greek_arena = work_take_arena(work);
}

const struct greeks *job_greeks(spl_job *job)
{
    if (job->greek_request.count && !job->greeks)
        work_briefly(&job->context->work, make_greeks, job);
    return job->greeks;
}

static void count_greeks(spl_job *job, size_t *count)
{
    require_pointers(&job->context->work, count);
    job_plan(job, job->arguments, 0);
    const struct greeks *greeks = job_greeks(job);
    *count = greeks ? greeks->list.count : 0;
}

spl_status spl_job_list_greeks(spl_job *job, size_t *count)
{
    RETURN_STATUS_OF(context_of(job), count_greeks(job, count));
}

const char *spl_job_greek_name(const spl_job *job, size_t greek)
{
    bool exists = job && job->greeks && greek < job->greeks->list.count;
    return exists ? job->greeks->list.items[greek].name : NULL;
}
