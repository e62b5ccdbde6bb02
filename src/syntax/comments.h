/* The comments that document a top-level item. */
#ifndef SPL_SYNTAX_COMMENTS_H
#define SPL_SYNTAX_COMMENTS_H

#include "base/source.h"

/* The whole `--` lines just above the item, up to a blank line or a heading. Where there are none,
 * it is the empty span at the item's start. */
struct span comment_above(struct span item);

/* Those lines without their dashes. */
const char *comment_text(struct work *work, struct span comment);

/* The last `-- # Heading` above an item; "" if none. */
struct heading {
    struct span item;
    const char *text;
};

/* The search stops at `known`, if that is of an earlier item. It may be zero. */
struct heading comment_heading(struct work *work, struct span item, struct heading known);

#endif
