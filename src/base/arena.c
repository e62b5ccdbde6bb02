#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
/* A chunk for each object lets the sanitizer see overruns. */
enum { CHUNK_BYTES = 0 };
#else
enum { CHUNK_BYTES = 32 << 10 };
#endif

struct arena_chunk {
    struct arena_chunk *next;
    size_t used, capacity;
    alignas(max_align_t) unsigned char bytes[];
};

static struct arena_chunk *add_chunk(struct arena *arena, size_t size)
{
    size_t capacity = size > CHUNK_BYTES ? size : CHUNK_BYTES;
    struct arena_chunk *chunk = calloc(1, sizeof *chunk + capacity);
    if (!chunk)
        return NULL;
    chunk->capacity = capacity;

    /* A large object goes second, so that the partly used chunk stays in use. */
    struct arena_chunk **place = &arena->chunks;
    if (*place && size > CHUNK_BYTES)
        place = &(*place)->next;
    chunk->next = *place;
    *place = chunk;
    return chunk;
}

void *arena_allocate(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);

    struct arena_chunk *chunk = arena->chunks;
    if (!chunk || size > chunk->capacity - chunk->used)
        chunk = add_chunk(arena, size);
    if (!chunk)
        return NULL;
    void *memory = chunk->bytes + chunk->used;
    chunk->used += size;
    return memory;
}

void arena_join(struct arena *arena, struct arena other)
{
    struct arena_chunk **end = &other.chunks;
    while (*end)
        end = &(*end)->next;
    *end = arena->chunks;
    arena->chunks = other.chunks;
}

void arena_free(struct arena arena)
{
    for (const struct cleanup *cleanup = arena.cleanups; cleanup; cleanup = cleanup->next)
        cleanup->release(cleanup->object);
    while (arena.chunks) {
        struct arena_chunk *next = arena.chunks->next;
        free(arena.chunks);
        arena.chunks = next;
    }
}
