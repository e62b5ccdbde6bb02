/* Where results go: standard output, or a file that is written whole or not at all. */
#ifndef SPL_CLI_COMMON_OUTPUT_H
#define SPL_CLI_COMMON_OUTPUT_H

#include <limits.h>

#include "messages.h"

struct output {
    FILE *stream;
    const char *path; /* NULL for standard output */
    char target[PATH_MAX], temporary[PATH_MAX + 8];
};

/* Fails early if `path` could not be written, or is the file `input`. Either may be NULL. */
enum exit_status output_check(const char *path, const char *input);

enum exit_status output_open(struct output *output, const char *path);
/* Puts the file in place, if all of it was written. */
enum exit_status output_close(struct output *output);
/* Leaves the file as it was. What went to standard output stays there. */
void output_discard(struct output *output);

#endif
