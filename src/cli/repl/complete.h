/* What Tab offers: commands, settings, file names and the names in scope. */
#ifndef SPL_CLI_REPL_COMPLETE_H
#define SPL_CLI_REPL_COMPLETE_H

#include "session.h"

struct completions {
    const char *word; /* what was typed of them; it points into the line */
    GPtrArray *matches;
    char *addition; /* what all the matches go on with, or NULL */
};

/* `typed` is the line up to the cursor. */
struct completions complete(struct session *session, const char *typed);

void completions_print(const struct completions *completions, FILE *screen, size_t width);
void completions_free(struct completions *completions);

#endif
