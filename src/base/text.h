/* Strings in the arena. Reals go through text_of_real: printf's %g follows the host's locale. */
#ifndef SPL_BASE_TEXT_H
#define SPL_BASE_TEXT_H

#include <stdarg.h>
#include <stdint.h>

#include "base/work.h"

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* A string under construction. Start from {.work = work}. */
struct text {
    struct work *work;
    char *bytes;
    size_t length, capacity;
};

void text_add_bytes(struct text *text, const char *bytes, size_t length);
PRINTF_LIKE(2) void text_add(struct text *text, const char *format, ...);
const char *text_string(const struct text *text);

char *text_copy(struct work *work, const char *bytes, size_t length);
PRINTF_LIKE(2) const char *text_format(struct work *work, const char *format, ...);
const char *text_format_list(struct work *work, const char *format, va_list arguments);

/* With at most `digits` significant digits, and no more than it takes to read back exactly. */
const char *text_of_real(struct work *work, double value, int digits);
enum { DIGITS_BRIEF = 6, DIGITS_EXACT = 17 };

/* With thousands separators: 1,000,000. */
const char *text_of_count(struct work *work, uint64_t count);

/* "s" unless `count` is 1. */
const char *text_plural(size_t count);

#endif
