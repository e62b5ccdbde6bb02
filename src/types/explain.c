/* Type errors in the user's terms, with hints for the usual slips. */
#include <string.h>

#include "base/diagnostic.h"
#include "types/checker.h"

static const char draw_first[] = "bind a sample first, inside `do`: `x <- d`, and then use `x`";

static bool is_call_of(const struct ast *ast, enum builtin builtin)
{
    return ast->kind == AST_APPLY && ast_is_builtin(ast_child(ast, 0), builtin);
}

static const char *hint_for_clash(struct mismatch mismatch)
{
    if (mismatch.kind == MISMATCH_INFINITE)
        return "the type would have to contain itself; is an argument missing or misplaced?";
    if (mismatch.kind == MISMATCH_NOT_STATE)
        return "a state is built from Real, Bool, tuples, records and vectors; it holds no "
               "function, "
               "trace or distribution";
    enum type_kind expected = type_resolve(mismatch.expected)->kind;
    enum type_kind found = type_resolve(mismatch.found)->kind;
    if (expected == TYPE_RIGID || found == TYPE_RIGID)
        return "a signature's lower-case name stands for any type at all; a number is `Real`";
    if (found == TYPE_DIST)
        return draw_first;
    if (expected == TYPE_DIST && found != TYPE_FUNCTION)
        return "`return x` makes a distribution of the value `x`";
    if (found == TYPE_FUNCTION)
        return "read a trace at a time, as in `stock t`, and give a function all its arguments";
    if (expected == TYPE_FUNCTION)
        return "a trace is a function of time: pass `stock`, not `stock t`";
    enum element wanted = type_element(mismatch.expected), given = type_element(mismatch.found);
    if (wanted == ELEMENT_REAL && given == ELEMENT_BOOL)
        return "`indicator c` turns a Bool into 0 or 1";
    if (wanted == ELEMENT_BOOL && given == ELEMENT_REAL)
        return "a condition is a comparison, such as `x > 0`";
    return NULL;
}

/* `max(0, z)` becomes `max 0 z`. */
static const char *hint_for_tuple_call(struct work *work, const struct ast *call,
                                       const struct ast *tuple)
{
    struct text text = {.work = work};
    text_add(&text, "arguments are separated by spaces: write `%s",
             span_text(work, ast_child(call, 0)->span));
    for (size_t i = 0; i < tuple->children.count; i++) {
        const struct ast *argument = ast_child(tuple, i);
        bool is_bare = argument->is_parenthesised || argument->kind == AST_NUMBER ||
                       argument->kind == AST_NAME || argument->kind == AST_BUILTIN;
        text_add(&text, is_bare ? " %s" : " (%s)", span_text(work, argument->span));
    }
    text_add(&text, "`");
    return text_string(&text);
}

void fail_mismatch(struct checker *checker, const struct ast *ast, const struct ast *call,
                   struct type *expected, struct type *found)
{
    struct work *work = checker->work;
    struct type_printer printer = {.work = work};
    const char *wanted = type_print(&printer, expected), *given = type_print(&printer, found);
    const char *hint = hint_for_clash(checker->mismatch);
    if (call && !call->is_infix && ast->kind == AST_TUPLE && ast == ast_child(call, 1) &&
        type_resolve(expected)->kind != TYPE_TUPLE && checker->mismatch.kind == MISMATCH_CLASH)
        hint = hint_for_tuple_call(work, call, ast);
    else if (call && type_resolve(expected)->kind == TYPE_TUPLE && !hint)
        hint = "a function defined as `f (x, y)` takes one tuple; `f x y` takes two arguments";
    else if (call && call->is_infix && is_call_of(ast, BUILTIN_RETURN))
        hint = "`return` takes only the next word; write `return $ a + b` or `return (a + b)`";

    if (checker->mismatch.kind == MISMATCH_NOT_STATE)
        fail(work, ERROR_TYPE, ast->span, hint, "`%s` cannot be a state", given);
    const char *name = call ? ast_child(call, 0)->name : NULL;
    fail(work, ERROR_TYPE, ast->span, hint, "%s `%s` here, but this is `%s`",
         name ? text_format(work, "`%s` needs", name) : "expected", wanted, given);
}

