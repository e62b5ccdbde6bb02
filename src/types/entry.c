#include "types/entry.h"

#include <string.h>

#include "base/diagnostic.h"
#include "types/checker.h"

/* Looks through partial applications, so that `main = call 100` keeps the names of `call`. */
static const char *parameter_name(const struct ast *ast, size_t position)
{
    while (ast) {
        size_t count = ast->children.count - 1;
        if (ast->kind == AST_LAMBDA && position < count)
            return ast_child(ast, position)->name;
        if (ast->kind == AST_LAMBDA || ast->kind == AST_LET) {
            position -= ast->kind == AST_LAMBDA ? count : 0;
            ast = LAST(ast->children);
        } else if (ast->kind == AST_APPLY) {
            position += count;
            ast = ast_child(ast, 0);
        } else {
            ast = ast->definition ? ast->definition->body : NULL;
        }
    }
    return NULL;
}

static const char *unique_name(struct work *work, struct map *taken, const char *name,
                               size_t position)
{
    if (!name || strcmp(name, "_") == 0)
        name = text_format(work, "arg%zu", position + 1);
    while (map_find_name(taken, name))
        name = text_format(work, "%s'", name);
    *map_place_of_name(work, taken, name) = taken;
    return name;
}

struct entry *entry_new(struct work *work, const struct program *program,
                        const struct definition *definition)
{
    struct entry *entry = NEW(work, struct entry);
    *entry = (struct entry){.program = program, .definition = definition};
    struct map taken = {0};
    struct type *type = type_resolve(definition->scheme->type);
    for (; type->kind == TYPE_FUNCTION; type = type_resolve(type->parts[1])) {
        size_t position = entry->parameters.count;
        const char *name =
            unique_name(work, &taken, parameter_name(definition->body, position), position);
        struct type *parameter = type_resolve(type->parts[0]);
        if (parameter->kind == TYPE_VECTOR)
            fail(work, ERROR_UNSUPPORTED, definition->span, NULL,
                 "the parameter `%s` is a vector, and this version cannot run vectors", name);
        if (parameter->count)
            fail(work, ERROR_TYPE, definition->span,
                 "an entry takes numbers and Bools; define one that calls this function",
                 "`%s` cannot be run: its parameter `%s` is `%s`", definition->name, name,
                 type_text(work, parameter));
        PUSH(work, entry->parameters, {name, type_element(parameter)});
    }
    return entry;
}

bool entry_check(struct work *work, const struct entry *entry, const enum element *arguments)
{
    const struct definition *definition = entry->definition;
    struct checker checker = {.work = work, .at = definition->span};
    struct type *type = instantiate(&checker, definition->scheme, definition->span);
    for (size_t i = 0; i < entry->parameters.count; i++) {
        type = type_resolve(type);
        struct type *given = type_plain(work, arguments[i]);
        if (!unify(&checker, type->parts[0], given))
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "`%s` must be `%s`, not `%s`",
                 entry->parameters.items[i].name, type_text(work, type->parts[0]),
                 type_text(work, given));
        solve_constraints(&checker);
        type = type->parts[1];
    }
    default_constraints(&checker);

    type = type_resolve(type);
    bool is_random = type->kind == TYPE_DIST;
    if (!demand(&checker, is_random ? type->parts[0] : type, (struct demands){.is_state = true}))
        fail(work, ERROR_TYPE, definition->span,
             checker.mismatch.found->kind == TYPE_FUNCTION
                 ? "read the trace at a time, as in `return (stock 1)`, and give a function all "
                   "its arguments"
                 : "a distribution inside the result needs `<-`, not `return`",
             "`%s` gives `%s`, but only numbers and Bools can be estimated", definition->name,
             type_text(work, type));
    return is_random;
}
