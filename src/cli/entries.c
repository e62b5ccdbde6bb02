#include "entries.h"

#include <string.h>

#include "arguments.h"

struct entries {
    spl_context *context;
    struct command_line *line;
    char *const *words;
    size_t word_count;
    struct strings names;
    GArray *all; /* of struct book_entry */
};

static struct book_entry *entry_at(const struct entries *entries, size_t index)
{
    return &g_array_index(entries->all, struct book_entry, index);
}

/* Of the program's own definitions and its files', those that a job can be made of. */
static enum exit_status list_entries(struct entries *entries, const spl_program *program)
{
    spl_names *names = NULL;
    spl_status status = spl_program_list_names(entries->context, program, &names);
    for (size_t i = 0; status == SPL_OK && i < spl_names_count(names); i++) {
        const char *name = spl_names_name(names, i);
        struct book_entry entry = {0};
        if (spl_names_origin(names, i) > SPL_ORIGIN_IMPORT)
            continue;
        if (spl_job_new(entries->context, program, name, &entry.job) == SPL_NO_MEMORY)
            status = SPL_NO_MEMORY;
        if (!entry.job)
            continue;
        entry.is_given = g_new0(bool, spl_job_parameter_count(entry.job));
        g_array_append_val(entries->all, entry);
        strings_add(&entries->names, name, strlen(name));
    }
    spl_names_free(names);
    return status == SPL_OK ? EXIT_DONE : relay(entries->context, status);
}

/* A book need not hold every product, so only a name that no entry has is a slip. */
static enum exit_status require_parameter(const struct entries *entries, const char *text)
{
    for (size_t i = 0; i < entries->all->len; i++)
        if (starts_with_parameter(entry_at(entries, i)->job, text))
            return EXIT_DONE;
    return complain(EXIT_USAGE, NULL, "no entry has a parameter `%.*s`", (int)strcspn(text, "[:="),
                    text);
}

static enum exit_status check_names(const struct entries *entries)
{
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < entries->word_count && status == EXIT_DONE; i++)
        status = is_named_argument(entries->words[i])
                     ? require_parameter(entries, entries->words[i])
                     : complain(EXIT_USAGE, "write each argument as name=VALUE",
                                "with `--entry-column`, the book names the entries, and `%s` has "
                                "no place",
                                entries->words[i]);
    const char *list = settings_given(&entries->line->settings, "greeks");
    char **greeks = g_strsplit_set(list ? list : "", ",:", 0);
    for (char **greek = greeks; *greek && status == EXIT_DONE; greek++)
        status = strcmp(*greek, "all") == 0 ? EXIT_DONE : require_parameter(entries, *greek);
    g_strfreev(greeks);
    return status;
}

static enum exit_status open_entry(void *data, size_t index, struct book_entry *opened)
{
    struct entries *entries = data;
    struct settings *settings = &entries->line->settings;
    *opened = *entry_at(entries, index);
    char *greeks = g_strdup(settings_given(settings, "greeks"));
    enum exit_status status =
        relay(entries->context, settings_apply_suitable(settings, opened->job, greeks));
    g_free(greeks);
    for (size_t i = 0; i < entries->word_count && status == EXIT_DONE; i++)
        if (starts_with_parameter(opened->job, entries->words[i]))
            status = set_arguments(entries->context, opened->job, entries->line, entries->words + i,
                                   1, opened->is_given);
    return status;
}

enum exit_status price_mixed_book(struct book_request request, const spl_program *program,
                                  struct command_line *line, char *const *words, size_t count)
{
    struct entries entries = {request.context, line, words, count,
                              .all = g_array_new(FALSE, FALSE, sizeof(struct book_entry))};
    enum exit_status status = list_entries(&entries, program);
    if (status == EXIT_DONE)
        status = check_names(&entries);
    request.options->cells.entry_names = &entries.names;
    request.open_entry = open_entry;
    request.data = &entries;
    if (status == EXIT_DONE)
        status = book_price(request);
    /* Cleaning up would wait for a launch that may still be running. */
    for (size_t i = 0; status != EXIT_INTERRUPTED && i < entries.all->len; i++) {
        spl_job_free(entry_at(&entries, i)->job);
        g_free(entry_at(&entries, i)->is_given);
    }
    request.options->cells.entry_names = NULL;
    g_array_unref(entries.all);
    strings_free(&entries.names);
    return status;
}
