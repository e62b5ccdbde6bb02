#include "complete.h"

#include <dirent.h>
#include <glib.h>
#include <string.h>

#include "../common/width.h"
#include "commands.h"
#include "files.h"

static void offer(struct completions *completions, const char *candidate, const char *ending)
{
    if (g_str_has_prefix(candidate, completions->word))
        g_ptr_array_add(completions->matches, g_strconcat(candidate, ending, NULL));
}

static void offer_names(struct completions *completions, struct session *session, const char *text)
{
    const char *word = text + strlen(text);
    while (word > text && is_name_byte(word[-1]))
        word--;
    completions->word = word;
    spl_names *names = NULL;
    spl_program_list_names(session->context, session->program, &names);
    for (size_t i = 0; i < spl_names_count(names); i++)
        offer(completions, spl_names_name(names, i), "");
    spl_names_free(names);
}

static void offer_files(struct completions *completions, const char *text, const char *ending)
{
    const char *slash = strrchr(text, '/');
    completions->word = slash ? slash + 1 : text;
    g_autofree char *typed = path_from_argument(slash ? text : "./");
    g_autofree char *path = g_path_get_dirname(typed);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.' && completions->word[0] != '.')
            continue;
        g_autofree char *file = g_build_filename(path, entry->d_name, NULL);
        offer(completions, entry->d_name, g_file_test(file, G_FILE_TEST_IS_DIR) ? "/" : ending);
    }
    if (folder)
        closedir(folder);
}

static void offer_settings(struct completions *completions, const char *text)
{
    completions->word = text;
    for (const char *const *name = setting_names(); *name; name++)
        offer(completions, *name, " ");
    for (const char *const *name = setting_names(); *name; name++) {
        if (!g_str_has_prefix(text, *name) || text[strlen(*name)] != ' ')
            continue;
        completions->word = skip_spaces(text + strlen(*name));
        /* Capitals in a form stand for what the user fills in. */
        g_auto(GStrv) words =
            g_strsplit(*setting_form(*name) ? setting_form(*name) : "off|on", "|", 0);
        for (char **word = words; *word; word++)
            if (!g_ascii_isupper(**word))
                offer(completions, *word, "");
    }
}

/* The last word, if it follows `-o`; else NULL. */
static const char *output_being_typed(const char *argument)
{
    const char *option = g_str_has_prefix(argument, "-o ") ? argument : strstr(argument, " -o ");
    const char *word = option ? skip_spaces(strchr(option, 'o') + 1) : NULL;
    return word && !word[strcspn(word, SPACES)] ? word : NULL;
}

static void offer_for_command(struct completions *completions, struct session *session,
                              const char *text)
{
    size_t length = strcspn(text, SPACES);
    if (!text[length]) {
        completions->word = text;
        for (const struct repl_command *command = repl_commands; command->name; command++)
            offer(completions, command->name, command->takes == TAKES_NOTHING ? "" : " ");
        return;
    }
    const struct repl_command *command = command_named(text, length);
    const char *argument = skip_spaces(text + length);
    const char *output = output_being_typed(argument);
    argument = output ? output : argument;
    if (output || (command && command->takes == TAKES_FILE))
        offer_files(completions, argument + (*argument == '"'), *argument == '"' ? "\"" : "");
    else if (command && command->takes == TAKES_SETTING)
        offer_settings(completions, argument);
    else if (command && command->takes == TAKES_NAMES)
        offer_names(completions, session, argument);
}

static int compare_matches(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

struct completions complete(struct session *session, const char *typed)
{
    struct completions completions = {.word = "",
                                      .matches = g_ptr_array_new_with_free_func(g_free)};
    const char *text = skip_spaces(typed), *quote = strchr(text, '"');
    if (*text == ':')
        offer_for_command(&completions, session, text);
    else if (quote && g_str_has_prefix(text, "import"))
        offer_files(&completions, quote + 1, "\"");
    else
        offer_names(&completions, session, text);
    GPtrArray *matches = completions.matches;
    if (!matches->len)
        return completions;

    g_ptr_array_sort(matches, compare_matches);
    const char *first = matches->pdata[0], *last = matches->pdata[matches->len - 1];
    size_t typed_length = strlen(completions.word), shared = typed_length;
    while (first[shared] && first[shared] == last[shared])
        shared++;
    /* Two Greek letters share their first byte. */
    while (shared > typed_length && ((unsigned char)first[shared] & 0xC0) == 0x80)
        shared--;
    if (shared > typed_length)
        completions.addition = g_strndup(first + typed_length, shared - typed_length);
    return completions;
}

void completions_print(const struct completions *completions, FILE *screen, size_t width)
{
    size_t cell = 2;
    for (size_t i = 0; i < completions->matches->len; i++)
        cell = MAX(cell, (size_t)width_of(completions->matches->pdata[i]) + 2);
    size_t columns = width > cell ? width / cell : 1;
    for (size_t i = 0; i < completions->matches->len; i++) {
        const char *match = completions->matches->pdata[i];
        fprintf(screen, "%s%s%*s", i % columns ? "" : "\n", match, (int)cell - width_of(match), "");
    }
    fputc('\n', screen);
}

void completions_free(struct completions *completions)
{
    g_ptr_array_unref(completions->matches);
    g_free(completions->addition);
}
