/* Spaces, line ends and names in typed text. */
#ifndef SPL_CLI_REPL_LINES_H
#define SPL_CLI_REPL_LINES_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

#define SPACES " \t"

const char *skip_spaces(const char *text);
size_t count_newlines(const char *text);
void append_newlines(GString *text, size_t count);
bool is_name_byte(char byte);

#endif
