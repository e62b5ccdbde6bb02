#include "set.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "../plot/plot.h"
#include "../report.h"

static void print_dt(double dt)
{
    double steps = round(1 / dt);
    if (dt == 0)
        puts("1/365");
    else if (steps > 1 && 1 / steps == dt)
        printf("1/%s\n", exact_digits(steps).text);
    else
        puts(exact_digits(dt).text);
}

static enum exit_status show_device(spl_context *context)
{
    size_t count = 0, chosen = 0;
    enum exit_status status = relay(context, spl_context_list_devices(context, &count, &chosen));
    if (status == EXIT_DONE)
        printf("%-10s %s\n", "device", spl_device_name(context, chosen));
    return status;
}

static enum exit_status show(struct session *session, const char *name)
{
    const struct settings *settings = &session->settings;
    if (strcmp(name, "device") == 0)
        return show_device(session->context);
    printf("%-10s ", name);
    if (strcmp(name, "paths") == 0)
        printf("%" PRIu64 "\n", settings->paths ? settings->paths : 1000000);
    else if (strcmp(name, "dt") == 0)
        print_dt(settings->dt);
    else if (strcmp(name, "seed") == 0)
        printf("%" PRIu64 "\n", settings->has_seed ? settings->seed : 1);
    else if (strcmp(name, "lanes") == 0)
        printf(settings->lanes ? "%u\n" : "what suits the device\n", settings->lanes);
    else if (strcmp(name, "until") == 0)
        puts(exact_digits(plot_until(settings)).text);
    else if (strcmp(name, "format") == 0)
        puts(format_names[settings->format]);
    else if (strcmp(name, "precision") == 0)
        puts(settings->precision ? settings->precision : "f64");
    else
        puts("mwc64x");
    return EXIT_DONE;
}

static enum exit_status show_all(struct session *session)
{
    enum exit_status status = EXIT_DONE;
    for (const char *const *name = setting_names; *name && status == EXIT_DONE; name++)
        status = show(session, *name);
    return status;
}

static enum exit_status set(struct session *session, const char *name, const char *value)
{
    for (const char *const *known = setting_names; *known; known++)
        if (strcmp(*known, name) == 0)
            return *value ? settings_set(&session->settings, session->context, name, value)
                          : show(session, name);
    const char *meant = closest_word(name, setting_names);
    char hint[64] = "`:set` lists them";
    if (meant)
        snprintf(hint, sizeof hint, "did you mean `%s`?", meant);
    return complain(EXIT_USAGE, hint, "there is no setting `%s`", name);
}

enum exit_status command_set(struct session *session, const char *argument)
{
    if (!*argument)
        return show_all(session);
    argument += strspn(argument, "-");
    struct buffer name = {0};
    buffer_add_bytes(&name, argument, strcspn(argument, SPACES "="));
    const char *value = skip_spaces(argument + name.length);
    enum exit_status status = set(session, name.bytes, skip_spaces(value + (*value == '=')));
    buffer_free(&name);
    return status;
}
