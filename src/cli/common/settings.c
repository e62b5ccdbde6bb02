#include "settings.h"

#include <glib.h>
#include <math.h>

#include "digits.h"
#include "ending.h"

const char *const format_names[] = {
    [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_CSV] = "csv", NULL};

static const char *const own[][2] = {
    {"device", "best|gpu|cpu|reference|NAME"}, {"format", "text|json|csv"}, {"until", "T"}};

enum { MOST_SETTINGS = 64 };

enum exit_status settings_start(struct settings *settings, spl_context *context)
{
    *settings = (struct settings){.context = context};
    spl_program *program = NULL;
    spl_status status = spl_program_from_expression(context, "<options>", "0", &program);
    if (status == SPL_OK)
        status = spl_job_new(context, program, NULL, &settings->options);
    spl_program_free(program);
    return relay(context, status);
}

void settings_free(struct settings *settings)
{
    spl_job_free(settings->options);
}

const char *const *setting_names(void)
{
    static const char *names[MOST_SETTINGS];
    size_t count = 0;
    while ((names[count] = spl_option_text(count, SPL_OPTION_NAME)))
        count++;
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        names[count++] = own[i][0];
    return names;
}

/* NULL unless it is the library's. */
static const char *describe(const char *name, spl_option_part part)
{
    size_t index = 0;
    while (spl_option_text(index, part) &&
           strcmp(spl_option_text(index, SPL_OPTION_NAME), name) != 0)
        index++;
    return spl_option_text(index, part);
}

const char *setting_form(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        if (strcmp(own[i][0], name) == 0)
            return own[i][1];
    return describe(name, SPL_OPTION_FORM);
}

static enum exit_status set_format(struct settings *settings, const char *value)
{
    for (enum format format = FORMAT_TEXT; format_names[format]; format++) {
        if (strcmp(format_names[format], value) == 0) {
            settings->format = format;
            return EXIT_DONE;
        }
    }
    return complain(EXIT_USAGE, NULL, "format must be text, json or csv, not `%s`", value);
}

static enum exit_status set_until(struct settings *settings, const char *value)
{
    double until = 0;
    spl_status status = spl_evaluate_real(settings->context, "until", value, &until);
    if (status != SPL_OK)
        return relay(settings->context, status);
    if (!(until > 0 && isfinite(until)))
        return complain(EXIT_USAGE, NULL, "until must be a finite time above 0, not `%s`", value);
    settings->until = until;
    return EXIT_DONE;
}

enum exit_status settings_set(struct settings *settings, const char *name, const char *value)
{
    if (strcmp(name, "format") == 0)
        return set_format(settings, value);
    if (strcmp(name, "until") == 0)
        return set_until(settings, value);
    return relay(settings->context, strcmp(name, "device") == 0
                                        ? spl_context_set_device(settings->context, value)
                                        : spl_job_set_option(settings->options, name, value));
}

const char *settings_given(const struct settings *settings, const char *name)
{
    const char *text = NULL;
    if (spl_job_option(settings->options, name, &text) == SPL_NO_MEMORY)
        exit(ending_announce(relay(NULL, SPL_NO_MEMORY)));
    return text;
}

const char *settings_text(const struct settings *settings, const char *name)
{
    const char *given = settings_given(settings, name);
    return given ? given : describe(name, SPL_OPTION_DEFAULT);
}

bool settings_want_mesh(const struct settings *settings)
{
    return g_strcmp0(settings_given(settings, "method"), "pde") == 0;
}

double settings_until(const struct settings *settings)
{
    return settings->until > 0 ? settings->until : 1;
}

enum exit_status settings_show(const struct settings *settings, const char *name)
{
    struct digits until = exact_digits(settings_until(settings));
    const char *value = strcmp(name, "format") == 0  ? format_names[settings->format]
                        : strcmp(name, "until") == 0 ? until.text
                                                     : NULL;
    if (strcmp(name, "device") == 0) {
        size_t count = 0, chosen = 0;
        enum exit_status status =
            relay(settings->context, spl_context_list_devices(settings->context, &count, &chosen));
        if (status != EXIT_DONE)
            return status;
        value = spl_device_name(settings->context, chosen);
    }
    int width = 0;
    for (const char *const *each = setting_names(); *each; each++)
        width = MAX(width, (int)strlen(*each));
    printf("%-*s %s\n", width, name, value ? value : settings_text(settings, name));
    return EXIT_DONE;
}

spl_status settings_apply(const struct settings *settings, spl_job *job)
{
    spl_status status = SPL_OK;
    const char *name = NULL;
    for (size_t i = 0; status == SPL_OK && (name = spl_option_text(i, SPL_OPTION_NAME)); i++) {
        const char *text = settings_given(settings, name);
        status = text ? spl_job_set_option(job, name, text) : SPL_OK;
    }
    return status;
}

bool starts_with_parameter(const spl_job *job, const char *text)
{
    size_t length = strcspn(text, "[:=");
    for (size_t i = 0; i < spl_job_parameter_count(job); i++) {
        const char *parameter = spl_job_parameter_name(job, i);
        if (strlen(parameter) == length && strncmp(parameter, text, length) == 0)
            return true;
    }
    return false;
}

/* Gives an option those items of the list that name only parameters of the job. */
static spl_status set_suitable(spl_job *job, const char *option, const char *list)
{
    g_auto(GStrv) items = g_strsplit(list ? list : "", ",", 0);
    g_autoptr(GString) kept = g_string_new(NULL);
    for (char **item = items; *item; item++) {
        const char *colon = strchr(*item, ':');
        bool is_for_all =
            strcmp(option, "greeks") == 0 ? strcmp(*item, "all") == 0 : !strchr(*item, '=');
        if (is_for_all || (starts_with_parameter(job, *item) &&
                           (!colon || starts_with_parameter(job, colon + 1))))
            g_string_append_printf(kept, "%s%s", kept->len ? "," : "", *item);
    }
    spl_status status = spl_job_set_option(job, option, NULL);
    if (status == SPL_OK && kept->len)
        status = spl_job_set_option(job, option, kept->str);
    return status;
}

spl_status settings_apply_suitable(const struct settings *settings, spl_job *job,
                                   const char *greeks)
{
    static const char *const by_parameter[] = {"greek-method", "bump"};
    spl_status status = settings_apply(settings, job);
    for (size_t i = 0; status == SPL_OK && i < G_N_ELEMENTS(by_parameter); i++)
        status = set_suitable(job, by_parameter[i], settings_given(settings, by_parameter[i]));
    return status == SPL_OK ? set_suitable(job, "greeks", greeks) : status;
}
