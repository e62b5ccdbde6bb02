#include "syntax/files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "base/diagnostic.h"

enum { FIRST_CAPACITY = 4096 };

/* Reads to the end, or to just past the limit. A pipe has no size to ask for, so the buffer grows.
 * Returns an errno value: nothing in here may escape, as a file is open. */
static int read_all(struct arena *arena, FILE *file, char **bytes, size_t *length)
{
    for (size_t capacity = FIRST_CAPACITY;; capacity *= 2) {
        char *grown = arena_allocate(arena, capacity);
        if (!grown)
            return ENOMEM;
        if (*length)
            memcpy(grown, *bytes, *length);
        *bytes = grown;
        *length += fread(grown + *length, 1, capacity - *length, file);
        if (*length < capacity || *length > LIMIT_SOURCE_BYTES)
            return ferror(file) ? errno : 0;
    }
}

const struct source *file_read(struct work *work, const char *path, struct span asked_at)
{
    char *bytes = NULL;
    size_t length = 0;
    FILE *file = fopen(path, "rbe");
    int error = file ? read_all(&work->arena, file, &bytes, &length) : errno;
    if (file)
        fclose(file);
    if (error == ENOMEM)
        work_stop(work, SPL_NO_MEMORY);
    if (error) {
        char reason[128] = "";
        strerror_r(error, reason, sizeof reason);
        fail(work, asked_at.source ? ERROR_IMPORT : ERROR_FILE, asked_at, NULL,
             "cannot read %s: %s", path, reason);
    }
    /* Before line ends are shortened, which could make a file that was cut off look whole. */
    file_check_size(work, &(struct source){.name = path, .length = length});
    return source_new(work, path, bytes, length);
}

void file_check_size(struct work *work, const struct source *source)
{
    if (source->length > LIMIT_SOURCE_BYTES)
        fail_limit(work, NO_SPAN, NULL, text_format(work, "%s is longer than", source->name),
                   LIMIT_SOURCE_BYTES, "bytes");
}

const char *file_beside(struct work *work, const char *file, const char *path)
{
    const char *slash = strrchr(file, '/');
    if (path[0] == '/' || !slash)
        return path;
    return text_format(work, "%.*s%s", (int)(slash + 1 - file), file, path);
}

const char *file_real_path(struct work *work, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? text_format(work, "%s", real) : path;
}

/* It ends in a slash. */
static const char *real_folder(struct work *work, const char *file)
{
    const char *folder = file_real_path(work, file_beside(work, file, "."));
    return strcmp(folder, "/") == 0 ? folder : text_format(work, "%s/", folder);
}

const char *file_moved_path(struct work *work, const char *from, const char *to, const char *path)
{
    const char *folder = real_folder(work, to);
    if (path[0] == '/' || strcmp(folder, real_folder(work, from)) == 0)
        return path;

    const char *target = real_folder(work, file_beside(work, from, path));
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == target[i]; i++)
        if (folder[i] == '/')
            shared = i + 1;
    struct text moved = {.work = work};
    for (size_t i = shared; shared && folder[i]; i++)
        if (folder[i] == '/')
            text_add(&moved, "../");
    const char *slash = strrchr(path, '/');
    text_add(&moved, "%s%s", target + shared, slash ? slash + 1 : path);
    return text_string(&moved);
}
