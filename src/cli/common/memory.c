#include "memory.h"

#include <stdlib.h>
#include <string.h>

#include "ending.h"

void *allocate(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size);
    if (!items)
        exit(ending_announce(relay(NULL, SPL_NO_MEMORY)));
    return items;
}

void *with_room(void *items, size_t *capacity, size_t count, size_t size)
{
    if (items && count <= *capacity)
        return items;
    void *larger = allocate(2 * count, size);
    if (items)
        memcpy(larger, items, *capacity * size);
    free(items);
    *capacity = 2 * count;
    return larger;
}

/* Ctrl-Z, with which `copy` and some old exports end a file. */
enum { END_OF_FILE_MARK = 0x1A };

/* The bytes of the space that `text` starts with, which may be a no-break or a thin one; or 0. */
static size_t space_length(const char *text, size_t length)
{
    static const char *const wide[] = {"\u00a0", "\u2009", "\u202f", "\u200b", "\ufeff"};
    if (length && (unsigned char)*text < 0x80)
        return *text == ' ' || *text == '\t' || *text == END_OF_FILE_MARK;
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++)
        if (strlen(wide[i]) <= length && memcmp(text, wide[i], strlen(wide[i])) == 0)
            return strlen(wide[i]);
    return 0;
}

static size_t last_space_length(const char *text, size_t length)
{
    size_t size = 1;
    while (size < length && ((unsigned char)text[length - size] & 0xC0) == 0x80)
        size++;
    return length && space_length(text + length - size, size) == size ? size : 0;
}

static const char *trim(const char *text, size_t *length)
{
    if (*length && (signed char)*text > ' ' && (signed char)text[*length - 1] > ' ')
        return text;
    for (size_t size; (size = space_length(text, *length)); *length -= size)
        text += size;
    for (size_t size; (size = last_space_length(text, *length));)
        *length -= size;
    return text;
}

char *trimmed_copy(const char *text, size_t length)
{
    text = trim(text, &length);
    return memcpy(allocate(length + 1, 1), text, length);
}

void strings_add(struct strings *strings, const char *text, size_t length)
{
    text = trim(text, &length);
    if (strings->count == strings->start_capacity || strings->size + length >= strings->capacity) {
        strings->starts = with_room(strings->starts, &strings->start_capacity, strings->count + 1,
                                    sizeof *strings->starts);
        strings->bytes =
            with_room(strings->bytes, &strings->capacity, strings->size + length + 1, 1);
    }
    strings->starts[strings->count++] = strings->size;
    memcpy(strings->bytes + strings->size, text, length);
    strings->size += length;
    strings->bytes[strings->size++] = '\0';
}

void strings_clear(struct strings *strings)
{
    strings->size = strings->count = 0;
}

void strings_free(struct strings *strings)
{
    free(strings->bytes);
    free(strings->starts);
    *strings = (struct strings){0};
}
