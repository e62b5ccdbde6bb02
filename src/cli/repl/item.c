/* An item goes on while its syntax is unfinished, and also while the next line, if that has already
 * arrived, would continue it in a file. */
#include "item.h"

#include <string.h>

enum { TAB_STOP = 8 };

static size_t indentation(const char *line)
{
    size_t width = 0;
    for (; *line == ' ' || *line == '\t'; line++)
        width += *line == ' ' ? 1 : TAB_STOP - width % TAB_STOP;
    return width;
}

bool is_command(const char *line)
{
    line = skip_spaces(line);
    return line[0] == ':' && line[1] != ':';
}

bool item_is_in_comment(const struct item *item)
{
    return item->text->len && item->kind == SPL_TEXT_BLANK && item->syntax == SPL_UNFINISHED;
}

static bool continues(const struct item *item, const char *line)
{
    static const char *const keywords[] = {"then", "else", "in"};
    const char *code = skip_spaces(line);
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (g_str_has_prefix(code, keywords[i]) && !is_name_byte(code[strlen(keywords[i])]))
            return true;
    return !is_command(line) && (indentation(line) > item->margin || strspn(code, ")]}"));
}

static void add_without_margin(GString *text, const char *line, size_t margin)
{
    for (size_t column = margin; margin && column < indentation(line); column++)
        g_string_append(text, " ");
    g_string_append(text, margin ? skip_spaces(line) : line);
    g_string_append(text, "\n");
}

void item_add_line(struct item *item, spl_context *context, const char *line, size_t number)
{
    if (!item->text->len) {
        item->line = number;
        item->margin = indentation(line);
    }
    add_without_margin(item->text, line, item->margin);
    item->syntax = spl_classify_text(context, item->text->str, &item->kind);
    /* What cannot even be read is compiled all the same, for the error. */
    if (item->kind == SPL_TEXT_BLANK && item->syntax != SPL_OK && !item_is_in_comment(item))
        item->kind = SPL_TEXT_EXPRESSION;
}

bool item_goes_on(const struct item *item, struct input *input, bool was_blank)
{
    if (item_is_in_comment(item))
        return true;
    if (item->kind == SPL_TEXT_BLANK)
        return false;
    if (item->syntax == SPL_UNFINISHED && !was_blank)
        return true;
    /* Whoever writes an expression to a pipe may be waiting for its result. */
    const char *next = input_next_code(input, item->kind != SPL_TEXT_EXPRESSION);
    return next && continues(item, next);
}

/* Within braces or `let`, `name = value` may be a part of the item. */
static bool starts_definition(const struct item *item, spl_context *context, const char *line)
{
    spl_text_kind kind = SPL_TEXT_BLANK;
    spl_classify_text(context, line, &kind);
    return kind != SPL_TEXT_BLANK && kind != SPL_TEXT_EXPRESSION && !strchr(item->text->str, '{') &&
           !strstr(item->text->str, "let");
}

bool item_is_cut_off(const struct item *item, spl_context *context, const char *line)
{
    if (!item->text->len || item_is_in_comment(item) || continues(item, line))
        return false;
    if (is_command(line))
        return true;
    if (item->syntax != SPL_UNFINISHED)
        return false;
    g_autoptr(GString) joined = g_string_new(item->text->str);
    add_without_margin(joined, line, item->margin);
    spl_text_kind kind;
    spl_status syntax = spl_classify_text(context, joined->str, &kind);
    return syntax == SPL_PROGRAM_ERROR ||
           (syntax == SPL_UNFINISHED && starts_definition(item, context, line));
}
