/* The cells of a row, and other lists of strings, without the spaces around each. */
#ifndef SPL_CELLS_RECORD_H
#define SPL_CELLS_RECORD_H

#include <stdbool.h>
#include <stddef.h>

/* Passes the spaces before the first `*length` bytes, and leaves their length without any spaces.
 */
const char *trim(const char *text, size_t *length);

/* Strings that lie one after another, each with its NUL. Every cell passes through here: with a
 * GString and a GArray, a Black-Scholes book takes 29% more instructions. */
struct strings {
    char *bytes;
    size_t size, capacity;
    size_t *starts, count, start_capacity;
};

/* Drops the spaces around the text. It returns false if there is no memory. */
bool strings_try_add(struct strings *strings, const char *text, size_t length);
void strings_clear(struct strings *strings);
void strings_free(struct strings *strings);

/* "" past the end. It lasts until the next change. */
static inline const char *strings_at(const struct strings *strings, size_t index)
{
    return index < strings->count ? strings->bytes + strings->starts[index] : "";
}

enum { NO_SEPARATOR = '\0' };

/* The row in hand. */
struct record {
    struct strings cells;
    size_t width; /* up to its last cell that is not empty */
    size_t line;  /* where it starts, from 1 */
    bool follows_blank;
};

/* Its first cell that is not empty, or "". */
const char *record_first_text(const struct record *row);

static inline const char *record_cell(const struct record *row, size_t index)
{
    return strings_at(&row->cells, index);
}

#endif
