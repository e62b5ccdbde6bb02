/* The lines typed so far, kept in $XDG_STATE_HOME/splc/history. Where that cannot be written, they
 * last for the session. */
#ifndef SPL_CLI_REPL_HISTORY_H
#define SPL_CLI_REPL_HISTORY_H

#include <histedit.h>

/* NULL if there is no memory. */
History *history_open(void);

void history_remember(History *lines, const char *line);

#endif
