#include "device/build_log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bytes.h"

enum { LONGEST_QUOTE = 200 };

struct record {
    const struct device *device;
    const char *options, *log, *source;
    cl_int code;
};

static cl_int ask(cl_program program, cl_device_id device, size_t room, char *text, size_t *size)
{
    return device ? clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, room, text, size)
                  : clGetProgramInfo(program, CL_PROGRAM_SOURCE, room, text, size);
}

/* The log for that device, or with none the source. NULL if it cannot be had. */
static char *text_of(cl_program program, cl_device_id device)
{
    size_t size = 0;
    char *text = ask(program, device, 0, NULL, &size) == CL_SUCCESS ? calloc(size + 1, 1) : NULL;
    if (text && ask(program, device, size, text, NULL) != CL_SUCCESS)
        *text = '\0';
    return text;
}

static bool write_text(int file, off_t *end, const char *text)
{
    for (size_t left = strlen(text); left;) {
        ssize_t size = pwrite(file, text, left, *end);
        if (size < 0)
            return false;
        text += size;
        *end += size;
        left -= (size_t)size;
    }
    return true;
}

/* The name follows from the source, so a host that tries again leaves one file. The folder may be
 * shared: the file is always a new one, which only its owner can read. */
static bool write_record(const struct record *record, const char *folder, char path[PATH_MAX])
{
    uint64_t key = hash_bytes(getuid(), record->source, strlen(record->source));
    key = hash_bytes(key, record->device->name, strlen(record->device->name));
    errno = ENAMETOOLONG;
    if (snprintf(path, PATH_MAX, "%s/spl-build-%016" PRIx64 ".log", folder, key) >= PATH_MAX)
        return false;
    unlink(path);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    const struct device *device = record->device;
    char head[sizeof *device + 1024];
    snprintf(head, sizeof head,
             "SPL " SPL_VERSION "\ndevice: %s\nplatform: %s\ndriver: %s\noptions: %.512s\n"
             "OpenCL error: %d\n\n==== log ====\n",
             device->name, device->platform_name, device->driver, record->options, record->code);
    off_t end = 0;
    bool is_written = write_text(file, &end, head) && write_text(file, &end, record->log) &&
                      write_text(file, &end, "\n==== source ====\n") &&
                      write_text(file, &end, record->source);
    is_written &= close(file) == 0;
    int cause = errno;
    if (!is_written)
        unlink(path);
    errno = cause;
    return is_written;
}

static const char *first_error(const char *log)
{
    const char *line = strstr(log, "error");
    while (line && line > log && line[-1] != '\n')
        line--;
    return line ? line : log + strspn(log, " \r\n");
}

static spl_status report(const struct record *record, struct fault *fault)
{
    struct fault plain;
    fault_check(&plain, record->code, "build the kernel");
    const char *line = first_error(record->log), *says = *line ? "\nthe compiler says: " : "";
    int length = 0;
    while (length < LONGEST_QUOTE && line[length] >= ' ' && line[length] <= '~')
        length++;

    char path[PATH_MAX], cause[128] = "";
    const char *folder = getenv("TMPDIR");
    if ((folder && *folder && write_record(record, folder, path)) ||
        write_record(record, "/tmp", path))
        return fault_set(fault, "%s%s%.*s\nits log and the kernel's source are in %s",
                         plain.message, says, length, line, path);
    (void)!strerror_r(errno, cause, sizeof cause);
    return fault_set(fault, "%s%s%.*s\nits log could not be saved as %s: %s", plain.message, says,
                     length, line, path, cause);
}

spl_status build_or_log(const struct device *device, cl_program program, const char *options,
                        struct fault *fault)
{
    cl_int code = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    if (code == CL_SUCCESS)
        return SPL_OK;
    char *log = text_of(program, device->id), *source = text_of(program, NULL);
    spl_status status = report(
        &(struct record){device, options, log ? log : "", source ? source : "", code}, fault);
    free(log);
    free(source);
    return status;
}
