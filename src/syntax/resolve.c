#include "syntax/resolve.h"

#include <string.h>

#include "base/diagnostic.h"
#include "syntax/parse.h"
#include "syntax/prelude.h"

struct local {
    struct ast *pattern;
    void **place; /* in the map of visible names */
    struct ast *shadowed;
};

struct resolver {
    struct work *work;
    const struct program *program;
    definition_list definitions; /* the prelude's join them as they are reached */
    struct definition *definition;
    struct map visible;
    LIST(struct local) locals;
    const struct ast *binding; /* the innermost one being defined */
};

static void resolve(struct resolver *resolver, struct ast *ast);

static void require_pattern(struct work *work, const struct ast *ast)
{
    if (ast->kind != AST_NAME && ast->kind != AST_TUPLE)
        fail(work, ERROR_SYNTAX, ast->span,
             "before `<-` stands a name, `_` or a tuple of them; a comparison needs a space: "
             "`x < -1`",
             "this is not a pattern");
}

/* Names bound since `group` began belong together, and may not repeat. */
static void bind(struct resolver *resolver, struct ast *pattern, struct span group)
{
    if (pattern->kind == AST_TUPLE) {
        for (size_t i = 0; i < pattern->children.count; i++)
            bind(resolver, ast_child(pattern, i), group);
        return;
    }
    require_pattern(resolver->work, pattern);
    if (strcmp(pattern->name, "_") == 0)
        return;

    void **place = map_place_of_name(resolver->work, &resolver->visible, pattern->name);
    struct ast *shadowed = *place;
    if (shadowed && shadowed->span.begin >= group.begin)
        fail(resolver->work, ERROR_NAME, pattern->span, "give one of them another name",
             "`%s` is defined twice", pattern->name);
    pattern->depth = (unsigned)resolver->locals.count;
    PUSH(resolver->work, resolver->locals, {pattern, place, shadowed});
    *place = pattern;
}

static void unbind_to(struct resolver *resolver, size_t count)
{
    for (; resolver->locals.count > count; resolver->locals.count--)
        *LAST(resolver->locals).place = LAST(resolver->locals).shadowed;
}

