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

struct scope {
    struct arena outer_arena;
    struct scope *outer;
};

void work_open_scope(struct work *work)
{
    struct scope *scope = NEW(work, struct scope);
    *scope = (struct scope){work_take_arena(work), work->scope};
    work->scope = scope;
}

struct arena work_keep_scope(struct work *work)
{
    struct arena own = work->arena;
    work->arena = work->scope->outer_arena;
    work->scope = work->scope->outer;
    return own;
}

void work_close_scope(struct work *work)
{
    arena_free(work_keep_scope(work));
}

void work_defer(struct work *work, struct arena *arena, void (*release)(void *), void *object)
{
    struct cleanup *cleanup = arena_allocate(arena, sizeof *cleanup);
    if (!cleanup) {
        release(object);
        work_stop(work, SPL_NO_MEMORY);
    }
    *cleanup = (struct cleanup){release, object, arena->cleanups};
    arena->cleanups = cleanup;
}

spl_status work_try(struct work *work, struct diagnostics *diagnostics, work_step *step, void *data)
{
    const struct work outer = *work;
    work->diagnostics = diagnostics;
    work->status = SPL_OK;
    if (setjmp(work->escape) == 0)
        step(work, data);
    while (work->scope != outer.scope)
        work_close_scope(work);
    spl_status status = work->status;
    memcpy(work->escape, outer.escape, sizeof work->escape);
    work->diagnostics = outer.diagnostics;
    work->status = outer.status;
    return status;
}

void *work_keep(struct work *work, const void *bytes, size_t size)
{
    void *memory = arena_allocate(&work->kept, size);
    if (!memory)
        work_stop(work, SPL_NO_MEMORY);
    return bytes ? memcpy(memory, bytes, size) : memory;
}

const char *work_keep_string(struct work *work, const char *string)
{
    return work_keep(work, string, strlen(string) + 1);
}

struct arena work_take_kept(struct work *work)
{
    struct arena taken = work->kept;
    work->kept = (struct arena){0};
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
