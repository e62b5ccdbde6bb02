#include "base/work.h"

#include <stdint.h>
#include <string.h>

void work_stop(struct work *work, spl_status status)
{
    work->status = status;
    longjmp(work->escape, 1);
}

void *work_allocate(struct work *work, size_t count, size_t size)
{
    void *memory = count <= SIZE_MAX / size ? arena_allocate(&work->arena, count * size) : NULL;
    if (!memory)
        work_stop(work, SPL_NO_MEMORY);
    return memory;
}

struct arena work_take_arena(struct work *work)
{
    struct arena taken = work->arena;
    work->arena = (struct arena){0};
    return taken;
}

/* The capacity sits just before the items, which keeps an empty list at two words. */
void *work_grow(struct work *work, void *items, size_t count, size_t size)
{
    const size_t header = sizeof(max_align_t);
    size_t capacity = 0;
    if (items) {
        memcpy(&capacity, (char *)items - header, sizeof capacity);
        if (count < capacity)
            return items;
    }
    capacity = capacity ? 2 * capacity : 2;
    char *grown = work_allocate(work, 1, header + capacity * size);
    memcpy(grown, &capacity, sizeof capacity);
    if (items)
        memcpy(grown + header, items, count * size);
    return grown + header;
}
