#include "greeks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "digits.h"
#include "memory.h"

void greeks_free(struct greeks *greeks)
{
    while (greeks->rules) {
        struct greek_rule *rule = greeks->rules;
        greeks->rules = rule->next;
        free(rule->parameter);
        free(rule);
    }
    free(greeks->names);
    *greeks = (struct greeks){0};
}

static struct strings items_of(const char *list)
{
    struct strings items = {0};
    for (bool has_more = true; has_more; list++) {
        size_t length = strcspn(list, ",");
        strings_add(&items, list, length);
        list += length;
        has_more = *list;
    }
    return items;
}

static void add_name(struct greeks *greeks, const char *name)
{
    char *before = greeks->names;
    size_t size = (before ? strlen(before) : 0) + strlen(name) + sizeof ",";
    greeks->names = allocate(size, 1);
    snprintf(greeks->names, size, "%s%s%s", before ? before : "", before ? "," : "", name);
    free(before);
}

/* It is made if there is none. */
static struct greek_rule *rule_for(struct greeks *greeks, const char *parameter)
{
    struct greek_rule **link = &greeks->rules;
    while (*link && strcmp((*link)->parameter, parameter) != 0)
        link = &(*link)->next;
    if (!*link) {
        *link = allocate(1, sizeof **link);
        (*link)->parameter = trimmed_copy(parameter, strlen(parameter));
    }
    return *link;
}

static void add_rule(struct greeks *greeks, const struct greek_rule *news)
{
    struct greek_rule *rule = rule_for(greeks, news->parameter);
    rule->method = news->method ? news->method : rule->method;
    rule->bump = news->bump > 0 ? news->bump : rule->bump;
}

enum exit_status greeks_read_names(struct greeks *greeks, const char *list, bool keeps_earlier)
{
    struct strings items = items_of(list);
    bool are_names = true;
    for (size_t i = 0; i < items.count; i++)
        are_names &= *strings_at(&items, i) && !strpbrk(strings_at(&items, i), " \t=");
    if (are_names && !keeps_earlier)
        greeks_forget_names(greeks);
    for (size_t i = 0; are_names && i < items.count; i++)
        add_name(greeks, strings_at(&items, i));
    strings_free(&items);
    return are_names
               ? EXIT_DONE
               : complain(EXIT_USAGE, "`all` is every first derivative",
                          "greeks must be parameters, such as s,v,curve[3],s:s, not `%s`", list);
}

/* Reads the VALUE of `NAME=VALUE`. The parameter is NULL if it has no NAME. */
typedef enum exit_status rule_reader(struct greek_rule *rule, spl_context *context,
                                     const char *value);

static enum exit_status read_method(struct greek_rule *rule, spl_context *context,
                                    const char *value)
{
    static const char *const methods[] = {"adjoint", "bump"};
    (void)context;
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (strcmp(value, methods[i]) == 0)
            rule->method = methods[i];
    return rule->method ? EXIT_DONE
                        : complain(EXIT_USAGE, "it may be for one parameter, as in s=bump",
                                   "greek-method must be adjoint or bump, not `%s`", value);
}

static enum exit_status read_bump(struct greek_rule *rule, spl_context *context, const char *value)
{
    if (!rule->parameter || !*value)
        return complain(EXIT_USAGE, NULL, "a bump needs a parameter and a size, as in s=0.5,v=1%%");
    enum exit_status status =
        relay(context, spl_evaluate_real(context, "bump", value, &rule->bump));
    if (status == EXIT_DONE && !(rule->bump > 0 && isfinite(rule->bump)))
        return complain(EXIT_USAGE, NULL, "the bump of `%s` must be finite and above 0, not `%s`",
                        rule->parameter, value);
    return status;
}

static enum exit_status read_rule(struct greeks *greeks, spl_context *context, const char *item,
                                  rule_reader *read)
{
    const char *equals = strchr(item, '=');
    bool is_named = equals && equals > item;
    struct greek_rule rule = {.parameter =
                                  is_named ? trimmed_copy(item, (size_t)(equals - item)) : NULL};
    enum exit_status status =
        read(&rule, context, is_named ? equals + 1 + strspn(equals + 1, " ") : item);
    if (is_named)
        add_rule(greeks, &rule);
    else
        greeks->method = rule.method;
    free(rule.parameter);
    return status;
}

