/* Type errors in the user's terms, with hints for the usual slips. */
#include <string.h>

#include "base/diagnostic.h"
#include "types/checker.h"

static const char draw_first[] = "bind a sample first, inside `do`: `x <- d`, and then use `x`";

static const char pass_whole_trace[] = "a trace is a function of time: pass `stock`, not `stock t`";

const struct scheme *scheme_of_callee(const struct ast *ast)
{
    return ast->binder ? ast->binder->scheme : ast->definition ? ast->definition->scheme : NULL;
}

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
        return pass_whole_trace;
    enum element wanted = type_element(mismatch.expected), given = type_element(mismatch.found);
    if (wanted == ELEMENT_REAL && given == ELEMENT_BOOL)
        return "`indicator c` turns a Bool into 0 or 1";
    if (wanted == ELEMENT_BOOL && given == ELEMENT_REAL)
        return "a condition is a comparison, such as `x > 0`";
    return NULL;
}

/* Its text, fit to stand as an argument. */
static const char *argument_text(struct work *work, const struct ast *ast)
{
    bool is_bare = ast->is_parenthesised || ast->kind == AST_NUMBER || ast->kind == AST_NAME ||
                   ast->kind == AST_BUILTIN;
    return text_format(work, is_bare ? "%s" : "(%s)", span_text(work, ast->span));
}

/* `max(0, z)` becomes `max 0 z`. */
static const char *hint_for_tuple_call(struct work *work, const struct ast *call,
                                       const struct ast *tuple)
{
    struct text text = {.work = work};
    text_add(&text, "arguments are separated by spaces: write `%s",
             span_text(work, ast_child(call, 0)->span));
    for (size_t i = 0; i < tuple->children.count; i++)
        text_add(&text, " %s", argument_text(work, ast_child(tuple, i)));
    text_add(&text, "`");
    return text_string(&text);
}

/* `f 1 2` becomes `f (1, 2)`. NULL unless the function was written to take them as one tuple. */
static const char *hint_for_spaced_call(struct work *work, const struct ast *call)
{
    const struct ast *function = ast_child(call, 0);
    const struct definition *definition = function->definition;
    const struct scheme *scheme = scheme_of_callee(function);
    struct type *type = scheme ? type_resolve(scheme->type) : NULL;
    if (!type || type->kind != TYPE_FUNCTION)
        return NULL;
    struct type *tuple = type_resolve(type->parts[0]);
    if (tuple->kind != TYPE_TUPLE || tuple->count != call->children.count - 1 ||
        ast_child(call, 1)->kind == AST_TUPLE)
        return NULL;
    const struct ast *body = definition ? definition->body : NULL;
    const struct ast *pattern = body && body->kind == AST_LAMBDA ? ast_child(body, 0) : NULL;
    if (definition && (!pattern || pattern->kind != AST_TUPLE))
        return NULL;

    struct text arguments = {.work = work}, parameters = {.work = work};
    for (size_t i = 0; i < tuple->count; i++) {
        text_add(&arguments, "%s%s", i ? ", " : "", span_text(work, ast_child(call, i + 1)->span));
        if (pattern)
            text_add(&parameters, " %s", span_text(work, ast_child(pattern, i)->span));
        else
            text_add(&parameters, " %c", (int)('a' + i % 26));
    }
    return text_format(work,
                       "`%s` takes one tuple: call it as `%s (%s)`, or define it as `%s%s = ...`",
                       function->name, function->name, text_string(&arguments), function->name,
                       text_string(&parameters));
}

/* `average (stock 1)` becomes `average stock 1`. */
static const char *hint_for_missing_trace(struct work *work, const struct ast *ast,
                                          const struct ast *call)
{
    if (ast->kind == AST_NUMBER)
        return text_format(work, "a trace that stays at one level is `(\\t -> %s)`",
                           span_text(work, ast->span));
    bool is_read = ast->kind == AST_APPLY && ast->children.count == 2 && !ast->is_infix &&
                   ast_child(ast, 0)->kind == AST_NAME && ast_child(ast, 0)->binder;
    if (!is_read || call->children.count > 3 || ast != ast_child(call, 1) ||
        !ast_child(call, 0)->name)
        return pass_whole_trace;
    const char *trace = ast_child(ast, 0)->name, *time = argument_text(work, ast_child(ast, 1));
    return text_format(
        work,
        "`%s %s` is a single value; pass the whole trace, and then read the result: `%s %s %s`",
        trace, time, ast_child(call, 0)->name, trace, time);
}

/* `normal 5 2` becomes `5 + 2 * z`. */
static const char *hint_for_parameters(struct work *work, const struct ast *call)
{
    bool is_normal = ast_is_builtin(ast_child(call, 0), BUILTIN_NORMAL);
    const struct ast *list = ast_child(call, 1)->kind == AST_TUPLE ? ast_child(call, 1) : call;
    size_t first = list == call;
    const char *a = is_normal ? "mean" : "low", *b = is_normal ? "stddev" : "high";
    if (list->children.count == first + 2) {
        a = argument_text(work, ast_child(list, first));
        b = argument_text(work, ast_child(list, first + 1));
    }
    const char *fact = is_normal ? "it has no parameters, only mean 0 and standard deviation 1"
                                 : "it has no parameters, and lies between 0 and 1";
    if (strcmp(a, "0") == 0 && strcmp(b, "1") == 0)
        return text_format(work, "%s; write just `%s`", fact, is_normal ? "normal" : "uniform");
    if (is_normal)
        return text_format(work, "%s; draw `z <- normal`, and use `%s + %s * z`", fact, a, b);
    return text_format(work, "%s; draw `u <- uniform`, and use `%s + (%s - %s) * u`", fact, a, b,
                       a);
}

