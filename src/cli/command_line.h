/* The command line: options, which may stand anywhere, and the words between them. */
#ifndef SPL_CLI_COMMAND_LINE_H
#define SPL_CLI_COMMAND_LINE_H

#include "common/settings.h"
#include "table/options.h"

struct command_line {
    char **words;
    size_t word_count;
    struct settings settings;
    struct table_options tables;
    const char *output_path, *device, *ir_pass, *times, *against;
    bool has_format, wants_help, wants_version, wants_ir, wants_mpi;
};

/* It must be known before any option is acted on. */
bool command_line_wants_mpi(char *const *arguments, size_t count);

/* Moves the words to the front of `arguments`, which does not include the program's name. */
enum exit_status command_line_read(struct command_line *line, spl_context *context,
                                   char **arguments, size_t count);

void command_line_free(struct command_line *line);

#endif
