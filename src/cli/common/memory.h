/* Lists of strings, without the spaces around each. */
#ifndef SPL_CLI_COMMON_MEMORY_H
#define SPL_CLI_COMMON_MEMORY_H

#include <glib.h>

/* The first `length` bytes as a string, without the spaces around them. */
char *trimmed_copy(const char *text, size_t length);

/* Strings that lie one after another, each with its NUL. Every cell passes through here: with a
 * GString and a GArray, a Black-Scholes book takes 29% more instructions. */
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
