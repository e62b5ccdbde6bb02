#include "files.h"

#include <stdlib.h>
#include <string.h>

#include "../common/output.h"

struct buffer path_from_argument(const char *argument)
{
    struct buffer path = {0};
    size_t length = strlen(argument);
    if (length >= 2 && argument[0] == '"' && argument[length - 1] == '"') {
        argument++;
        length -= 2;
    }
    const char *home = getenv("HOME");
    bool is_at_home = home && starts_with(argument, "~/");
    buffer_add(&path, is_at_home ? home : "");
    buffer_add_bytes(&path, argument + is_at_home, length - is_at_home);
    return path;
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
    struct known_file *files = session->files, file = {0};
    size_t kept = 0;
    for (size_t i = 0; i < session->file_count; i++) {
        if (!file.path.bytes && (strcmp(files[i].path.bytes, path) == 0 ||
                                 is_same_file(status_of(files[i].path.bytes), status_of(path))))
            file = files[i];
        else
            files[kept++] = files[i];
    }
    if (!file.path.bytes)
        buffer_add(&file.path, path);
    session->files = resize(files, (kept + 1) * sizeof *files);
    session->files[kept] = file;
    session->file_count = kept + 1;
    return &session->files[kept];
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
    struct buffer path = path_from_argument(argument);
    enum exit_status status = load_path(session, path.bytes);
    buffer_free(&path);
    return status;
}

enum exit_status command_reload(struct session *session, const char *argument)
{
    (void)argument;
    size_t tried = 0, loaded = 0;
    for (size_t i = 0; i < session->file_count; i++) {
        struct known_file *file = &session->files[i];
        tried += file->is_reloaded;
        if (file->is_reloaded)
            loaded += read_file(session, file->path.bytes, &file->as_taken) == SPL_OK;
    }
    if (!tried)
        return complain(EXIT_USAGE, "name one with `:load FILE`", "no file has been loaded");
    return loaded == tried ? EXIT_DONE : EXIT_PROGRAM;
}

/* Whether the file may hold work that the session does not. */
static bool would_lose_work(const struct session *session, const char *path)
{
    struct stat now = status_of(path);
    for (size_t i = 0; i < session->file_count; i++)
        if (is_unchanged(now, session->files[i].as_taken))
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
    struct buffer source = {0};
    buffer_add(&source, text);
    if (status == EXIT_DONE)
        status = check_source(session, path, source.bytes);
    struct output output;
    if (status == EXIT_DONE)
        status = output_open(&output, path);
    if (status == EXIT_DONE) {
        fputs(source.bytes, output.stream);
        status = output_close(&output);
    }
    buffer_free(&source);
    return status;
}

static enum exit_status save(struct session *session, const char *argument, bool may_lose_work)
{
    struct buffer path = path_from_argument(argument);
    enum exit_status status = output_check(path.bytes, NULL);
    if (status == EXIT_DONE && !may_lose_work && would_lose_work(session, path.bytes))
        status = complain(EXIT_USAGE, "`:save! FILE` replaces it anyway",
                          "%s holds text that was not loaded here", path.bytes);
    if (status == EXIT_DONE)
        status = write_source(session, path.bytes);
    if (status == EXIT_DONE)
        remember(session, path.bytes)->as_taken = status_of(path.bytes);
    if (status == EXIT_DONE && session->is_interactive)
        printf("saved %s\n", path.bytes);
    buffer_free(&path);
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
