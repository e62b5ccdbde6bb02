#include "command_line.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool read_switch(struct command_line *line, const char *word)
{
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        return line->wants_help = true;
    if (strcmp(word, "--version") == 0)
        return line->wants_version = true;
    return strcmp(word, "--ir") == 0 && (line->wants_ir = true);
}

/* A single dash starts a negative value: -0.01, -pi. */
static bool is_option(const char *word)
{
    return strncmp(word, "--", 2) == 0 || strcmp(word, "-o") == 0 || strncmp(word, "-o=", 3) == 0;
}

static enum exit_status read_option(struct command_line *line, spl_context *context,
                                    const char *option, const char *value)
{
    const char *name = option + strspn(option, "-");
    bool is_output = strcmp(option, "-o") == 0;
    const char *const *known = setting_names;
    while (*known && strcmp(*known, name) != 0)
        known++;
    if (!*known && !is_output) {
        const char *meant = closest_word(name, setting_names);
        char hint[64];
        snprintf(hint, sizeof hint,
                 meant ? "did you mean `--%s`?" : "`splc --%s` lists the options",
                 meant ? meant : "help");
        return complain(EXIT_USAGE, hint, "there is no option `%s`", option);
    }
    if (!value || !*value || strncmp(value, "--", 2) == 0)
        return complain(EXIT_USAGE, NULL, "`%s` needs a value", option);
    if (!is_output)
        return settings_set(&line->settings, context, name, value);
    line->output_path = value;
    return EXIT_DONE;
}

enum exit_status command_line_read(struct command_line *line, spl_context *context,
                                   char **arguments, size_t count)
{
    *line = (struct command_line){.words = arguments};
    bool are_options_over = false;
    for (size_t i = 0; i < count; i++) {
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
        char *value = strchr(word, '=');
        if (value)
            *value++ = '\0';
        else if (i + 1 < count)
            value = arguments[++i];
        enum exit_status status = read_option(line, context, word, value);
        if (status != EXIT_DONE)
            return status;
    }
    return EXIT_DONE;
}

static size_t name_length(const char *word)
{
    static const char minus_sign[] = "−";
    if (isdigit((unsigned char)*word) || strncmp(word, minus_sign, strlen(minus_sign)) == 0)
        return 0;
    size_t length = 0;
    for (unsigned char c; (c = (unsigned char)word[length]); length++)
        if (!isalnum(c) && c != '_' && c != '\'' && c < 0x80)
            break;
    return length;
}

bool is_entry_name(const char *word)
{
    static const char *const constants[] = {"", "True", "False", "inf", "pi"};
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (strcmp(word, constants[i]) == 0)
            return false;
    return !word[name_length(word)];
}

/* The VALUE of `name=VALUE`, cutting the word after its name; NULL for a bare VALUE. */
static const char *split_named(char *word)
{
    size_t length = name_length(word);
    if (!length || word[length] != '=' || word[length + 1] == '=')
        return NULL;
    word[length] = '\0';
    return word + length + 1;
}

static enum exit_status set_each(spl_context *context, spl_job *job, char *const *words,
                                 size_t count, const char **names)
{
    size_t position = 0;
    for (size_t i = 0; i < count; i++) {
        const char *value = split_named(words[i]);
        names[i] = value ? words[i] : spl_job_parameter_name(job, position++);
        if (!names[i])
            return complain(EXIT_USAGE, NULL, "`%s` is one argument too many: `%s` takes %zu",
                            words[i], spl_job_entry(job), spl_job_parameter_count(job));
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(names[earlier], names[i]) == 0)
                return complain(
                    EXIT_USAGE,
                    position ? "bare values fill the parameters in order, from the first" : NULL,
                    "the argument `%s` is given twice", names[i]);
        enum exit_status status =
            relay(context, spl_job_set_expression(job, names[i], value ? value : words[i]));
        if (status != EXIT_DONE)
            return status;
    }
    return EXIT_DONE;
}

enum exit_status set_arguments(spl_context *context, spl_job *job, char *const *words, size_t count)
{
    const char **names = calloc(count + 1, sizeof *names);
    if (!names)
        return relay(NULL, SPL_NO_MEMORY);
    enum exit_status status = set_each(context, job, words, count, names);
    free(names);
    return status;
}
