/* Standard input, read ahead. What has arrived but not yet been taken tells whether an item goes
 * on, so pasted and piped text need not mark where its items end. */
#ifndef SPL_CLI_REPL_INPUT_H
#define SPL_CLI_REPL_INPUT_H

#include "lines.h"

/* All lines end in \n alone. */
struct input {
    GString *arrived;
    size_t taken;
    bool is_terminal;
    bool has_ended;
    bool has_failed; /* and that was reported */
    bool follows_return;
};

/* What a terminal puts around pasted text. */
#define PASTE_START "\033[200~"
#define PASTE_END "\033[201~"

/* A signal may go to one of the driver's threads, so no wait lasts longer than this. */
enum { INPUT_LONGEST_WAIT_MS = 200 };

/* Waits for more, and returns whether any came. */
bool input_receive(struct input *input, int milliseconds);

const char *input_waiting(const struct input *input);
void input_discard(struct input *input);

/* Takes a line that is not edited. Returns false at the end of the input, and on Ctrl-C. */
bool input_take_line(struct input *input, GString *line);

/* The next line that is neither blank nor a `--` comment, without taking it; NULL if none has
 * arrived. `may_block` waits for one, except on a terminal. */
const char *input_next_code(struct input *input, bool may_block);

#endif
