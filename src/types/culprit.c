/* Finds the expression that leaves a trace, a function or a distribution in an entry's result. */
#include <string.h>

#include "base/diagnostic.h"
#include "types/checker.h"

enum { LONGEST_QUOTATION = 40 };

/* An expression that has this type, once it is given that many arguments. */
struct suspect {
    const struct ast *ast;
    size_t arguments;
    struct type *type;
};

/* The first function or distribution in the type, or NULL. */
static struct type *offender_in(struct checker *checker, struct type *type, unsigned depth)
{
    type_count_step(checker, depth);
    type = type_resolve(type);
    if (type->kind == TYPE_FUNCTION || type->kind == TYPE_DIST)
        return type;
    struct type *offender = NULL;
    for (size_t i = 0; i < type->count && !offender; i++)
        offender = offender_in(checker, type->parts[i], depth + 1);
    return offender;
}

static struct suspect offending_part(struct checker *checker, const struct ast *ast,
                                     struct type *type)
{
    for (size_t i = 0; i < type->count; i++) {
        if (!offender_in(checker, type->parts[i], 0))
            continue;
        for (size_t j = 0; j < ast->children.count; j++) {
            const struct ast *part = ast_child(ast, j);
            if (type->field_names ? strcmp(part->name, type->field_names[i]) == 0 : i == j)
                return (struct suspect){type->field_names ? ast_child(part, 0) : part, 0,
                                        type->parts[i]};
        }
    }
    return (struct suspect){0};
}

static bool is_users_own(const struct ast *name)
{
    return name->definition && !name->definition->module->is_bundled;
}

static struct suspect inside_call(const struct ast *call, size_t arguments, struct type *type)
{
    const struct ast *function = ast_child(call, 0);
    bool is_fmap = function->definition && !is_users_own(function) &&
                   strcmp(function->name, "fmap") == 0 && call->children.count == 3;
    if ((ast_is_builtin(function, BUILTIN_RETURN) || is_fmap) && type->kind == TYPE_DIST)
        return (struct suspect){ast_child(call, 1), is_fmap, type->parts[0]};
    /* A call that gives a trace is itself where a time is missing. */
    if (is_users_own(function) && type->kind != TYPE_FUNCTION)
        return (struct suspect){function, arguments + call->children.count - 1, type};
    return (struct suspect){0};
}

/* One step closer to where the result is written. There is no `ast` if this is the place. */
static struct suspect inside(struct checker *checker, struct suspect suspect)
{
    const struct ast *ast = suspect.ast;
    struct type *type = type_resolve(suspect.type);
    size_t arguments = suspect.arguments;
    switch (ast->kind) {
    case AST_LAMBDA:
        if (arguments < ast->children.count - 1)
            break;
        return (struct suspect){LAST(ast->children), arguments - (ast->children.count - 1), type};
    case AST_LET:
    case AST_DO:
        return (struct suspect){LAST(ast->children), arguments, type};
    case AST_NAME:
        if (!is_users_own(ast) || (type->kind == TYPE_FUNCTION && !arguments))
            break;
        return (struct suspect){ast->definition->body, arguments, type};
    case AST_APPLY:
        return inside_call(ast, arguments, type);
    case AST_TUPLE:
    case AST_RECORD:
    case AST_VECTOR:
        return offending_part(checker, ast, type);
    default:
        break;
    }
    return (struct suspect){0};
}

/* Whether it is a name, or a call of one, that lacks just a time. */
static bool is_unread_trace(const struct ast *ast)
{
    size_t arguments = ast->kind == AST_APPLY ? ast->children.count - 1 : 0;
    const struct scheme *scheme = scheme_of_callee(arguments ? ast_child(ast, 0) : ast);
    struct type *type = scheme ? type_resolve(scheme->type) : NULL;
    for (; type && arguments; arguments--)
        type = type->kind == TYPE_FUNCTION ? type_resolve(type->parts[1]) : NULL;
    return type && type_reads_as_trace(type);
}

/* In `max 0 (stock - k)`, it is `stock` that makes the whole a trace. NULL if there is none. */
static const struct ast *unread_operand(const struct ast *ast)
{
    if (is_unread_trace(ast))
        return ast;
    bool is_lifted =
        ast->kind == AST_IF || (ast->kind == AST_APPLY && ast_child(ast, 0)->kind == AST_BUILTIN);
    const struct ast *operand = NULL;
    for (size_t i = ast->kind == AST_APPLY; is_lifted && i < ast->children.count && !operand; i++)
        operand = unread_operand(ast_child(ast, i));
    return operand;
}

static const char *hint_for_trace(struct work *work, const struct ast *ast, bool is_process)
{
    const char *text = span_text(work, ast->span);
    bool is_short = strlen(text) <= LONGEST_QUOTATION && !strchr(text, '\n');
    const char *example = "stock 1";
    if (is_process)
        example = text_format(work, "do p <- %s; return (p 1)", is_short ? text : "...");
    else if (is_short && is_unread_trace(ast))
        example = text_format(work, "%s 1", text);
    return text_format(
        work, "read the trace at a time, as in `%s`, or see its paths with `splc plot`", example);
}

void type_fail_not_numbers(struct checker *checker, const struct definition *definition,
                           size_t arguments, struct type *result)
{
    struct work *work = checker->work;
    struct type *offender = type_resolve(checker->mismatch.found);
    struct suspect culprit = {definition->body, arguments, result};
    for (struct suspect next = inside(checker, culprit); next.ast; next = inside(checker, next))
        culprit = next;

    const char *hint = "a distribution inside the result needs `<-`, not `return`";
    const struct ast *ast = culprit.ast;
    if (type_reads_as_trace(offender) && !offender_in(checker, offender->parts[1], 0)) {
        struct type *type = type_resolve(culprit.type);
        const struct ast *operand = type->kind == TYPE_FUNCTION ? unread_operand(ast) : NULL;
        ast = operand ? operand : ast;
        hint = hint_for_trace(work, ast,
                              type->kind == TYPE_DIST && type_reads_as_trace(type->parts[0]));
    } else if (offender->kind == TYPE_FUNCTION) {
        hint = "give the function all its arguments";
    }
    fail(work, ERROR_TYPE, ast->span, hint,
         "`%s` gives `%s`, but only numbers and Bools can be estimated", definition->name,
         type_text(work, result));
}
