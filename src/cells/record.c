#include "record.h"

#include <stdlib.h>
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

const char *trim(const char *text, size_t *length)
{
    if (!*length || ((signed char)*text > ' ' && (signed char)text[*length - 1] > ' '))
        return text;
    for (size_t size; (size = space_length(text, *length)); *length -= size)
        text += size;
    for (size_t size; (size = last_space_length(text, *length));)
        *length -= size;
    return text;
}

bool strings_try_add(struct strings *strings, const char *text, size_t length)
{
    text = trim(text, &length);
    if (strings->count == strings->start_capacity) {
        size_t *starts = realloc(strings->starts, 2 * (strings->count + 1) * sizeof *starts);
        if (!starts)
            return false;
        strings->starts = starts;
        strings->start_capacity = 2 * (strings->count + 1);
    }
    if (strings->size + length >= strings->capacity) {
        char *bytes = realloc(strings->bytes, 2 * (strings->size + length + 1));
        if (!bytes)
            return false;
        strings->bytes = bytes;
        strings->capacity = 2 * (strings->size + length + 1);
    }
    strings->starts[strings->count++] = strings->size;
    memcpy(strings->bytes + strings->size, text, length);
    strings->size += length;
    strings->bytes[strings->size++] = '\0';
    return true;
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

const char *record_first_text(const struct record *row)
{
    size_t first = 0;
    while (first < row->width && !*record_cell(row, first))
        first++;
    return record_cell(row, first);
}
