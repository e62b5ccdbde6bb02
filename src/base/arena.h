/* Memory that is released all at once. A zeroed struct is an empty arena. */
#ifndef SPL_BASE_ARENA_H
#define SPL_BASE_ARENA_H

#include <stddef.h>

struct arena {
    struct arena_chunk *chunks;
    struct cleanup *cleanups; /* the newest first; they lie in the arena itself */
};

/* Something that ends with an arena, but is not its memory. */
struct cleanup {
    void (*release)(void *object);
    void *object;
    struct cleanup *next;
};

/* Zeroed and aligned for any type; NULL when memory runs out. */
void *arena_allocate(struct arena *arena, size_t size);

/* Gives `arena` the memory of another, which has no cleanups. */
void arena_join(struct arena *arena, struct arena other);

/* By value, so that an arena may own the object that holds it. */
void arena_free(struct arena arena);

#endif
