/* Memory that is released all at once. A zeroed struct is an empty arena. */
#ifndef SPL_BASE_ARENA_H
#define SPL_BASE_ARENA_H

#include <stddef.h>

struct arena {
    struct arena_chunk *chunks;
};

/* Zeroed and aligned for any type; NULL when memory runs out. */
void *arena_allocate(struct arena *arena, size_t size);

/* By value, so that an arena may own the object that holds it. */
void arena_free(struct arena arena);

#endif
