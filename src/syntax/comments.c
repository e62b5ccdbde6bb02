#include "syntax/comments.h"

#include <string.h>

#include "base/text.h"

#define DASHES "--"
#define HEADING "-- # "

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The start of the line that holds the byte before `offset`. */
static uint32_t line_before(const char *text, uint32_t offset)
{
    for (offset--; offset && text[offset - 1] != '\n';)
        offset--;
    return offset;
}

/* A line that may also open or close a `{- -}` comment cannot be taken out on its own. */
static bool is_plain_comment(const char *line)
{
    if (!starts_with(line, DASHES) || starts_with(line, HEADING))
        return false;
    for (; *line && *line != '\n'; line++)
        if (starts_with(line, "-}") || starts_with(line, "{-"))
            return false;
    return true;
}

struct span comment_above(struct span item)
{
    const char *text = item.source->text;
    uint32_t begin = item.begin;
    while (begin && text[begin - 1] == '\n' && is_plain_comment(text + line_before(text, begin)))
        begin = line_before(text, begin);
    return (struct span){item.source, begin, item.begin};
}

const char *comment_text(struct work *work, struct span comment)
{
    struct text text = {.work = work};
    const char *line = comment.source->text + comment.begin;
    while (line < comment.source->text + comment.end) {
        line += strspn(line, "-");
        line += *line == ' ';
        size_t length = strcspn(line, "\n");
        text_add(&text, "%s%.*s", text.length ? "\n" : "", (int)length, line);
        line += length + 1;
    }
    return text_string(&text);
}

struct heading comment_heading(struct work *work, struct span item, struct heading known)
{
    const char *text = item.source->text;
    if (known.item.source != item.source || known.item.begin > item.begin)
        known = (struct heading){.text = ""};
    for (uint32_t line = item.begin; line > known.item.begin;) {
        line = line_before(text, line);
        if (starts_with(text + line, HEADING)) {
            const char *heading = text + line + strlen(HEADING);
            return (struct heading){item, text_copy(work, heading, strcspn(heading, "\n"))};
        }
    }
    return (struct heading){item, known.text};
}
