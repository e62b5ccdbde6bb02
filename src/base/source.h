/* Source text and places in it. A span is a byte range; lines and columns are worked out on demand.
 */
#ifndef SPL_BASE_SOURCE_H
#define SPL_BASE_SOURCE_H

#include <stdint.h>

#include "base/work.h"

struct source {
    const char *name;
    const char *text; /* lines end in \n alone; no byte-order mark or empty lines at the start */
    size_t length;
    bool is_bundled;                   /* messages point at the user's call instead */
    const struct position *milestones; /* of evenly spaced bytes; may be NULL */
};

struct span {
    const struct source *source;
    uint32_t begin, end;
};

#define NO_SPAN ((struct span){0})

/* Both count from 1. Columns count characters, with tab stops of 8. */
struct position {
    unsigned line, column;
};

struct source *source_new(struct work *work, const char *name, const char *bytes, size_t length);

struct source *source_copy(struct work *work, const struct source *source);

struct position source_position_after(struct position position, const char *bytes, size_t length);

struct position span_position(struct span span);
struct span span_of_source(const struct source *source);
struct span span_join(struct span first, struct span last);
const char *span_text(struct work *work, struct span span);

/* The span's first line, and under it a line of carets. */
const char *span_excerpt(struct work *work, struct span span);

#endif
