#include "set.h"

#include <string.h>

static enum exit_status show(struct session *session, const char *name)
{
    return settings_show(session->settings, name);
}

static enum exit_status show_all(struct session *session)
{
    enum exit_status status = EXIT_DONE;
    for (const char *const *name = setting_names(); *name && status == EXIT_DONE; name++)
        status = show(session, *name);
    return status;
}

static enum exit_status set(struct session *session, const char *name, const char *value)
{
    /* The library takes `off` for a parameter's name in a list of Greeks. */
    bool is_off = strcmp(name, "greeks") == 0 && strcmp(value, "off") == 0;
    if (setting_form(name))
        return *value ? settings_set(session->settings, name, is_off ? NULL : value)
                      : show(session, name);
    const char *meant = spl_closest_name(name, setting_names());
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
    g_autofree char *name = g_strndup(argument, strcspn(argument, SPACES "="));
    const char *value = skip_spaces(argument + strlen(name));
    return set(session, name, skip_spaces(value + (*value == '=')));
}
