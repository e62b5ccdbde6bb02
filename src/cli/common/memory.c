#include "memory.h"

#include <string.h>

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
    if (!*length || ((signed char)*text > ' ' && (signed char)text[*length - 1] > ' '))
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
    return g_strndup(text, length);
}

void strings_add(struct strings *strings, const char *text, size_t length)
{
    text = trim(text, &length);
    if (strings->count == strings->start_capacity) {
        strings->start_capacity = 2 * (strings->count + 1);
        strings->starts = g_renew(size_t, strings->starts, strings->start_capacity);
    }
    if (strings->size + length >= strings->capacity) {
        strings->capacity = 2 * (strings->size + length + 1);
        strings->bytes = g_realloc(strings->bytes, strings->capacity);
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
    g_free(strings->bytes);
    g_free(strings->starts);
    *strings = (struct strings){0};
}
