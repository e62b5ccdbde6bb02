#include "text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char encoding_hint[] = "name the file's encoding, as in `--encoding windows-1252`";

/* The bytes of the character that the text starts with, or 0 if it is not UTF-8 (RFC 3629). */
static size_t character_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text, first = *bytes;
    if (first < 0x80)
        return 1;
    unsigned char least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    unsigned char most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    if (first < 0xC2 || first > 0xF4 || bytes[1] < least || bytes[1] > most)
        return 0;
    size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

bool is_utf8(const char *text)
{
    for (size_t length; *text; text += length)
        if (!(length = character_length(text)))
            return false;
    return true;
}

bool ends_with(const char *text, char last)
{
    return *text && text[strlen(text) - 1] == last;
}

struct shown shown(const char *text)
{
    struct shown result = {""};
    size_t size = 0;
    while (*text && size < SHOWN_BYTES) {
        size_t length = character_length(text);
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
