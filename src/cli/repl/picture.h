/* The command :plot. */
#ifndef SPL_CLI_REPL_PICTURE_H
#define SPL_CLI_REPL_PICTURE_H

#include "session.h"

enum exit_status command_plot(struct session *session, const char *argument);

#endif
