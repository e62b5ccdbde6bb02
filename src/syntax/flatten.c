/* Columns carry meaning, so no edit in here moves a token that stays. */
#include "syntax/flatten.h"

#include <string.h>

#include "base/text.h"
#include "syntax/comments.h"
#include "syntax/files.h"
#include "syntax/token.h"

struct copier {
    struct text *text;
    const struct source *source;
    size_t copied;
};

static void copy_to(struct copier *copier, size_t offset)
{
    /* A comment may hold a zero byte, which would end the text. */
    for (const char *at = copier->source->text + copier->copied; at < copier->source->text + offset;
         at++)
        text_add_bytes(copier->text, *at ? at : " ", 1);
    copier->copied = offset;
}

/* The end of the line at `offset`, if only a comment stands in between; else 0. */
static size_t quiet_line_end(const struct source *source, size_t offset)
{
    offset += strspn(source->text + offset, " \t");
    if (strncmp(source->text + offset, "--", 2) == 0)
        offset += strcspn(source->text + offset, "\n");
    return source->text[offset] == '\n' ? offset + 1 : offset == source->length ? offset : 0;
}

/* Leaves an empty item of the same width, for one that shares a line. */
static void blank_out(struct copier *copier, struct span item)
{
    copy_to(copier, item.begin);
    text_add(copier->text, ";");
    const char *text = copier->source->text;
    for (size_t i = item.begin + 1; i < item.end; i++)
        if (((unsigned char)text[i] & 0xC0) != 0x80)
            text_add_bytes(copier->text, text[i] == '\n' || text[i] == '\t' ? text + i : " ", 1);
    copier->copied = item.end;
}

static void leave_out(struct copier *copier, struct span item)
{
    const char *text = copier->source->text;
    size_t end = quiet_line_end(copier->source, item.end);
    if (!end || (item.begin && text[item.begin - 1] != '\n')) {
        blank_out(copier, item);
        return;
    }
    copy_to(copier, comment_above(item).begin);
    const struct text *kept = copier->text;
    bool follows_gap = kept->length < 2 || kept->bytes[kept->length - 2] == '\n';
    copier->copied = end + (follows_gap && text[end] == '\n');
}

static void move_import(struct copier *copier, const struct ast *item, const char *path)
{
    const char *moved = file_moved_path(copier->text->work, copier->source->name, path, item->name);
    if (moved == item->name)
        return;
    copy_to(copier, item->span.begin);
    text_add(copier->text, "\"%s\"", moved);
    copier->copied = item->span.end;
    if (!quiet_line_end(copier->source, item->span.end))
        text_add(copier->text, "\n%*s",
                 (int)span_position((struct span){copier->source, item->span.end, 0}).column - 1,
                 "");
}

/* It would be read as going on from the piece before it. */
static bool starts_indented(struct work *work, struct piece piece)
{
    return piece.items->children.count &&
           lex(work, span_of_source(piece.source)).items[0].column > 1;
}

static const char *piece_text(struct work *work, const struct module *module, struct piece piece,
                              const char *path)
{
    struct text text = {.work = work};
    struct copier copier = {&text, piece.source, 0};
    for (size_t i = 0; i < piece.items->children.count; i++) {
        const struct ast *item = ast_child(piece.items, i);
        if (!program_keeps(module, item))
            leave_out(&copier, item->span);
        else if (item->kind == AST_IMPORT_FILE)
            move_import(&copier, item, path);
    }
    copy_to(&copier, piece.source->length);
    while (text.length && text.bytes[text.length - 1] == '\n')
        text.bytes[--text.length] = '\0';
    return text_string(&text) + strspn(text_string(&text), "\n");
}

static void add_pieces(struct text *whole, const struct module *module, const char *path)
{
    struct work *work = whole->work;
    if (module->below)
        add_pieces(whole, module->below, path);
    for (size_t i = 0; i < module->pieces.count; i++) {
        struct piece piece = module->pieces.items[i];
        const char *text = piece_text(work, module, piece, path);
        if (*text && whole->length)
            text_add(whole, starts_indented(work, piece) ? "\n;\n" : "\n");
        if (*text)
            text_add(whole, "%s\n", text);
    }
}

const char *flatten_module(struct work *work, const struct module *module, const char *path)
{
    struct text whole = {.work = work};
    add_pieces(&whole, module, path);
    return text_string(&whole);
}
