#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *extend(struct text *text, size_t length)
{
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * text->length + length + 1;
        char *grown = NEW_ARRAY(text->work, char, text->capacity);
        if (text->length)
            memcpy(grown, text->bytes, text->length);
        text->bytes = grown;
    }
    text->length += length;
    return text->bytes + text->length - length;
}

void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
    memcpy(extend(text, length), bytes, length);
}

static void add_list(struct text *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0)
        work_stop(text->work, SPL_NO_MEMORY);
    vsnprintf(extend(text, (size_t)length), (size_t)length + 1, format, arguments);
}

void text_add(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_list(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

char *text_copy(struct work *work, const char *bytes, size_t length)
{
    return memcpy(NEW_ARRAY(work, char, length + 1), bytes, length);
}

const char *text_format_list(struct work *work, const char *format, va_list arguments)
{
    struct text text = {.work = work};
    add_list(&text, format, arguments);
    return text_string(&text);
}

const char *text_format(struct work *work, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *string = text_format_list(work, format, arguments);
    va_end(arguments);
    return string;
}

const char *text_of_real(struct work *work, double value, int digits)
{
    if (!isfinite(value))
        return isnan(value) ? "NaN" : value > 0 ? "inf" : "-inf";

    char local[48];
    for (int tried = digits < 15 ? digits : 15; tried <= digits; tried++) {
        snprintf(local, sizeof local, "%.*g", tried, value);
        if (strtod(local, NULL) == value)
            break;
    }

    /* Whatever follows the whole part and is no exponent is the locale's decimal mark. */
    int whole = (int)strspn(local, "-0123456789");
    const char *fraction = local + whole + strcspn(local + whole, "0123456789e");
    return text_format(work, "%.*s%s%s", whole, local, fraction > local + whole ? "." : "",
                       fraction);
}

const char *text_of_count(struct work *work, uint64_t count)
{
    if (count < 1000)
        return text_format(work, "%" PRIu64, count);
    return text_format(work, "%s,%03" PRIu64, text_of_count(work, count / 1000), count % 1000);
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}
