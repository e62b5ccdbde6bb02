/* A hash table from byte strings to pointers. A zeroed struct is an empty map. */
#ifndef SPL_BASE_MAP_H
#define SPL_BASE_MAP_H

#include "base/work.h"

struct map {
    struct map_entry **buckets;
    size_t bucket_count, count;
};

/* The place of the key's value, which starts as NULL. The place never moves. Keys are copied. */
void **map_place(struct work *work, struct map *map, const void *key, size_t size);
void **map_place_of_pair(struct work *work, struct map *map, const void *a, const void *b);
void **map_place_of_name(struct work *work, struct map *map, const char *name);

void *map_find_name(const struct map *map, const char *name);

#endif
