/* The commands that start with a colon. One table runs them, completes them and explains them. */
#ifndef SPL_CLI_REPL_COMMANDS_H
#define SPL_CLI_REPL_COMMANDS_H

#include "session.h"

/* What Tab completes after the command. */
enum takes { TAKES_NOTHING, TAKES_NAMES, TAKES_FILE, TAKES_SETTING };

struct repl_command {
    const char *name;
    const char *usage; /* of the argument, which is optional if this ends in `]` */
    enum takes takes;
    /* The argument has no spaces around it. */
    enum exit_status (*run)(struct session *session, const char *argument);
    const char *summary;
};

/* The last has no name. */
extern const struct repl_command repl_commands[];

/* The first whose name starts with the word, or NULL. */
const struct repl_command *command_named(const char *word, size_t length);

/* `line` starts with the colon. */
enum exit_status command_run(struct session *session, const char *line);

#endif
