/* The command that shows and changes the settings. */
#ifndef SPL_CLI_REPL_SET_H
#define SPL_CLI_REPL_SET_H

#include "session.h"

enum exit_status command_set(struct session *session, const char *argument);

#endif
