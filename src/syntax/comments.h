/* The comments that document a top-level item. */
#ifndef SPL_SYNTAX_COMMENTS_H
#define SPL_SYNTAX_COMMENTS_H

#include "base/source.h"

/* The whole `--` lines just above the item, up to a blank line or a heading. Where there are none,
 * it is the empty span at the item's start. */
struct span comment_above(struct span item);

/* Those lines without their dashes. */
const char *comment_text(struct work *work, struct span comment);

/* What follows `-- # ` in the last such line above the item; "" if there is none. */
const char *heading_above(struct work *work, struct span item);

#endif
