/* Strings that grow. A zeroed buffer is empty. */
#ifndef SPL_CLI_REPL_BUFFER_H
#define SPL_CLI_REPL_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

#define SPACES " \t"

struct buffer {
    char *bytes;
    size_t length, capacity;
};

/* Like realloc, but it ends splc if there is no memory even for a line of input. */
__attribute__((returns_nonnull)) void *resize(void *memory, size_t size);

void buffer_add_bytes(struct buffer *buffer, const char *bytes, size_t length);
void buffer_add(struct buffer *buffer, const char *text);
void buffer_add_newlines(struct buffer *buffer, size_t count);
void buffer_shorten(struct buffer *buffer, size_t length);
const char *buffer_text(const struct buffer *buffer);
/* Leaves it empty. */
void buffer_free(struct buffer *buffer);

bool starts_with(const char *text, const char *prefix);
const char *skip_spaces(const char *text);
size_t count_newlines(const char *text);
bool is_name_byte(char byte);

#endif
