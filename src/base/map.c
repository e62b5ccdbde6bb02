#include "base/map.h"

#include <stdint.h>
#include <string.h>

struct map_entry {
    struct map_entry *next;
    void *value;
    size_t hash, size;
    unsigned char key[];
};

/* FNV-1a, with the high half folded in because buckets are chosen by the low bits. */
static size_t hash_bytes(const unsigned char *bytes, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * 0x100000001b3U;
    return (size_t)(hash ^ hash >> 32);
}

static struct map_entry *find(const struct map *map, const void *key, size_t size, size_t hash)
{
    struct map_entry *entry = map->buckets ? map->buckets[hash & (map->bucket_count - 1)] : NULL;
    while (entry &&
           (entry->hash != hash || entry->size != size || memcmp(entry->key, key, size) != 0))
        entry = entry->next;
    return entry;
}

static void link_entry(struct map *map, struct map_entry *entry)
{
    struct map_entry **bucket = &map->buckets[entry->hash & (map->bucket_count - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(struct work *work, struct map *map)
{
    struct map old = *map;
    map->bucket_count = old.bucket_count ? 4 * old.bucket_count : 8;
    map->buckets = NEW_ARRAY(work, struct map_entry *, map->bucket_count);
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (struct map_entry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(map, entry);
        }
    }
}

void **map_place(struct work *work, struct map *map, const void *key, size_t size)
{
    size_t hash = hash_bytes(key, size);
    struct map_entry *entry = find(map, key, size, hash);
    if (entry)
        return &entry->value;

    if (!map->buckets || map->count == map->bucket_count)
        grow(work, map);
    entry = work_allocate(work, 1, sizeof *entry + size);
    entry->hash = hash;
    entry->size = size;
    memcpy(entry->key, key, size);
    link_entry(map, entry);
    map->count++;
    return &entry->value;
}

void **map_place_of_pair(struct work *work, struct map *map, const void *a, const void *b)
{
    const uintptr_t key[] = {(uintptr_t)a, (uintptr_t)b};
    return map_place(work, map, key, sizeof key);
}

void **map_place_of_name(struct work *work, struct map *map, const char *name)
{
    return map_place(work, map, name, strlen(name));
}

void *map_find_name(const struct map *map, const char *name)
{
    size_t size = strlen(name);
    struct map_entry *entry = find(map, name, size, hash_bytes((const unsigned char *)name, size));
    return entry ? entry->value : NULL;
}
