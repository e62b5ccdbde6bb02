/* Memory and files that fail on demand. */
#include "injection.h"

#include <errno.h>
#include <stdio.h>

#include "base/arena.h"

struct injection injection;

/* With the sanitizer an arena makes a chunk for each object, which FAIL_ARENA covers. */
#ifdef __SANITIZE_ADDRESS__
enum { SPARES_CHUNKS = true };
#else
enum { SPARES_CHUNKS = false };
#endif

static bool is_in_arena;

bool injection_strikes(enum failure_kind kind, const char *function)
{
    if (kind != injection.kind || ++injection.calls != injection.failing_call)
        return false;
    injection.failed = function;
    return true;
}

static bool heap_fails(const char *function)
{
    if ((SPARES_CHUNKS && is_in_arena) || !injection_strikes(FAIL_HEAP, function))
        return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *made, long *count)
{
    *count += made != NULL;
    return made;
}

WRAPPER(void *, malloc, size_t size)
{
    return heap_fails("malloc") ? NULL : counted(__real_malloc(size), &injection.blocks);
}

WRAPPER(void *, calloc, size_t count, size_t size)
{
    return heap_fails("calloc") ? NULL : counted(__real_calloc(count, size), &injection.blocks);
}

WRAPPER(void *, realloc, void *block, size_t size)
{
    if (heap_fails("realloc"))
        return NULL;
    return block ? __real_realloc(block, size) : counted(__real_malloc(size), &injection.blocks);
}

WRAPPER(void, free, void *block)
{
    injection.blocks -= block != NULL;
    __real_free(block);
}

WRAPPER(FILE *, fopen64, const char *path, const char *mode)
{
    return heap_fails("fopen") ? NULL : counted(__real_fopen64(path, mode), &injection.files);
}

WRAPPER(int, fclose, FILE *file)
{
    injection.files--;
    return __real_fclose(file);
}

WRAPPER(void *, arena_allocate, struct arena *arena, size_t size)
{
    if (injection_strikes(FAIL_ARENA, "arena_allocate"))
        return NULL;
    is_in_arena = true;
    void *memory = __real_arena_allocate(arena, size);
    is_in_arena = false;
    return memory;
}
