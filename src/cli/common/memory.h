/* Memory and lists of strings. Where there is no memory, splc says so and exits. */
#ifndef SPL_CLI_COMMON_MEMORY_H
#define SPL_CLI_COMMON_MEMORY_H

#include <stddef.h>

/* Filled with zeros. */
void *allocate(size_t count, size_t size);

/* Returns `items` with room for `count` of them. New room is filled with zeros. */
void *with_room(void *items, size_t *capacity, size_t count, size_t size);

/* The first `length` bytes as a string, without the spaces around them. */
char *trimmed_copy(const char *text, size_t length);

/* Strings that lie one after another, each with its NUL. */
struct strings {
    char *bytes;
    size_t size, capacity;
    size_t *starts, count, start_capacity;
};

/* Drops the spaces around the text. */
void strings_add(struct strings *strings, const char *text, size_t length);
void strings_clear(struct strings *strings);
void strings_free(struct strings *strings);

/* "" past the end. It lasts until the next change. */
static inline const char *strings_at(const struct strings *strings, size_t index)
{
    return index < strings->count ? strings->bytes + strings->starts[index] : "";
}

#endif
