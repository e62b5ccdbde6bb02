/* Values that the prompt writes into typed text: the last result for `it`, and tables for @FILE.
 * A definition so keeps the numbers that it was given, and saves as plain SPL. */
#ifndef SPL_CLI_REPL_LITERALS_H
#define SPL_CLI_REPL_LITERALS_H

#include "../table/options.h"

/* The result's means, in the shape of the expression's type. The caller frees it. */
char *literal_of_result(const spl_result *result, const char *type);

/* Whether the name stands in the text, other than as a field or in a comment. */
bool mentions_name(const char *text, const char *name);
/* The text with `literal` in those places. The caller frees it. */
char *replace_name(const char *text, const char *name, const char *literal);

/* Appends the line to `expanded`, with each @FILE replaced by its numbers. A table that cannot be
 * read is left empty, and so is each if `options` is NULL. */
enum exit_status expand_tables(const char *line, struct table_options *options, GString *expanded);

#endif
