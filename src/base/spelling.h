/* Finds the name that a misspelt one most likely means. */
#ifndef SPL_BASE_SPELLING_H
#define SPL_BASE_SPELLING_H

#include "base/work.h"

/* Start from {.written = name}. */
struct spelling {
    const char *written;
    const char *closest;
    size_t distance;
};

void spelling_consider(struct spelling *spelling, const char *candidate);

/* "did you mean ...?", or `otherwise` when no candidate came close. */
const char *spelling_hint(struct work *work, const struct spelling *spelling,
                          const char *otherwise);

#endif
