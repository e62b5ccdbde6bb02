#include "output.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ending.h"
#include "interrupt.h"

static enum exit_status cannot_write(enum exit_status status, const char *path, int error)
{
    return complain(status, NULL, "cannot write %s: %s", path ? path : "to standard output",
                    strerror(error));
}

enum exit_status output_check(const char *path, const char *input)
{
    struct stat target, source;
    char folder[PATH_MAX];
    if (!path)
        return EXIT_DONE;
    if (stat(path, &target) != 0) {
        snprintf(folder, sizeof folder, "%s", path);
        bool is_possible = errno == ENOENT && access(dirname(folder), W_OK) == 0;
        return is_possible ? EXIT_DONE : cannot_write(EXIT_USAGE, path, errno);
    }
    if (S_ISDIR(target.st_mode))
        return cannot_write(EXIT_USAGE, path, EISDIR);
    if (input && stat(input, &source) == 0 && S_ISREG(target.st_mode) &&
        source.st_dev == target.st_dev && source.st_ino == target.st_ino)
        return complain(EXIT_USAGE, NULL, "the output would overwrite the input, %s", input);
    return access(path, W_OK) == 0 ? EXIT_DONE : cannot_write(EXIT_USAGE, path, errno);
}

static FILE *open_temporary(struct output *output, mode_t mode)
{
    /* Through a symbolic link, it is the file that is replaced. */
    if (!realpath(output->path, output->target))
        snprintf(output->target, sizeof output->target, "%s", output->path);
    snprintf(output->temporary, sizeof output->temporary, "%s.XXXXXX", output->target);
    int descriptor = mkstemp(output->temporary);
    if (descriptor < 0)
        return NULL;
    ending_removes(output->temporary);
    fchmod(descriptor, mode);
    FILE *stream = fdopen(descriptor, "w");
    if (!stream) {
        close(descriptor);
        unlink(output->temporary);
    }
    return stream;
}

enum exit_status output_open(struct output *output, const char *path)
{
    *output = (struct output){.stream = stdout, .path = path};
    if (!path)
        return EXIT_DONE;

    interrupt_defer();
    struct stat existing;
    mode_t mask = umask(0);
    umask(mask);
    if (stat(path, &existing) != 0)
        output->stream = open_temporary(output, 0666 & ~mask);
    else if (S_ISREG(existing.st_mode))
        output->stream = open_temporary(output, existing.st_mode & 0777);
    else
        output->stream = fopen(path, "w"); /* a pipe or a device cannot be replaced */
    return output->stream ? EXIT_DONE : cannot_write(EXIT_PROGRAM, path, errno);
}

enum exit_status output_close(struct output *output)
{
    bool is_replacing = *output->temporary;
    bool is_written = fflush(output->stream) == 0 && !ferror(output->stream) &&
                      (!is_replacing || fsync(fileno(output->stream)) == 0);
    int error = is_written ? 0 : errno ? errno : EIO;
    if (output->path && fclose(output->stream) != 0 && !error)
        error = errno;
    if (is_replacing && !error && rename(output->temporary, output->target) != 0)
        error = errno;
    if (is_replacing && error)
        unlink(output->temporary);
    ending_removes(NULL);
    /* A reader such as `head` has had all that it wants. */
    if (error == EPIPE && !output->path)
        return EXIT_PROGRAM;
    return error ? cannot_write(EXIT_PROGRAM, output->path, error) : EXIT_DONE;
}

void output_discard(struct output *output)
{
    (output->path ? fclose : fflush)(output->stream);
    if (*output->temporary)
        unlink(output->temporary);
    ending_removes(NULL);
}
