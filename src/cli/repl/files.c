#include "files.h"

#include <stdlib.h>
#include <string.h>

#include "../common/output.h"

char *path_from_argument(const char *argument)
{
    size_t length = strlen(argument);
    if (length >= 2 && argument[0] == '"' && argument[length - 1] == '"') {
        argument++;
        length -= 2;
    }
    const char *home = getenv("HOME");
    bool is_at_home = home && g_str_has_prefix(argument, "~/");
    return g_strdup_printf("%s%.*s", is_at_home ? home : "", (int)length - is_at_home,
                           argument + is_at_home);
}

/* Zeros if there is no such file. */
static struct stat status_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

static bool is_same_file(struct stat a, struct stat b)
{
    return a.st_mode && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool is_unchanged(struct stat now, struct stat then)
{
    return is_same_file(now, then) && now.st_size == then.st_size &&
           now.st_mtim.tv_sec == then.st_mtim.tv_sec && now.st_mtim.tv_nsec == then.st_mtim.tv_nsec;
}

/* It moves to the end of the list, so that reloading keeps the order of loading. */
static struct known_file *remember(struct session *session, const char *path)
{
    struct known_file *file = NULL;
    for (GSList *link = session->files; link && !file; link = link->next) {
        struct known_file *known = link->data;
        if (strcmp(known->path, path) == 0 || is_same_file(status_of(known->path), status_of(path)))
            file = known;
    }
    if (!file) {
        file = g_malloc0(sizeof *file + strlen(path) + 1);
        memcpy(file->path, path, strlen(path));
    }
    session->files = g_slist_append(g_slist_remove(session->files, file), file);
    return file;
}

static spl_status read_file(struct session *session, const char *path, struct stat *as_taken)
{
    struct stat before = status_of(path);
    spl_program *program = NULL;
    spl_status status = spl_program_with_file(session->context, session->program, path, &program);
    relay(session->context, status);
    if (status != SPL_OK) {
        if (status != SPL_FILE_ERROR)
            print_note("%s was not loaded, and the definitions are as they were", path);
        return status;
    }
    session_adopt(session, program);
    *as_taken = before;
    if (session->is_interactive)
        printf("loaded %s\n", path);
    return SPL_OK;
}

enum exit_status load_path(struct session *session, const char *path)
{
    struct stat as_taken = {0};
    spl_status status = read_file(session, path, &as_taken);
    if (status == SPL_FILE_ERROR)
        return EXIT_USAGE;
    /* A file with a mistake is remembered too, to be put right and reloaded. */
    struct known_file *file = remember(session, path);
    file->is_reloaded = true;
    file->as_taken = as_taken;
    return status == SPL_OK ? EXIT_DONE : EXIT_PROGRAM;
}

enum exit_status command_load(struct session *session, const char *argument)
{
    g_autofree char *path = path_from_argument(argument);
    return load_path(session, path);
}

enum exit_status command_reload(struct session *session, const char *argument)
{
    (void)argument;
    size_t tried = 0, loaded = 0;
    for (GSList *link = session->files; link; link = link->next) {
        struct known_file *file = link->data;
        tried += file->is_reloaded;
        if (file->is_reloaded)
            loaded += read_file(session, file->path, &file->as_taken) == SPL_OK;
    }
    if (!tried)
        return complain(EXIT_USAGE, "name one with `:load FILE`", "no file has been loaded");
    return loaded == tried ? EXIT_DONE : EXIT_PROGRAM;
}

/* Whether the file may hold work that the session does not. */
static bool would_lose_work(const struct session *session, const char *path)
{
    struct stat now = status_of(path);
    for (GSList *link = session->files; link; link = link->next)
        if (is_unchanged(now, ((struct known_file *)link->data)->as_taken))
            return false;
    return S_ISREG(now.st_mode) && now.st_size > 0;
}

/* It would not load if, for one, it took the place of a file that it imports. */
static enum exit_status check_source(struct session *session, const char *path, const char *text)
{
    spl_program *program = NULL;
    spl_status status = spl_program_from_string(session->context, path, text, &program);
    spl_program_free(program);
    if (status == SPL_OK)
        return EXIT_DONE;
    relay(session->context, status);
    print_note("%s was not written, as it would not load", path);
    return EXIT_PROGRAM;
}

static enum exit_status write_source(struct session *session, const char *path)
{
    const char *text = "";
    enum exit_status status = relay(
        session->context, spl_program_source(session->context, session->program, path, &text));
    g_autofree char *source = g_strdup(text);
    if (status == EXIT_DONE)
        status = check_source(session, path, source);
    struct output output;
    if (status == EXIT_DONE)
        status = output_open(&output, path);
    if (status == EXIT_DONE) {
        fputs(source, output.stream);
        status = output_close(&output);
    }
    return status;
}

static enum exit_status save(struct session *session, const char *argument, bool may_lose_work)
{
    g_autofree char *path = path_from_argument(argument);
    enum exit_status status = output_check(path, NULL);
    if (status == EXIT_DONE && !may_lose_work && would_lose_work(session, path))
        status = complain(EXIT_USAGE, "`:save! FILE` replaces it anyway",
                          "%s holds text that was not loaded here", path);
    if (status == EXIT_DONE)
        status = write_source(session, path);
    if (status == EXIT_DONE)
        remember(session, path)->as_taken = status_of(path);
    if (status == EXIT_DONE && session->is_interactive)
        printf("saved %s\n", path);
    return status;
}

enum exit_status command_save(struct session *session, const char *argument)
{
    return save(session, argument, false);
}

enum exit_status command_overwrite(struct session *session, const char *argument)
{
    return save(session, argument, true);
}
