#include "types/infer.h"

#include "base/diagnostic.h"
#include "types/checker.h"

static struct type *infer(struct checker *checker, struct ast *ast);
static void check(struct checker *checker, struct ast *ast, const struct ast *call,
                  struct type *expected);

static struct type *fresh(struct checker *checker)
{
    return type_fresh(checker, (struct demands){0});
}

static bool try_unify(struct checker *checker, struct type *expected, struct type *found)
{
    if (!type_unify(checker, expected, found))
        return false;
    constraints_solve(checker);
    return true;
}

static void bind_pattern(struct checker *checker, struct ast *pattern, struct type *type)
{
    if (pattern->kind == AST_NAME) {
        pattern->scheme = scheme_monomorphic(checker, type);
        return;
    }
    struct type *tuple = type_new(checker->work, TYPE_TUPLE, pattern->children.count);
    for (size_t i = 0; i < tuple->count; i++)
        tuple->parts[i] = fresh(checker);
    if (!try_unify(checker, type, tuple))
        fail(checker->work, ERROR_TYPE, pattern->span,
             type_resolve(type)->kind == TYPE_DIST ? "bind a sample with `<-`"
                                                   : "parameters are separated by spaces: `f x y`",
             "this pattern is a tuple of %zu, but its value is `%s`", tuple->count,
             type_text(checker->work, type));
    for (size_t i = 0; i < tuple->count; i++)
        bind_pattern(checker, ast_child(pattern, i), tuple->parts[i]);
}

static struct scheme *infer_general(struct checker *checker, struct ast *ast)
{
    size_t first_open = checker->open.count;
    checker->level++;
    struct type *type = infer(checker, ast);
    checker->level--;
    return scheme_generalise(checker, type, first_open);
}

static void share_scheme(struct ast *pattern, const struct scheme *whole)
{
    if (pattern->kind == AST_NAME) {
        pattern->scheme->constraints = whole->constraints;
        pattern->scheme->is_general = whole->is_general;
    }
    for (size_t i = 0; i < pattern->children.count; i++)
        share_scheme(ast_child(pattern, i), whole);
}

/* A `let` without parameters. */
static void bind_value(struct checker *checker, struct ast *pattern, struct ast *value)
{
    size_t first_open = checker->open.count;
    checker->level++;
    struct type *type = infer(checker, value);
    bind_pattern(checker, pattern, type);
    checker->level--;
    share_scheme(pattern, scheme_of_value(checker, type, first_open));
}

static struct type *infer_sample(struct checker *checker, struct ast *ast, bool is_result)
{
    struct type *type = infer(checker, ast), *sample = fresh(checker);
    if (!try_unify(checker, type_around(checker->work, TYPE_DIST, sample), type))
        explain_not_distribution(checker, ast, is_result, type);
    return sample;
}

/* Returns the block's last item, having bound the names of the others. */
static struct ast *enter_block(struct checker *checker, const struct ast *block)
{
    for (size_t i = 0; i + 1 < block->children.count; i++) {
        const struct ast *item = ast_child(block, i);
        struct ast *pattern = ast_child(item, 0), *value = ast_child(item, 1);
        if (item->kind == AST_SAMPLE)
            bind_pattern(checker, pattern, infer_sample(checker, value, false));
        else if (item->has_parameters)
            pattern->scheme = infer_general(checker, value);
        else
            bind_value(checker, pattern, value);
    }
    return LAST(block->children);
}

/* The type as a function, or NULL if it cannot be one. */
static struct type *as_function(struct checker *checker, struct type *type)
{
    if (type_resolve(type)->kind == TYPE_VARIABLE)
        try_unify(checker, type, type_function(checker->work, fresh(checker), fresh(checker)));
    type = type_resolve(type);
    return type->kind == TYPE_FUNCTION ? type : NULL;
}

static struct type *infer_application(struct checker *checker, const struct ast *call)
{
    struct ast *head = ast_child(call, 0);
    struct type *type =
        call->is_infix
            ? scheme_instantiate(checker, scheme_of_operator(checker, head->builtin), call->span)
            : infer(checker, head);
    if (head->binder && !head->binder->scheme->is_general &&
        type_resolve(type)->kind == TYPE_VARIABLE)
        head->binder->scheme->first_call = call->span;
    for (size_t i = 1; i < call->children.count; i++) {
        struct type *function = as_function(checker, type);
        if (!function)
            explain_not_function(checker, call, i, type);
        check(checker, ast_child(call, i), call, function->parts[0]);
        type = function->parts[1];
    }
    return type;
}

static struct type *infer_lambda(struct checker *checker, const struct ast *lambda, size_t first)
{
    size_t count = lambda->children.count - 1;
    struct type **parameters = NEW_ARRAY(checker->work, struct type *, count);
    for (size_t i = first; i < count; i++) {
        parameters[i] = fresh(checker);
        bind_pattern(checker, ast_child(lambda, i), parameters[i]);
    }
    struct type *type = infer(checker, LAST(lambda->children));
    for (size_t i = count; i-- > first;)
        type = type_function(checker->work, parameters[i], type);
    return type;
}

static struct type *constrain(struct checker *checker, enum constraint_kind kind,
                              const struct ast *ast, struct type *const *operands, size_t count)
{
    struct type *result = fresh(checker);
    struct constraint *constraint = constraint_add(checker, kind, result, ast->span);
    constraint->field = ast->name;
    for (size_t i = 0; i < count; i++)
        PUSH(checker->work, constraint->operands, operands[i]);
    constraints_solve(checker);
    return result;
}

