/* Gathers lines into one item: an expression, a definition, a signature, an import or a comment. */
#ifndef SPL_CLI_REPL_ITEM_H
#define SPL_CLI_REPL_ITEM_H

#include "input.h"
#include "splrt.h"

struct item {
    GString *text; /* whole lines; empty between items */
    size_t line;   /* the first one's number */
    size_t margin; /* the first one's indentation, which is taken off them all */
    spl_text_kind kind;
    spl_status syntax;
};

void item_add_line(struct item *item, spl_context *context, const char *line, size_t number);

/* Whether the line just added is not the item's last. `was_blank` is about that line. */
bool item_goes_on(const struct item *item, struct input *input, bool was_blank);

/* Whether the line starts something else, though the item was to go on. */
bool item_is_cut_off(const struct item *item, spl_context *context, const char *line);

bool item_is_in_comment(const struct item *item);

bool is_command(const char *line);

#endif
