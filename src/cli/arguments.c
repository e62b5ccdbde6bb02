#include "arguments.h"

#include <ctype.h>
#include <string.h>

#include "cells/number.h"
#include "table/argument.h"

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

bool is_named_argument(const char *word)
{
    size_t length = name_length(word);
    return length && word[length] == '=' && word[length + 1] != '=';
}

static bool is_operator(const char *word)
{
    return *word && !word[strspn(word, "+-*/^<>=&|")];
}

enum exit_status check_words_whole(bool is_expression, char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i];
        size_t length = name_length(word);
        if ((*word == '=' && word[1] != '=' && i) ||
            (length && strcmp(word + length, "=") == 0 && i + 1 < count)) {
            const char *value = word + length + 1;
            char hint[200];
            snprintf(hint, sizeof hint, "write `%.40s%.80s%.40s`", length ? "" : words[i - 1], word,
                     *value || i + 1 == count ? "" : words[i + 1]);
            return complain(EXIT_USAGE, hint, "an argument has no spaces around its `=`");
        }
        if (is_operator(word))
            return complain(EXIT_USAGE,
                            is_expression ? "put it in quotes, as in `splc eval '1 + 2'`"
                                          : "put it in quotes, as in `'t=1 / 12'`",
                            "the shell has split %s at its spaces, leaving `%s` alone",
                            is_expression ? "the expression" : "an argument", word);
    }
    return EXIT_DONE;
}

static enum exit_status refuse_comma(const char *name, const char *value)
{
    char hint[200];
    bool is_decimal = number_read(value, ',', NULL), is_grouped = number_read(value, '.', NULL);
    snprintf(hint, sizeof hint, "%s%s%s, and a vector as [1, 2]",
             is_decimal ? "write a decimal point, as in 0.05" : "",
             is_decimal && is_grouped ? "; " : "", is_grouped ? "write a thousand as 1_000" : "");
    return complain(EXIT_USAGE, hint, "`%s=%s`: a number here has no comma", name, value);
}

static size_t index_of(const spl_job *job, const char *name)
{
    size_t index = 0;
    while (index < spl_job_parameter_count(job) &&
           strcmp(spl_job_parameter_name(job, index), name) != 0)
        index++;
    return index;
}

static enum exit_status set_argument(spl_context *context, spl_job *job, struct command_line *line,
                                     const char *name, const char *value, bool *is_given,
                                     bool has_bare)
{
    size_t index = index_of(job, name);
    /* The library has the message for a name that is no parameter. */
    if (index == spl_job_parameter_count(job))
        return relay(context, spl_job_set_expression(job, name, value));
    if (is_given[index])
        return complain(EXIT_USAGE,
                        has_bare ? "bare values fill the parameters in order, from the first"
                                 : NULL,
                        "the argument `%s` is given twice", name);
    if (strchr(value, ',') && number_marks(value) != NOT_A_NUMBER)
        return refuse_comma(name, value);
    is_given[index] = true;
    return *value == '@'
               ? set_from_table(context, job, index, value + 1, &line->tables, line->output_path)
               : relay(context, spl_job_set_expression(job, name, value));
}

static enum exit_status set_some(spl_context *context, spl_job *job, struct command_line *line,
                                 char *const *words, size_t count, bool *is_given, bool are_tables)
{
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0, position = 0; i < count && status == EXIT_DONE; i++) {
        size_t length = is_named_argument(words[i]) ? name_length(words[i]) : 0;
        char *name = length ? g_strndup(words[i], length)
                            : g_strdup(spl_job_parameter_name(job, position++));
        if (!name)
            return complain(EXIT_USAGE, "a VALUE or an EXPR with spaces in it needs quotes",
                            "`%s` is one argument too many: `%s` takes %zu", words[i],
                            spl_job_entry(job), spl_job_parameter_count(job));
        const char *value = words[i] + length + (length > 0);
        if ((*value == '@') == are_tables)
            status = set_argument(context, job, line, name, value, is_given, position);
        g_free(name);
    }
    return status;
}

/* Tables come last, as the other arguments may show that they have to hold dates. */
enum exit_status set_arguments(spl_context *context, spl_job *job, struct command_line *line,
                               char *const *words, size_t count, bool *is_given)
{
    enum exit_status status = set_some(context, job, line, words, count, is_given, false);
    return status == EXIT_DONE ? set_some(context, job, line, words, count, is_given, true)
                               : status;
}
