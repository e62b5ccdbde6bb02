/* The command line: options, which may stand anywhere, and the words between them. */
#ifndef SPL_CLI_COMMAND_LINE_H
#define SPL_CLI_COMMAND_LINE_H

#include "settings.h"

struct command_line {
    char **words;
    size_t word_count;
    struct settings settings;
    const char *output_path;
    bool wants_help, wants_version, wants_ir;
};

/* Moves the words to the front of `arguments`, which does not include the program's name. */
enum exit_status command_line_read(struct command_line *line, spl_context *context,
                                   char **arguments, size_t count);

/* Whether a word in ENTRY's place names an entry, and is not the first ARG. */
bool is_entry_name(const char *word);

/* Sets the job's arguments from words of the forms `name=VALUE` and `VALUE`. */
enum exit_status set_arguments(spl_context *context, spl_job *job, char *const *words,
                               size_t count);

#endif
