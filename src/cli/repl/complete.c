#include "complete.h"

#include <dirent.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "../common/width.h"
#include "commands.h"
#include "files.h"

static void offer(struct completions *completions, const char *candidate, const char *ending)
{
    if (!starts_with(candidate, completions->word))
        return;
    completions->matches =
        resize(completions->matches, (completions->count + 1) * sizeof *completions->matches);
    struct buffer *match = &completions->matches[completions->count++];
    *match = (struct buffer){0};
    buffer_add(match, candidate);
    buffer_add(match, ending);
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
    struct buffer path = path_from_argument(slash ? text : "./");
    size_t folder_length = (size_t)(strrchr(path.bytes, '/') + 1 - path.bytes);
    buffer_shorten(&path, folder_length);
    DIR *folder = opendir(path.bytes);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.' && completions->word[0] != '.')
            continue;
        buffer_shorten(&path, folder_length);
        buffer_add(&path, entry->d_name);
        struct stat status;
        bool is_folder = stat(path.bytes, &status) == 0 && S_ISDIR(status.st_mode);
        offer(completions, entry->d_name, is_folder ? "/" : ending);
    }
    if (folder)
        closedir(folder);
    buffer_free(&path);
}

static void offer_settings(struct completions *completions, const char *text)
{
    completions->word = text;
    for (const char *const *name = setting_names(); *name; name++)
        offer(completions, *name, " ");
    for (const char *const *name = setting_names(); *name; name++) {
        if (!starts_with(text, *name) || text[strlen(*name)] != ' ')
            continue;
        completions->word = skip_spaces(text + strlen(*name));
        /* Capitals in a form stand for what the user fills in. */
        char **words = g_strsplit(*setting_form(*name) ? setting_form(*name) : "off|on", "|", 0);
        for (char **word = words; *word; word++)
            if (!g_ascii_isupper(**word))
                offer(completions, *word, "");
        g_strfreev(words);
    }
}

/* The last word, if it follows `-o`; else NULL. */
static const char *output_being_typed(const char *argument)
{
    const char *option = starts_with(argument, "-o ") ? argument : strstr(argument, " -o ");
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
    return strcmp(buffer_text(a), buffer_text(b));
}

struct completions complete(struct session *session, const char *typed)
{
    struct completions completions = {.word = ""};
    const char *text = skip_spaces(typed), *quote = strchr(text, '"');
    if (*text == ':')
        offer_for_command(&completions, session, text);
    else if (quote && starts_with(text, "import"))
        offer_files(&completions, quote + 1, "\"");
    else
        offer_names(&completions, session, text);
    if (!completions.count)
        return completions;

    qsort(completions.matches, completions.count, sizeof *completions.matches, compare_matches);
    const char *first = completions.matches[0].bytes,
               *last = completions.matches[completions.count - 1].bytes;
    size_t typed_length = strlen(completions.word), shared = typed_length;
    while (first[shared] && first[shared] == last[shared])
        shared++;
    /* Two Greek letters share their first byte. */
    while (shared > typed_length && ((unsigned char)first[shared] & 0xC0) == 0x80)
        shared--;
    buffer_add_bytes(&completions.addition, first + typed_length, shared - typed_length);
    return completions;
}

void completions_print(const struct completions *completions, FILE *screen, size_t width)
{
    size_t cell = 2;
    for (size_t i = 0; i < completions->count; i++)
        if (completions->matches[i].length + 2 > cell)
            cell = completions->matches[i].length + 2;
    size_t columns = width > cell ? width / cell : 1;
    for (size_t i = 0; i < completions->count; i++) {
        const char *match = completions->matches[i].bytes;
        fprintf(screen, "%s%s%*s", i % columns ? "" : "\n", match, (int)cell - width_of(match), "");
    }
    fputc('\n', screen);
}

void completions_free(struct completions *completions)
{
    for (size_t i = 0; i < completions->count; i++)
        buffer_free(&completions->matches[i]);
    free(completions->matches);
    buffer_free(&completions->addition);
}
