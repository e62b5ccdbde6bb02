/* Definitions that arrive together. They are added as one text, so they may stand in any order. */
#ifndef SPL_CLI_REPL_BATCH_H
#define SPL_CLI_REPL_BATCH_H

#include "session.h"

struct batch_item {
    spl_text_kind kind;
    char *name; /* empty for an import */
    char *text; /* whole lines, from the comments above it on */
    size_t line;
    bool is_done;
    struct batch_item *first, *next; /* of those with its name; an import stands alone */
};

struct batch {
    GPtrArray *items;
    GHashTable *by_name; /* the first item with each */
    GString *comments;   /* for the next item */
};

struct batch batch_new(void);
void batch_free(struct batch *batch);

/* `text` is whole lines, from `line` on. A name's second definition first settles the items before
 * it, and the status is theirs. */
enum exit_status batch_add(struct batch *batch, struct session *session, spl_text_kind kind,
                           const char *text, size_t line);

/* Whether the last item is a signature whose definition has not come. */
bool batch_awaits_definition(const struct batch *batch);

/* Adds all the definitions that can be added, reports the others, and empties the batch. */
enum exit_status batch_settle(struct batch *batch, struct session *session);

void batch_discard(struct batch *batch);

#endif
