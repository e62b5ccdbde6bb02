#include "width.h"

#include <glib.h>
#include <stdbool.h>

int width_of(const char *text)
{
    int width = 0;
    for (; *text >= ' ' && *text <= '~'; text++)
        width++;
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        bool is_valid = g_unichar_validate(character);
        width += !is_valid                          ? 1
                 : g_unichar_iszerowidth(character) ? 0
                                                    : 1 + g_unichar_iswide(character);
        text = is_valid ? g_utf8_next_char(text) : text + 1;
    }
    return width;
}
