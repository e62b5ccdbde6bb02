/* The text is cut into definitions, each with the comment above it. Whatever defines no name that
 * can be made out is kept. A directive has to start its line. */
#include "opencl/trim.h"

#include "base/map.h"
#include "base/text.h"
#include "opencl/conditionals.h"

struct slice {
    const char *start, *end;
};

struct definition {
    const char *comment, *start, *end;
    struct slice name; /* empty if it has none */
    bool is_expansion; /* of a macro */
    bool starts_paragraph, is_kept;
};

struct trimmer {
    struct work *work;
    LIST(struct definition) definitions;
    struct map names;  /* that the kept definitions use */
    struct map pieces; /* those names, and what lies before and after each of their underscores */
};

static const char *skip_comment(const char *at)
{
    const char *end = starts_with(at, "/*") ? strstr(at, "*/") : NULL;
    return end ? end + strlen("*/") : at;
}

/* A name, a number or any one other character. It is empty at the end of the text. */
static struct slice token_at(const char *at)
{
    for (const char *before = NULL; at != before;) {
        before = at;
        at = skip_comment(at + strspn(at, " \n"));
    }
    size_t length = strspn(at, NAME_BYTES);
    return (struct slice){at, at + (length || !*at ? length : 1)};
}

/* It stops at the end of a line on which a semicolon or a bracket closes it. */
static const char *end_of_code(const char *at)
{
    int depth = 0;
    for (struct slice token = token_at(at), next; *token.start; token = next) {
        next = token_at(token.end);
        depth += (strchr("({", *token.start) != NULL) - (strchr(")}", *token.start) != NULL);
        if (!depth && strchr(";})", *token.start) && *next.start != '{' &&
            (!*next.start || next.start[-1] == '\n'))
            return next_line(token.end);
    }
    return at + strlen(at);
}

static struct slice name_before(const char *at, const char *marks)
{
    struct slice name = {0};
    for (struct slice token = token_at(at); !strchr(marks, *token.start);
         token = token_at(token.end)) {
        if (starts_with(token.start, "__attribute__"))
            token.end = token.start + strcspn(token.start, " \n");
        else
            name = token;
    }
    return name;
}

/* A macro whose first parameter is called `name` defines that name, and names that contain it. */
static bool takes_a_name(struct work *work, const char *text, struct slice macro)
{
    return strstr(
        text, text_format(work, "#define %.*s(name", (int)(macro.end - macro.start), macro.start));
}

static void find_name(struct work *work, const char *text, struct definition *definition)
{
    const char *at = definition->start;
    struct slice first = token_at(at);
    if (starts_with(at, "#define ")) {
        definition->name = token_at(at + strlen("#define "));
    } else if (starts_with(at, "typedef ")) {
        definition->name = at[strcspn(at, "[{;")] == ';' ? name_before(at, ";") : (struct slice){0};
    } else if (*first.end == '(') {
        definition->is_expansion = true;
        if (takes_a_name(work, text, first))
            definition->name = token_at(first.end + 1);
    } else if (*at != '#' && !starts_with(at, "enum ") && !starts_with(at, "__kernel ")) {
        definition->name = name_before(at, "([{=;");
    }
}

/* A comment with a blank line after it heads a file, and is dropped. */
static void cut(struct trimmer *trimmer, const char *text)
{
    struct definition next = {.comment = text};
    for (const char *at = text; *at;) {
        if (*at == '\n') {
            next = (struct definition){++at, .starts_paragraph = true};
        } else if (skip_comment(at) != at) {
            at = next_line(skip_comment(at));
        } else {
            next.start = at;
            next.end = at = *at == '#' ? next_line(at) : end_of_code(at);
            find_name(trimmer->work, text, &next);
            PUSH(trimmer->work, trimmer->definitions, next);
            next = (struct definition){.comment = at};
        }
    }
}

static void **place_of(struct trimmer *trimmer, struct map *map, const char *start, const char *end)
{
    return map_place(trimmer->work, map, start, (size_t)(end - start));
}

static void keep(struct trimmer *trimmer, struct definition *definition)
{
    definition->is_kept = true;
    for (struct slice token = token_at(definition->start); token.start < definition->end;
         token = token_at(token.end)) {
        *place_of(trimmer, &trimmer->names, token.start, token.end) = definition;
        *place_of(trimmer, &trimmer->pieces, token.start, token.end) = definition;
        for (const char *at = token.start; at < token.end; at++)
            if (*at == '_')
                *place_of(trimmer, &trimmer->pieces, token.start, at) =
                    *place_of(trimmer, &trimmer->pieces, at + 1, token.end) = definition;
    }
}

static bool is_used(struct trimmer *trimmer, const struct definition *definition)
{
    struct slice name = definition->name;
    struct map *names = definition->is_expansion ? &trimmer->pieces : &trimmer->names;
    bool is_found = !name.start || *place_of(trimmer, names, name.start, name.end);
    /* A macro may paste it together, as in flaw_of_##type. */
    for (const char *at = name.start; !is_found && at < name.end; at++)
        is_found = *at == '_' && *place_of(trimmer, names, name.start, at + 1) &&
                   *place_of(trimmer, names, at + 1, name.end);
    return is_found;
}

/* Of the conditional that opens there. */
static void drop_if_empty(struct definition *opening, const struct definition *end)
{
    struct definition *at = opening + 1;
    while (at < end && (!at->is_kept || starts_with(at->start, "#el")))
        at++;
    for (bool is_empty = at < end && starts_with(at->start, "#endif"); is_empty && opening <= at;)
        opening++->is_kept = false;
}

const char *trim_kernel(struct work *work, const char *text)
{
    struct trimmer trimmer = {.work = work};
    cut(&trimmer, conditionals_resolve(work, text));
    struct definition *all = trimmer.definitions.items;
    size_t count = trimmer.definitions.count;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = count; i-- > 0;) {
            if (!all[i].is_kept && is_used(&trimmer, &all[i])) {
                keep(&trimmer, &all[i]);
                has_grown = true;
            }
        }
    }
    for (size_t i = count; i-- > 0;)
        if (starts_with(all[i].start, "#if"))
            drop_if_empty(&all[i], all + count);

    struct text trimmed = {.work = work};
    bool needs_gap = false;
    for (size_t i = 0; i < count; i++) {
        needs_gap |= all[i].starts_paragraph && trimmed.length;
        if (!all[i].is_kept)
            continue;
        text_add_bytes(&trimmed, "\n", needs_gap);
        text_add_bytes(&trimmed, all[i].comment, (size_t)(all[i].end - all[i].comment));
        needs_gap = false;
    }
    return text_string(&trimmed);
}