void fail_not_function(struct checker *checker, const struct ast *call, size_t argument,
                       struct type *found)
{
    struct work *work = checker->work;
    const struct ast *function = ast_child(call, 0), *extra = ast_child(call, argument);
    struct span before = ast_child(call, argument - 1)->span;
    const char *hint = "is an operator missing, or brackets around an argument?";
    if (memchr(before.source->text + before.end, '\n', extra->span.begin - before.end))
        hint = "check the indentation: this line is right of the one above it, so it continues "
               "that one";
    else if (ast_is_builtin(function, BUILTIN_RETURN))
        hint = "`return` takes only the next word; write `return $ f x` or `return (f x)`";
    else if (ast_is_builtin(function, BUILTIN_NORMAL) || ast_is_builtin(function, BUILTIN_UNIFORM))
        hint = "it has no parameters; draw `x <- d`, and then shift and scale: `a + b * x`";
    else if (type_resolve(found)->kind == TYPE_DIST)
        hint = draw_first;

    const char *name =
        function->name ? text_format(work, "`%s`", function->name) : "what comes before";
    if (argument == 1)
        fail(work, ERROR_TYPE, extra->span, hint, "%s is `%s`, which takes no argument", name,
             type_text(work, found));
    fail(work, ERROR_TYPE, extra->span, hint, "one argument too many: %s takes %zu and gives `%s`",
         name, argument - 1, type_text(work, found));
}

void fail_not_distribution(struct checker *checker, const struct ast *ast, bool is_result,
                           struct type *found)
{
    struct type *end = type_leaf(found);
    const char *hint =
        is_result ? "write `return $` before it" : "name a plain value with `let x = ...`";
    if (type_resolve(found)->kind == TYPE_FUNCTION && end->kind == TYPE_DIST)
        hint = "an argument is missing";
    fail(checker->work, ERROR_TYPE, ast->span, hint, "%s a distribution, but this is `%s`",
         is_result ? "a `do` block must end in" : "`<-` draws from",
         type_text(checker->work, found));
}

static void fail_if_field_is_missing(struct work *work, const struct constraint *selection)
{
    struct type *subject = type_resolve(selection->operands.items[0]);
    struct spelling spelling = {.written = selection->field};
    for (size_t i = 0; subject->field_names && i < subject->count; i++) {
        if (strcmp(subject->field_names[i], selection->field) == 0)
            return;
        spelling_consider(&spelling, subject->field_names[i]);
    }
    fail(work, ERROR_TYPE, selection->span,
         spelling_hint(work, &spelling, subject->kind == TYPE_DIST ? draw_first : NULL),
         "`%s` has no field `%s`", type_text(work, subject), selection->field);
}

void fail_constraint(struct checker *checker, const struct constraint *constraint)
{
    struct work *work = checker->work;
    struct mismatch mismatch = checker->mismatch;
    if (constraint->kind == CONSTRAINT_FIELD)
        fail_if_field_is_missing(work, constraint);

    struct type_printer printer = {.work = work};
    const char *expected = type_print(&printer, mismatch.expected);
    const char *found = type_print(&printer, mismatch.found);
    const char *hint = hint_for_clash(mismatch);
    if (mismatch.kind == MISMATCH_NOT_STATE)
        fail(work, ERROR_TYPE, constraint->span, hint, "`%s` cannot be a state", found);
    if (constraint->kind == CONSTRAINT_CHOICE)
        fail(work, ERROR_TYPE, constraint->span, hint,
             "the branches and the result of `if` do not agree: `%s` and `%s`", expected, found);
    bool has_vector = type_resolve(mismatch.expected)->kind == TYPE_VECTOR ||
                      type_resolve(mismatch.found)->kind == TYPE_VECTOR;
    if (has_vector && constraint->kind == CONSTRAINT_JOIN)
        hint = "vector operands must have equal depth; a matrix times a vector is `matVec m v`";
    if (has_vector && constraint->kind == CONSTRAINT_INDEX)
        hint = "`v[i]` indexes a vector; a trace is read as `stock t`, and a vector is passed "
               "with a space, as `f [x]`";
    fail(work, ERROR_TYPE, constraint->span, hint, "expected `%s` here, but found `%s`", expected,
         found);
}