/* For `both f = (f [1], f 2)`. NULL unless another call decided the function's type. */
static const char *hint_for_second_call(struct work *work, const struct ast *call)
{
    const struct ast *function = ast_child(call, 0);
    struct span first = function->binder ? function->binder->scheme->first_call : NO_SPAN;
    if (!first.source || first.begin == call->span.begin)
        return NULL;
    return text_format(work,
                       "a parameter has one type, and `%s` has decided that of `%s`; take the "
                       "function twice, or apply it to a vector with `map %s`",
                       span_text(work, first), function->name, function->name);
}

/* A library's types are records that only its comments explain. */
static bool is_of_library(const struct definition *definition)
{
    return definition && definition->module->is_bundled && !definition->module->is_prelude;
}

void explain_mismatch(struct checker *checker, const struct ast *ast, const struct ast *call,
                      struct type *expected, struct type *found)
{
    struct work *work = checker->work;
    struct type_printer printer = {.work = work};
    bool lacks_trace =
        call && type_reads_as_trace(expected) && type_resolve(found)->kind != TYPE_FUNCTION;
    const char *wanted = (lacks_trace ? type_print_parameter : type_print)(&printer, expected);
    const char *given = type_print(&printer, found), *hint = hint_for_clash(checker->mismatch);
    const char *spaced =
        call && ast == ast_child(call, 1) ? hint_for_spaced_call(work, call) : NULL;
    if (call && !call->is_infix && ast->kind == AST_TUPLE && ast == ast_child(call, 1) &&
        type_resolve(expected)->kind != TYPE_TUPLE && checker->mismatch.kind == MISMATCH_CLASH)
        hint = hint_for_tuple_call(work, call, ast);
    else if (spaced)
        hint = spaced;
    else if (call && is_of_library(ast_child(call, 0)->definition) && hint != draw_first)
        hint = definition_manual(work, ast_child(call, 0)->definition);
    else if (lacks_trace && hint == pass_whole_trace)
        hint = hint_for_missing_trace(work, ast, call);
    else if (call && type_resolve(expected)->kind == TYPE_TUPLE && !hint)
        hint = "a function defined as `f (x, y)` takes one tuple; `f x y` takes two arguments";
    else if (call && call->is_infix && is_call_of(ast, BUILTIN_RETURN))
        hint = "`return` takes only the next word; write `return $ a + b` or `return (a + b)`";
    else if (call && !hint)
        hint = hint_for_second_call(work, call);

    if (checker->mismatch.kind == MISMATCH_NOT_STATE)
        fail(work, ERROR_TYPE, ast->span, hint, "`%s` cannot be a state", given);
    const char *name = call ? ast_child(call, 0)->name : NULL;
    fail(work, ERROR_TYPE, ast->span, hint, "%s `%s` here, but this is `%s`",
         name ? text_format(work, "`%s` needs", name) : "expected", wanted, given);
}

void explain_not_function(struct checker *checker, const struct ast *call, size_t argument,
                          struct type *found)
{
    struct work *work = checker->work;
    const struct ast *function = ast_child(call, 0), *extra = ast_child(call, argument);
    struct span before = ast_child(call, argument - 1)->span;
    const char *spaced = hint_for_spaced_call(work, call);
    const char *hint = "is an operator missing, or brackets around an argument?";
    if (memchr(before.source->text + before.end, '\n', extra->span.begin - before.end))
        hint = "check the indentation: this line is right of the one above it, so it continues "
               "that one";
    else if (ast_is_builtin(function, BUILTIN_RETURN))
        hint = "`return` takes only the next word; write `return $ f x` or `return (f x)`";
    else if (ast_is_builtin(function, BUILTIN_NORMAL) || ast_is_builtin(function, BUILTIN_UNIFORM))
        hint = hint_for_parameters(work, call);
    else if (spaced)
        hint = spaced;
    else if (type_resolve(found)->kind == TYPE_VECTOR && extra->kind == AST_VECTOR)
        hint = "an index is written with no space before it: `v[i]`";
    else if (type_resolve(found)->kind == TYPE_DIST)
        hint =
            type_resolve(type_resolve(found)->parts[0])->kind == TYPE_FUNCTION
                ? "draw the path first, inside `do`: `stock <- process`; then read it, as `stock t`"
                : draw_first;

    const char *name =
        function->name ? text_format(work, "`%s`", function->name) : "what comes before";
    if (argument == 1)
        fail(work, ERROR_TYPE, extra->span, hint, "%s is `%s`, which takes no argument", name,
             type_text(work, found));
    fail(work, ERROR_TYPE, extra->span, hint, "one argument too many: %s takes %zu and gives `%s`",
         name, argument - 1, type_text(work, found));
}

void explain_not_distribution(struct checker *checker, const struct ast *ast, bool is_result,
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

void explain_constraint(struct checker *checker, const struct constraint *constraint)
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
        hint = "vector operands and their result must have equal depth: a matrix times a vector is "
               "`matVec m v`, and a fold or scan from 0 must be one number";
    if (has_vector && constraint->kind == CONSTRAINT_INDEX)
        hint = "`v[i]` indexes a vector; a trace is read as `stock t`, and a vector is passed "
               "with a space, as `f [x]`";
    fail(work, ERROR_TYPE, constraint->span, hint, "expected `%s` here, but found `%s`", expected,
         found);
}
