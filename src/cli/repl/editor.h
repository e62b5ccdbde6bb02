/* Line editing on a terminal, by libedit. */
#ifndef SPL_CLI_REPL_EDITOR_H
#define SPL_CLI_REPL_EDITOR_H

#include "input.h"
#include "session.h"

struct editor;

/* NULL if libedit cannot start. */
struct editor *editor_new(struct input *input, struct session *session);
void editor_free(struct editor *editor);

/* Returns false at the end of the input, and on Ctrl-C. */
bool editor_take_line(struct editor *editor, const char *prompt, GString *line);

#endif
