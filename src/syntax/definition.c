#include "base/text.h"
#include "syntax/comments.h"
#include "syntax/program.h"

void definition_take(struct definition *definition, const struct ast *item)
{
    if (item->kind != AST_SIGNATURE || !definition->body)
        definition->span = ast_child(item, 0)->span;
    if (item->kind == AST_SIGNATURE) {
        definition->signature_item = item;
        definition->signature = ast_child(item, 1);
        return;
    }
    definition->body_item = item;
    definition->body = ast_child(item, 1);
    /* A signature from an earlier piece goes with the body that it was written for. */
    if (definition->signature && definition->signature->span.source != item->span.source)
        definition->signature_item = definition->signature = NULL;
}

const char *definition_usage(struct work *work, const struct definition *definition)
{
    struct text usage = {.work = work};
    text_add(&usage, "%s", definition->name);
    if (definition->body_item && definition->body_item->has_parameters)
        for (size_t i = 0; i + 1 < definition->body->children.count; i++)
            text_add(&usage, " %s", span_text(work, ast_child(definition->body, i)->span));
    return text_string(&usage);
}

const char *definition_comment(struct work *work, const struct definition *definition)
{
    const struct ast *items[] = {definition->signature_item, definition->body_item};
    const char *comment = "";
    for (size_t i = 0; i < COUNT_OF(items) && !*comment; i++)
        if (items[i])
            comment = comment_text(work, comment_above(items[i]->span));
    return comment;
}

static const struct ast *expression_at(const struct ast *ast, const struct span *site)
{
    if (&ast->span == site)
        return ast;
    const struct ast *found = NULL;
    for (size_t i = 0; !found && i < ast->children.count; i++)
        found = expression_at(ast_child(ast, i), site);
    return found;
}

const struct definition *definition_called_at(const struct program *program,
                                              const struct span *site)
{
    const struct ast *call = NULL;
    for (; program; program = program->below)
        for (size_t i = 0; !call && i < program->ordered.count; i++)
            if (program->ordered.items[i]->body)
                call = expression_at(program->ordered.items[i]->body, site);
    while (call && call->kind == AST_APPLY)
        call = ast_child(call, 0);
    return call ? call->definition : NULL;
}

const char *definition_manual(struct work *work, const struct definition *definition)
{
    struct text manual = {.work = work};
    text_add(&manual, "`%s`: ", definition_usage(work, definition));
    for (const char *at = definition_comment(work, definition); *at; at++)
        text_add_bytes(&manual, *at == '\n' ? " " : at, 1);
    return text_string(&manual);
}
