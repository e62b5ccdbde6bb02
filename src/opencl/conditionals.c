#include "opencl/conditionals.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/text.h"

/* In this order, `and` takes the lesser and `or` the greater. */
enum truth { NEVER, MAYBE, ALWAYS };

struct resolver {
    struct work *work;
    const char *at;
    struct text text;
    struct map numbers; /* by a macro's name, the text of its value */
};

static bool accept(const char **at, const char *token)
{
    *at += strspn(*at, " ");
    bool is_there = starts_with(*at, token);
    *at += is_there ? strlen(token) : 0;
    return is_there;
}

static bool read_number(struct resolver *resolver, const char **at, long *number)
{
    accept(at, "");
    size_t length = strspn(*at, NAME_BYTES);
    const char *value = *map_place(resolver->work, &resolver->numbers, *at, length);
    value = value ? value : *at;
    *at += length;
    char *end = NULL;
    *number = strtol(value, &end, 10);
    return end > value && (end == *at || *end == '\n');
}

static enum truth read_test(struct resolver *resolver, const char **at)
{
    long left = 0, right = 0;
    bool is_known = read_number(resolver, at, &left), holds = left;
    if (accept(at, "==")) {
        is_known &= read_number(resolver, at, &right);
        holds = left == right;
    } else if (accept(at, ">")) {
        is_known &= read_number(resolver, at, &right);
        holds = left > right;
    }
    size_t unread = strcspn(*at, "&|\n");
    is_known &= strspn(*at, " ") == unread;
    *at += unread;
    return !is_known ? MAYBE : holds ? ALWAYS : NEVER;
}

/* Of the condition on that line. One with brackets is not looked into. */
static enum truth truth_of(struct resolver *resolver, const char *line)
{
    const char *at = line;
    if (accept(&at, "#else"))
        return ALWAYS;
    if (!(accept(&at, "#if ") || accept(&at, "#elif ")) || at[strcspn(at, "(?\\\n")] != '\n')
        return MAYBE;
    enum truth any = NEVER;
    do {
        enum truth all = ALWAYS;
        do {
            enum truth one = read_test(resolver, &at);
            all = one < all ? one : all;
        } while (accept(&at, "&&"));
        any = all > any ? all : any;
    } while (accept(&at, "||"));
    return *at == '\n' ? any : MAYBE;
}

static void add_line(struct resolver *resolver, const char *line)
{
    text_add_bytes(&resolver->text, line, (size_t)(next_line(line) - line));
}

static void note_definition(struct resolver *resolver, const char *at)
{
    if (!accept(&at, "#define "))
        return;
    size_t length = strspn(at, NAME_BYTES);
    *map_place(resolver->work, &resolver->numbers, at, length) = (void *)(at + length);
}

static void resolve_lines(struct resolver *resolver, enum truth is_reached);

static void resolve_conditional(struct resolver *resolver, enum truth is_reached)
{
    bool is_left = false, is_settled = is_reached == NEVER;
    while (*resolver->at && !starts_with(resolver->at, "#endif")) {
        const char *line = resolver->at;
        enum truth truth = is_settled ? NEVER : truth_of(resolver, line);
        if (truth == MAYBE && !is_left && starts_with(line, "#elif")) {
            text_add(&resolver->text, "#");
            add_line(resolver, line + strlen("#el"));
        } else if (truth == MAYBE) {
            add_line(resolver, line);
        } else if (truth == ALWAYS && is_left) {
            add_line(resolver, "#else\n");
        }
        is_left |= truth == MAYBE;
        is_settled |= truth == ALWAYS;
        resolver->at = next_line(line);
        resolve_lines(resolver, truth == NEVER ? NEVER : is_left ? MAYBE : is_reached);
    }
    if (is_left)
        add_line(resolver, resolver->at);
    resolver->at = next_line(resolver->at);
}

/* Up to the end of the side that they are on. */
static void resolve_lines(struct resolver *resolver, enum truth is_reached)
{
    for (const char *line; *(line = resolver->at);) {
        if (starts_with(line, "#el") || starts_with(line, "#endif"))
            return;
        if (starts_with(line, "#if")) {
            resolve_conditional(resolver, is_reached);
            continue;
        }
        if (is_reached == ALWAYS)
            note_definition(resolver, line);
        if (is_reached != NEVER)
            add_line(resolver, line);
        resolver->at = next_line(line);
    }
}

const char *conditionals_resolve(struct work *work, const char *text)
{
    struct resolver resolver = {work, text, .text = {.work = work}};
    resolve_lines(&resolver, ALWAYS);
    return text_string(&resolver.text);
}