static const char *hint_for_foreign_name(const char *name)
{
    static const char *const names[][2] = {
        {"ln", "log"},       {"ceil", "ceiling"},    {"sign", "signum"},    {"fst", "first"},
        {"snd", "second"},   {"pure", "return"},     {"pow", "^"},          {"gaussian", "normal"},
        {"infinity", "inf"}, {"wiener", "brownian"}, {"gbm", "underlying"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(names[i][0], name) == 0)
            return names[i][1];
    return NULL;
}

static _Noreturn void fail_unknown(struct resolver *resolver, const struct ast *ast)
{
    const struct ast *own = resolver->binding ? ast_child(resolver->binding, 0) : NULL;
    if (own && own->kind == AST_NAME && strcmp(own->name, ast->name) == 0)
        fail(resolver->work, ERROR_RECURSION, ast->span,
             "a binding sees only those above it; repeat a step with `iterate` or `scan`",
             "recursion is not allowed: `%s` uses itself", ast->name);

    parser_refuse_logical_word(resolver->work, ERROR_NAME, ast->span);
    struct spelling spelling = {.written = ast->name, .closest = hint_for_foreign_name(ast->name)};
    for (size_t i = resolver->locals.count; i-- > 0;)
        spelling_consider(&spelling, resolver->locals.items[i].pattern->name);
    program_suggest(resolver->program, resolver->definition->module, &spelling);
    fail(resolver->work, ERROR_NAME, ast->span, spelling_hint(resolver->work, &spelling, NULL),
         "`%s` is not defined", ast->name);
}

static void resolve_name(struct resolver *resolver, struct ast *ast)
{
    ast->binder = map_find_name(&resolver->visible, ast->name);
    if (ast->binder)
        return;
    ast->definition = program_find(resolver->work, resolver->program, resolver->definition->module,
                                   ast->name, ast->span);
    if (!ast->definition)
        fail_unknown(resolver, ast);
    if (ast->definition->unparsed.source) {
        prelude_parse(resolver->work, ast->definition);
        PUSH(resolver->work, resolver->definitions, ast->definition);
    }
    PUSH(resolver->work, resolver->definition->uses, ast->definition);
    if (!ast->definition->body) {
        ast->kind = AST_BUILTIN;
        ast->builtin = ast->definition->builtin;
    }
}

/* The `return` that a binding took as an argument, because its line was indented too far. */
static const struct ast *swallowed_return(const struct ast *ast)
{
    for (size_t i = 0; i < ast->children.count; i++) {
        const struct ast *child = ast_child(ast, i);
        if (i && ast->kind == AST_APPLY && child->kind == AST_NAME &&
            strcmp(child->name, "return") == 0)
            return child;
        if (child->kind == AST_APPLY && (child = swallowed_return(child)))
            return child;
    }
    return NULL;
}

static void check_place_in_block(struct work *work, const struct ast *item, bool is_last)
{
    if (item->kind == AST_SAMPLE)
        require_pattern(work, ast_child(item, 0));
    bool binds = item->kind == AST_BINDING || item->kind == AST_SAMPLE;
    const struct ast *swallowed = binds && is_last ? swallowed_return(item) : NULL;
    if (binds && is_last)
        fail(work, ERROR_SYNTAX, (swallowed ? swallowed : item)->span,
             "end it with `return` and a value, lined up with the items above; check the "
             "indentation",
             "a `do` block must end in a distribution, not a binding");
    if (!binds && !is_last)
        fail(work, ERROR_SYNTAX, item->span,
             "name its sample with `x <- ...`, or check the indentation of the next line",
             "only the last item of a `do` block can be a bare expression");
}

static void resolve_block(struct resolver *resolver, struct ast *block)
{
    struct span let = block->span;
    for (size_t i = 0; i < block->children.count; i++) {
        struct ast *item = ast_child(block, i);
        bool is_last = i + 1 == block->children.count;
        check_place_in_block(resolver->work, item, is_last);
        if (is_last) {
            resolve(resolver, item);
            return;
        }
        const struct ast *outer = resolver->binding;
        resolver->binding = item->kind == AST_BINDING ? item : outer;
        resolve(resolver, ast_child(item, 1));
        resolver->binding = outer;
        if (item->starts_block || item->kind == AST_SAMPLE)
            let = item->span;
        bind(resolver, ast_child(item, 0), let);
    }
}

static void warn_of_third_operand(struct work *work, const struct ast *call)
{
    const struct ast *function = ast_child(call, 0);
    if (call->children.count < 4 ||
        (!ast_is_builtin(function, BUILTIN_MAX) && !ast_is_builtin(function, BUILTIN_MIN)))
        return;
    const char *name = function->name;
    remark(work, WARNING_THIRD_OPERAND, ast_child(call, 3)->span,
           text_format(work,
                       "write `%s a (%s b c)` for three values, or `%s a (p t)` to read a trace",
                       name, name, name),
           "`%s` takes two arguments; a third is the time at which its result is read", name);
}

static void index_members(struct work *work, struct ast *record)
{
    record->members = NEW(work, struct map);
    for (size_t i = 0; i < record->children.count; i++)
        *map_place_of_name(work, record->members, ast_child(record, i)->name) =
            &record->children.items[i];
}

static void resolve(struct resolver *resolver, struct ast *ast)
{
    size_t outer_locals = resolver->locals.count;
    if (ast->kind == AST_NAME) {
        resolve_name(resolver, ast);
    } else if (ast->kind == AST_LET || ast->kind == AST_DO) {
        resolve_block(resolver, ast);
    } else if (ast->kind == AST_LAMBDA) {
        for (size_t i = 0; i + 1 < ast->children.count; i++)
            bind(resolver, ast_child(ast, i), ast->span);
        resolve(resolver, LAST(ast->children));
    } else {
        for (size_t i = 0; i < ast->children.count; i++)
            resolve(resolver, ast_child(ast, i));
    }
    if (ast->kind == AST_APPLY)
        warn_of_third_operand(resolver->work, ast);
    if (ast->kind == AST_RECORD)
        index_members(resolver->work, ast);
    unbind_to(resolver, outer_locals);
}

struct visit {
    struct definition *definition;
    size_t next_use;
};

typedef LIST(struct visit) visit_list;

static _Noreturn void fail_recursion(struct work *work, visit_list path,
                                     const struct definition *again)
{
    struct text cycle = {.work = work};
    for (size_t i = 0; i < path.count; i++)
        if (cycle.length || path.items[i].definition == again)
            text_add(&cycle, "%s -> ", path.items[i].definition->name);
    fail(work, ERROR_RECURSION, again->span, "repeat a step with `iterate` or `scan`",
         "recursion is not allowed: %s%s", text_string(&cycle), again->name);
}

/* Depth first, on a stack of our own: a chain of definitions can be as long as the file. */
static void order_by_use(struct work *work, struct program *program, definition_list definitions)
{
    const size_t unvisited = SIZE_MAX, on_path = SIZE_MAX - 1;
    for (size_t i = 0; i < definitions.count; i++)
        definitions.items[i]->index = unvisited;

    visit_list path = {0};
    for (size_t i = 0; i < definitions.count; i++) {
        if (definitions.items[i]->index == unvisited)
            PUSH(work, path, {definitions.items[i], 0});
        while (path.count) {
            struct definition *definition = LAST(path).definition;
            definition->index = on_path;
            if (LAST(path).next_use == definition->uses.count) {
                definition->index = program->definition_count++;
                PUSH(work, program->ordered, definition);
                path.count--;
                continue;
            }
            struct definition *used = definition->uses.items[LAST(path).next_use++];
            if (used->index == on_path)
                fail_recursion(work, path, used);
            if (used->index == unvisited)
                PUSH(work, path, {used, 0});
        }
    }
}

void resolve_program(struct work *work, struct program *program, definition_list definitions)
{
    struct resolver resolver = {.work = work, .program = program, .definitions = definitions};
    for (size_t i = 0; i < resolver.definitions.count; i++) {
        resolver.definition = resolver.definitions.items[i];
        if (resolver.definition->body)
            resolve(&resolver, resolver.definition->body);
    }
    order_by_use(work, program, resolver.definitions);
}
