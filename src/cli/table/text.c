#include "text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char encoding_hint[] = "name the file's encoding, as in `--encoding windows-1252`";

bool is_utf8(const char *text)
{
    return g_utf8_validate(text, -1, NULL);
}

struct shown shown(const char *text)
{
    struct shown result = {""};
    size_t size = 0;
    while (*text && size < SHOWN_BYTES) {
        bool is_valid = g_unichar_validate(g_utf8_get_char_validated(text, -1));
        size_t length = is_valid ? (size_t)(g_utf8_next_char(text) - text) : 0;
        if (length)
            memcpy(result.text + size, (unsigned char)*text < ' ' ? " " : text, length);
        else
            snprintf(result.text + size, sizeof "\\xFF", "\\x%02X", (unsigned char)*text);
        size += length ? length : strlen("\\xFF");
        text += length ? length : 1;
    }
    if (*text)
        memcpy(result.text + size, "...", sizeof "...");
    return result;
}

/* A heading that wraps in its cell holds a line break. */
static const char *skip_gaps(const char *text)
{
    static const char no_break_space[] = "\u00a0";
    for (;; text += strlen(no_break_space)) {
        text += strspn(text, " _\t\r\n");
        if (strncmp(text, no_break_space, strlen(no_break_space)) != 0)
            return text;
    }
}

bool is_same_name(const char *a, const char *b)
{
    if (!*skip_gaps(a))
        return false;
    for (;; a++, b++) {
        a = skip_gaps(a);
        b = skip_gaps(b);
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

bool is_same_but_for_case(const char *a, const char *b)
{
    return strcasecmp(a, b) == 0;
}

size_t find_text(const struct strings *texts, const char *text,
                 bool (*is_alike)(const char *, const char *), size_t *index)
{
    size_t count = 0;
    for (int is_loose = 0; is_loose <= 1 && !count; is_loose++) {
        for (size_t i = 0; i < texts->count; i++) {
            const char *each = strings_at(texts, i);
            if ((is_loose ? is_alike(each, text) : strcmp(each, text) == 0) && !count++)
                *index = i;
        }
    }
    return count;
}
