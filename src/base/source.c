#include "base/source.h"

#include <string.h>

#include "base/text.h"

enum { TAB_STOP = 8, EXCERPT_MARGIN = 100, MILESTONE_BYTES = 512 };

static struct source *source_from_line(struct work *work, const char *name, const char *bytes,
                                       size_t length, unsigned line)
{
    char *text = NEW_ARRAY(work, char, length + 1);
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] != '\r')
            text[kept++] = bytes[i];
        else if (i + 1 == length || bytes[i + 1] != '\n')
            text[kept++] = '\n';
    }
    struct position *milestones = NEW_ARRAY(work, struct position, kept / MILESTONE_BYTES + 1);
    milestones[0] = (struct position){line, 1};
    for (size_t i = 0; i < kept / MILESTONE_BYTES; i++)
        milestones[i + 1] =
            source_position_after(milestones[i], text + i * MILESTONE_BYTES, MILESTONE_BYTES);
    struct source *source = NEW(work, struct source);
    *source = (struct source){text_format(work, "%s", name), text, kept, .milestones = milestones};
    return source;
}

struct source *source_new(struct work *work, const char *name, const char *bytes, size_t length)
{
    size_t mark = length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0, first = mark;
    /* A prompt puts empty lines before each text, to give it its place in the input. */
    while (first < length && bytes[first] == '\n')
        first++;
    return source_from_line(work, name, bytes + first, length - first,
                            (unsigned)(first - mark) + 1);
}

struct source *source_copy(struct work *work, const struct source *source)
{
    return source_from_line(work, source->name, source->text, source->length,
                            span_position(span_of_source(source)).line);
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

struct position source_position_after(struct position position, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '\n')
            position = (struct position){position.line + 1, 1};
        else if (bytes[i] == '\t')
            position.column += TAB_STOP - (position.column - 1) % TAB_STOP;
        else if (!continues_character(bytes[i]))
            position.column++;
    }
    return position;
}

struct position span_position(struct span span)
{
    const struct source *source = span.source;
    if (!source->milestones)
        return source_position_after((struct position){1, 1}, source->text, span.begin);
    size_t rest = span.begin % MILESTONE_BYTES;
    return source_position_after(source->milestones[span.begin / MILESTONE_BYTES],
                                 source->text + span.begin - rest, rest);
}

struct span span_of_source(const struct source *source)
{
    return (struct span){source, 0, (uint32_t)source->length};
}

struct span span_join(struct span first, struct span last)
{
    return (struct span){first.source, first.begin, last.end};
}

const char *span_text(struct work *work, struct span span)
{
    return text_copy(work, span.source->text + span.begin, span.end - span.begin);
}

const char *span_excerpt(struct work *work, struct span span)
{
    const char *text = span.source->text;
    size_t first = span.begin, last = span.begin;
    while (first > 0 && text[first - 1] != '\n' && span.begin - first < EXCERPT_MARGIN)
        first--;
    while (first < span.begin && continues_character(text[first]))
        first++;
    while (last < span.source->length && text[last] != '\n' &&
           (last - span.begin < EXCERPT_MARGIN || continues_character(text[last])))
        last++;

    struct text line = {.work = work}, carets = {.work = work};
    struct position at = {1, 1};
    for (size_t i = first; i < last; i++) {
        struct position next = source_position_after(at, text + i, 1);
        int width = (int)(next.column - at.column);
        if ((unsigned char)text[i] < ' ')
            text_add(&line, "%*s", width, "");
        else
            text_add_bytes(&line, text + i, 1);
        if (i < span.end)
            text_add(&carets, "%.*s", width, i < span.begin ? "        " : "^^^^^^^^");
        at = next;
    }
    const char *marks = text_string(&carets);
    return text_format(work, "  %s\n  %s%s\n", text_string(&line), marks,
                       strchr(marks, '^') ? "" : "^");
}
