#include "syntax/ast.h"

#include "base/bounds.h"
#include "base/diagnostic.h"

struct ast *ast_new(struct work *work, enum ast_kind kind, struct span span)
{
    struct ast *ast = NEW(work, struct ast);
    ast->kind = kind;
    ast->span = span;
    return ast;
}

struct ast *ast_named(struct work *work, enum ast_kind kind, struct span span, const char *name)
{
    struct ast *ast = ast_new(work, kind, span);
    ast->name = name;
    return ast;
}

struct ast *ast_number(struct work *work, struct span span, double number)
{
    struct ast *ast = ast_new(work, AST_NUMBER, span);
    ast->number = number;
    return ast;
}

struct ast *ast_builtin(struct work *work, struct span span, enum builtin builtin)
{
    struct ast *ast = ast_named(work, AST_BUILTIN, span, builtin_info(builtin)->spelling);
    ast->builtin = builtin;
    return ast;
}

struct ast *ast_add(struct work *work, struct ast *parent, struct ast *child)
{
    PUSH(work, parent->children, child);
    if (child->span.begin < parent->span.begin)
        parent->span.begin = child->span.begin;
    if (child->span.end > parent->span.end)
        parent->span.end = child->span.end;
    if (child->height >= parent->height)
        parent->height = child->height + 1;
    if (parent->height > LIMIT_NESTING)
        fail_limit(work, child->span, "name some of its parts with `let`",
                   "this expression nests deeper than", LIMIT_NESTING, "levels");
    return parent;
}

struct ast *ast_add_all(struct work *work, struct ast *parent, const struct ast *list)
{
    for (size_t i = 0; i < list->children.count; i++)
        ast_add(work, parent, ast_child(list, i));
    return parent;
}

struct ast *ast_pair(struct work *work, enum ast_kind kind, struct ast *first, struct ast *second)
{
    return ast_add(work, ast_add(work, ast_new(work, kind, first->span), first), second);
}

struct ast *ast_recast(struct ast *list, enum ast_kind kind, struct span span)
{
    list->kind = kind;
    list->span = span;
    return list;
}

struct ast *ast_parenthesise(struct ast *list, struct span span)
{
    if (list->children.count > 1)
        return ast_recast(list, AST_TUPLE, span);
    struct ast *inner = ast_child(list, 0);
    inner->is_parenthesised = true;
    inner->span = span;
    return inner;
}

struct ast *ast_apply(struct work *work, struct ast *function, struct ast *argument)
{
    if (function->kind == AST_APPLY && !function->is_parenthesised && !function->is_infix)
        return ast_add(work, function, argument);
    return ast_pair(work, AST_APPLY, function, argument);
}

struct ast *ast_operate(struct work *work, struct ast *left, struct ast *operation,
                        struct ast *right)
{
    struct ast *ast = ast_add(work, ast_new(work, AST_APPLY, operation->span), operation);
    ast->is_infix = true;
    return ast_add(work, left ? ast_add(work, ast, left) : ast, right);
}

struct ast *ast_lambda(struct work *work, struct ast *patterns, struct ast *body)
{
    return ast_add(work, ast_recast(patterns, AST_LAMBDA, patterns->span), body);
}

struct ast *ast_define(struct work *work, struct ast *name, struct ast *patterns, struct ast *body)
{
    struct ast *binding = ast_pair(work, AST_BINDING, name, ast_lambda(work, patterns, body));
    binding->has_parameters = true;
    return binding;
}

struct ast *ast_identity(struct work *work, struct span span)
{
    return ast_pair(work, AST_LAMBDA, ast_named(work, AST_NAME, span, "f"),
                    ast_named(work, AST_NAME, span, "f"));
}

bool ast_is_builtin(const struct ast *ast, enum builtin builtin)
{
    return ast->kind == AST_BUILTIN && ast->builtin == builtin;
}
