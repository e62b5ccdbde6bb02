#include "set.h"

#include <string.h>

static enum exit_status show(struct session *session, const char *name)
{
    return settings_show(&session->settings, session->context, name);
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
