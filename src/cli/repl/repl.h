/* The prompt: `splc repl [FILE]`. */
#ifndef SPL_CLI_REPL_H
#define SPL_CLI_REPL_H

#include "../common/settings.h"
#include "../table/options.h"

/* Reads standard input to its end. `path` may be NULL. Unless the input is a terminal, the status
 * is that of the first failure. */
enum exit_status repl_run(spl_context *context, struct settings *settings,
                          struct table_options *tables, const char *path);

#endif