static struct type *infer_choice(struct checker *checker, const struct ast *ast)
{
    struct type *operands[3] = {type_fresh(checker, (struct demands){.element = ELEMENT_BOOL})};
    check(checker, ast_child(ast, 0), NULL, operands[0]);
    operands[1] = infer(checker, ast_child(ast, 1));
    operands[2] = infer(checker, ast_child(ast, 2));
    return constrain(checker, CONSTRAINT_CHOICE, ast, operands, 3);
}

static struct type *infer_selection(struct checker *checker, const struct ast *ast)
{
    struct type *subject = infer(checker, ast_child(ast, 0));
    if (ast->kind == AST_INDEX)
        check(checker, ast_child(ast, 1), NULL, type_plain(checker->work, ELEMENT_REAL));
    return constrain(checker, ast->kind == AST_INDEX ? CONSTRAINT_INDEX : CONSTRAINT_FIELD, ast,
                     &subject, 1);
}

static struct type *infer_aggregate(struct checker *checker, const struct ast *ast)
{
    struct type *tuple = type_new(checker->work, TYPE_TUPLE, ast->children.count);
    for (size_t i = 0; i < tuple->count; i++)
        tuple->parts[i] = infer(checker, ast_child(ast, i));
    return ast->kind == AST_RECORD ? type_of_record(checker, ast, tuple->parts) : tuple;
}

static struct type *infer_vector(struct checker *checker, const struct ast *ast)
{
    struct type *element = fresh(checker);
    for (size_t i = 0; i < ast->children.count; i++)
        check(checker, ast_child(ast, i), NULL, element);
    return type_around(checker->work, TYPE_VECTOR, element);
}

static const struct scheme *scheme_of_name(struct checker *checker, const struct ast *ast)
{
    if (ast->binder)
        return ast->binder->scheme;
    return ast->definition ? ast->definition->scheme : scheme_of_operator(checker, ast->builtin);
}

static struct type *infer(struct checker *checker, struct ast *ast)
{
    switch (ast->kind) {
    case AST_NUMBER:
        return type_plain(checker->work, ELEMENT_REAL);
    case AST_NAME:
    case AST_BUILTIN:
        return scheme_instantiate(checker, scheme_of_name(checker, ast), ast->span);
    case AST_APPLY:
        return infer_application(checker, ast);
    case AST_LAMBDA:
        return infer_lambda(checker, ast, 0);
    case AST_IF:
        return infer_choice(checker, ast);
    case AST_LET:
        return infer(checker, enter_block(checker, ast));
    case AST_DO:
        return type_around(checker->work, TYPE_DIST,
                           infer_sample(checker, enter_block(checker, ast), true));
    case AST_TUPLE:
    case AST_RECORD:
        return infer_aggregate(checker, ast);
    case AST_MEMBER:
        return infer(checker, ast_child(ast, 0));
    case AST_VECTOR:
        return infer_vector(checker, ast);
    case AST_FIELD:
    case AST_INDEX:
        return infer_selection(checker, ast);
    default:
        fail(checker->work, ERROR_INTERNAL, ast->span, NULL, "this is not an expression");
    }
}

/* Hands what is known to a function's parameters before looking at its body, so that an error is
 * reported where the body goes wrong. */
static void check_lambda(struct checker *checker, struct ast *lambda, const struct ast *call,
                         struct type *expected)
{
    size_t count = lambda->children.count - 1, bound = 0;
    struct type *rest = type_resolve(expected);
    for (; bound < count && rest->kind == TYPE_FUNCTION; bound++) {
        bind_pattern(checker, ast_child(lambda, bound), rest->parts[0]);
        rest = type_resolve(rest->parts[1]);
    }
    if (bound == count) {
        check(checker, LAST(lambda->children), NULL, rest);
        return;
    }
    struct type *found = infer_lambda(checker, lambda, bound);
    if (try_unify(checker, rest, found))
        return;
    if (!bound)
        explain_mismatch(checker, lambda, call, rest, found);
    fail(checker->work, ERROR_TYPE, ast_child(lambda, bound)->span, NULL,
         "one parameter too many: this function must be `%s`", type_text(checker->work, expected));
}

static void check(struct checker *checker, struct ast *ast, const struct ast *call,
                  struct type *expected)
{
    if (ast->kind == AST_LAMBDA) {
        check_lambda(checker, ast, call, expected);
        return;
    }
    struct type *found = infer(checker, ast);
    if (try_unify(checker, expected, found))
        return;
    /* A block's type comes from its last item. */
    const struct ast *blamed = ast;
    while (blamed->kind == AST_LET ||
           (blamed->kind == AST_DO && type_resolve(expected)->kind == TYPE_DIST))
        blamed = LAST(blamed->children);
    explain_mismatch(checker, blamed, blamed == ast ? call : NULL, expected, found);
}

static struct scheme *check_signature(struct checker *checker, const struct definition *definition)
{
    struct type_names names = {.kind = TYPE_RIGID};
    struct scheme *scheme =
        scheme_monomorphic(checker, type_of_signature(checker, definition->signature, &names));
    check(checker, definition->body, NULL, scheme->type);
    constraints_default(checker);

    for (size_t i = 0; i < names.variables.count; i++)
        names.variables.items[i]->kind = TYPE_VARIABLE;
    scheme->is_general = true;
    return scheme;
}

void infer_program(struct work *work, struct program *program)
{
    struct checker checker = {.work = work, .steps = program->type_steps};
    for (size_t i = 0; i < program->ordered.count; i++) {
        struct definition *definition = program->ordered.items[i];
        checker.at = definition->span;
        if (!definition->body)
            definition->scheme = scheme_of_builtin(&checker, definition);
        else if (definition->signature)
            definition->scheme = check_signature(&checker, definition);
        else
            definition->scheme = infer_general(&checker, definition->body);
        checker.open.count = 0;
    }
    program->type_steps = checker.steps;
}
