#include "lines.h"

#include <string.h>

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

void append_newlines(GString *text, size_t count)
{
    g_string_set_size(text, text->len + count);
    memset(text->str + text->len - count, '\n', count);
}

bool is_name_byte(char byte)
{
    return (unsigned char)byte >= 0x80 || g_ascii_isalnum(byte) || byte == '_' || byte == '\'';
}