static enum exit_status read_rules(struct greeks *greeks, spl_context *context, const char *list,
                                   rule_reader *read)
{
    struct strings items = items_of(list);
    struct greeks news = {.method = greeks->method};
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < items.count && status == EXIT_DONE; i++)
        status = read_rule(&news, context, strings_at(&items, i), read);
    if (status == EXIT_DONE) {
        greeks->method = news.method;
        for (const struct greek_rule *rule = news.rules; rule; rule = rule->next)
            add_rule(greeks, rule);
    }
    greeks_free(&news);
    strings_free(&items);
    return status;
}

enum exit_status greeks_read_methods(struct greeks *greeks, const char *list)
{
    return read_rules(greeks, NULL, list, read_method);
}

enum exit_status greeks_read_bumps(struct greeks *greeks, spl_context *context, const char *list)
{
    return read_rules(greeks, context, list, read_bump);
}

void greeks_forget_names(struct greeks *greeks)
{
    free(greeks->names);
    greeks->names = NULL;
}

void greeks_forget_methods(struct greeks *greeks)
{
    greeks->method = NULL;
    for (struct greek_rule *rule = greeks->rules; rule; rule = rule->next)
        rule->method = NULL;
}

void greeks_forget_bumps(struct greeks *greeks)
{
    for (struct greek_rule *rule = greeks->rules; rule; rule = rule->next)
        rule->bump = 0;
}

bool greeks_show_methods(const struct greeks *greeks)
{
    int shown = greeks->method ? printf("%s", greeks->method) : 0;
    for (const struct greek_rule *rule = greeks->rules; rule; rule = rule->next)
        if (rule->method)
            shown = printf("%s%s=%s", shown ? "," : "", rule->parameter, rule->method);
    return shown;
}

bool greeks_show_bumps(const struct greeks *greeks)
{
    int shown = 0;
    for (const struct greek_rule *rule = greeks->rules; rule; rule = rule->next)
        if (rule->bump > 0)
            shown =
                printf("%s%s=%s", shown ? "," : "", rule->parameter, exact_digits(rule->bump).text);
    return shown;
}

spl_status greeks_apply(const struct greeks *greeks, spl_job *job)
{
    spl_status status = spl_job_set_greeks(job, greeks->names);
    if (status == SPL_OK)
        status = spl_job_set_greek_method(job, NULL, greeks->method);
    for (const struct greek_rule *rule = greeks->rules; rule; rule = rule->next) {
        if (status == SPL_OK && rule->method)
            status = spl_job_set_greek_method(job, rule->parameter, rule->method);
        if (status == SPL_OK && rule->bump > 0)
            status = spl_job_set_greek_bump(job, rule->parameter, rule->bump);
    }
    return status;
}

/* Whether the text starts with a parameter of the job, or with an element of one. */
static bool starts_with_parameter(const spl_job *job, const char *text)
{
    size_t length = strcspn(text, "[:");
    for (size_t i = 0; i < spl_job_parameter_count(job); i++) {
        const char *parameter = spl_job_parameter_name(job, i);
        if (strlen(parameter) == length && strncmp(parameter, text, length) == 0)
            return true;
    }
    return false;
}

struct greeks greeks_that_suit(const struct greeks *greeks, const spl_job *job)
{
    struct greeks suitable = {.method = greeks->method};
    struct strings items = items_of(greeks->names ? greeks->names : "");
    for (size_t i = 0; i < items.count; i++) {
        const char *name = strings_at(&items, i), *colon = strchr(name, ':');
        if (strcmp(name, "all") == 0 ||
            (starts_with_parameter(job, name) && (!colon || starts_with_parameter(job, colon + 1))))
            add_name(&suitable, name);
    }
    strings_free(&items);
    for (const struct greek_rule *rule = greeks->rules; rule; rule = rule->next)
        if (starts_with_parameter(job, rule->parameter))
            add_rule(&suitable, rule);
    return suitable;
}
