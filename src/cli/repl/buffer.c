#include "buffer.h"

#include <stdlib.h>
#include <string.h>

#include "../common/ending.h"

void *resize(void *memory, size_t size)
{
    void *resized = realloc(memory, size);
    if (!resized)
        exit(ending_announce(relay(NULL, SPL_NO_MEMORY)));
    return resized;
}

void buffer_add_bytes(struct buffer *buffer, const char *bytes, size_t length)
{
    if (!buffer->bytes || buffer->length + length >= buffer->capacity) {
        buffer->capacity = 2 * buffer->length + length + 1;
        buffer->bytes = resize(buffer->bytes, buffer->capacity);
    }
    memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer_shorten(buffer, buffer->length + length);
}

void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_add_newlines(struct buffer *buffer, size_t count)
{
    while (count--)
        buffer_add(buffer, "\n");
}

void buffer_shorten(struct buffer *buffer, size_t length)
{
    buffer->length = length;
    if (buffer->bytes)
        buffer->bytes[length] = '\0';
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *skip_spaces(const char *text)
{
    return text + strspn(text, SPACES);
}

size_t count_newlines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

bool is_name_byte(char byte)
{
    return (unsigned char)byte >= 0x80 || (byte >= 'a' && byte <= 'z') ||
           (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') || byte == '_' ||
           byte == '\'';
}
