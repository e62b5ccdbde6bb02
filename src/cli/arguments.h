/* The ARGs of a command: `name=VALUE`, or a bare VALUE in parameter order. */
#ifndef SPL_CLI_ARGUMENTS_H
#define SPL_CLI_ARGUMENTS_H

#include "command_line.h"

/* Whether a word in ENTRY's place names an entry, and is not the first ARG. */
bool is_entry_name(const char *word);

/* Whether it is `name=VALUE`. */
bool is_named_argument(const char *word);

/* Refuses the words after FILE or EXPR if the shell has cut one ARG, or the expression, in parts.
 */
enum exit_status check_words_whole(bool is_expression, char *const *words, size_t count);

/* Sets the job's arguments, and `is_given` for each of those parameters. */
enum exit_status set_arguments(spl_context *context, spl_job *job, struct command_line *line,
                               char *const *words, size_t count, bool *is_given);

#endif
