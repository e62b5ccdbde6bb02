#include "command_line.h"

#include <glib.h>

static bool read_switch(struct command_line *line, const char *word)
{
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        return line->wants_help = true;
    if (strcmp(word, "--version") == 0)
        return line->wants_version = true;
    if (strcmp(word, "--mpi") == 0)
        return line->wants_mpi = true;
    if (g_str_has_prefix(word, "--ir="))
        line->ir_pass = word + strlen("--ir=");
    else if (strcmp(word, "--ir") != 0)
        return false;
    return line->wants_ir = true;
}

bool command_line_wants_mpi(char *const *arguments, size_t count)
{
    struct command_line line = {0};
    for (size_t i = 0; i < count && strcmp(arguments[i], "--") != 0; i++)
        read_switch(&line, arguments[i]);
    return line.wants_mpi && !line.wants_help && !line.wants_version;
}

/* A single dash starts a negative value: -0.01, -pi. */
static bool is_option(const char *word)
{
    return strncmp(word, "--", 2) == 0 || strcmp(word, "-o") == 0 || strncmp(word, "-o=", 3) == 0;
}

/* Here `--greeks` adds up, as the prompt's `:set greeks` does not. */
static enum exit_status add_setting(struct settings *settings, const char *name, const char *value)
{
    const char *earlier = strcmp(name, "greeks") == 0 ? settings_given(settings, name) : NULL;
    char *all = earlier ? g_strconcat(earlier, ",", value, NULL) : g_strdup(value);
    enum exit_status status = settings_set(settings, name, all);
    g_free(all);
    return status;
}

static enum exit_status read_option(struct command_line *line, spl_context *context,
                                    const char *option, const char *value)
{
    const char *name = option + strspn(option, "-");
    static const char *const own_names[] = {"times", "against", NULL};
    const char **own = strcmp(option, "-o") == 0      ? &line->output_path
                       : strcmp(name, "times") == 0   ? &line->times
                       : strcmp(name, "against") == 0 ? &line->against
                                                      : NULL;
    bool is_for_tables = g_strv_contains(table_option_names, name);
    if (!own && !is_for_tables && !g_strv_contains(setting_names(), name)) {
        const char *meant = spl_closest_name(name, setting_names());
        meant = meant ? meant : spl_closest_name(name, table_option_names);
        meant = meant ? meant : spl_closest_name(name, own_names);
        char hint[64];
        snprintf(hint, sizeof hint,
                 meant ? "did you mean `--%s`?" : "`splc --%s` lists the options",
                 meant ? meant : "help");
        return complain(EXIT_USAGE, hint, "there is no option `%s`", option);
    }
    if (!value || !*value || strncmp(value, "--", 2) == 0)
        return complain(EXIT_USAGE, NULL, "`%s` needs a value", option);
    if (is_for_tables)
        return table_options_set(&line->tables, context, name, value);
    line->has_format |= strcmp(name, "format") == 0;
    if (strcmp(name, "device") == 0)
        line->device = value;
    if (!own)
        return add_setting(&line->settings, name, value);
    *own = value;
    return EXIT_DONE;
}

enum exit_status command_line_read(struct command_line *line, spl_context *context,
                                   char **arguments, size_t count)
{
    *line = (struct command_line){.words = arguments};
    bool are_options_over = false;
    enum exit_status status = settings_start(&line->settings, context);
    for (size_t i = 0; i < count && status == EXIT_DONE; i++) {
        char *word = arguments[i];
        if (!are_options_over && read_switch(line, word))
            continue;
        if (are_options_over || !is_option(word)) {
            line->words[line->word_count++] = word;
            continue;
        }
        are_options_over = strcmp(word, "--") == 0;
        if (are_options_over)
            continue;
        char *equals = strchr(word, '=');
        const char *value = equals ? equals + 1 : NULL;
        if (equals)
            *equals = '\0';
        else if (g_strcmp0(setting_form(word + strspn(word, "-")), "") == 0)
            value = "on";
        else if (i + 1 < count)
            value = arguments[++i];
        status = read_option(line, context, word, value);
    }
    return status;
}

void command_line_free(struct command_line *line)
{
    settings_free(&line->settings);
    table_options_free(&line->tables);
}
