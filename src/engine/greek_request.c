/* From the options `greeks`, `greek-method` and `bump` to the entry's parameters. */
#include <stdlib.h>
#include <string.h>

#include "base/diagnostic.h"
#include "engine/job.h"

enum { LONGEST_INDEX = 9 };

static _Noreturn void fail_name(struct work *work, const char *item)
{
    fail(work, ERROR_ARGUMENT, NO_SPAN, "they are like `s,v`, `curve[3]`, `s:s` or `all`",
         "`%s` is not a list of Greeks", item);
}

/* Returns where it ends. */
static const char *read_selection(const struct job *job, const char *item, const char *at,
                                  struct selection *selection)
{
    at += strspn(at, " \t");
    const char *name = text_copy(job->work, at, strcspn(at, ":[] \t"));
    if (!*name)
        fail_name(job->work, item);
    bool is_all = strcmp(name, "all") == 0;
    for (size_t i = 0; i < job->entry->parameters.count; i++)
        is_all = is_all && strcmp(name, job->entry->parameters.items[i].name) != 0;
    selection->parameter = is_all ? ALL_PARAMETERS : job_find_parameter(job, name);

    for (at += strlen(name); *at == '['; at++) {
        size_t digits = strspn(++at, "0123456789");
        if (is_all || selection->depth == MOST_ARGUMENT_LEVELS || !digits ||
            digits > LONGEST_INDEX || at[digits] != ']')
            fail_name(job->work, item);
        selection->indices[selection->depth++] = strtoul(at, NULL, 10);
        at += digits;
    }
    return at + strspn(at, " \t");
}

static struct greek_spec read_spec(const struct job *job, const char *item)
{
    struct greek_spec spec = {.order = 1};
    const char *at = read_selection(job, item, item, &spec.by[0]);
    if (*at == ':')
        at = read_selection(job, item, at + 1, &spec.by[spec.order++]);
    if (*at == ':')
        fail(job->work, ERROR_ARGUMENT, NO_SPAN, NULL, "Greeks go up to the second derivative");
    if (*at)
        fail_name(job->work, item);
    return spec;
}

static void require_parameters(const struct job *job, option_list list)
{
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].name)
            job_find_parameter(job, list.items[i].name);
}

struct greek_request job_greek_request(const struct job *job, const struct options *options)
{
    struct greek_spec *specs = NEW_ARRAY(job->work, struct greek_spec, options->greeks.count);
    for (size_t i = 0; i < options->greeks.count; i++)
        specs[i] = read_spec(job, options->greeks.items[i].name);
    require_parameters(job, options->greek_method);
    require_parameters(job, options->bump);
    size_t count = job->entry->parameters.count;
    struct greek_option *each = NEW_ARRAY(job->work, struct greek_option, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = job->entry->parameters.items[i].name;
        /* The option's words are in the order of the methods. */
        each[i] = (struct greek_option){(enum greek_method)option_for(options->greek_method, name),
                                        option_for(options->bump, name)};
    }
    return (struct greek_request){specs, options->greeks.count, each};
}
