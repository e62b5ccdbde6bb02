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

static struct type *strip_vectors(struct type *type, unsigned *depth)
{
    *depth = 0;
    for (type = type_resolve(type); type->kind == TYPE_VECTOR; type = type_resolve(type->parts[0]))
        ++*depth;
    return type;
}

static struct parameter describe_parameter(struct work *work, const struct definition *definition,
                                           const char *name, struct type *type)
{
    unsigned depth = 0;
    struct type *leaf = strip_vectors(type, &depth);
    enum element element = type_element(leaf);
    if (leaf->count || depth > MOST_ARGUMENT_LEVELS || (depth && element == ELEMENT_BOOL))
        fail(work, ERROR_TYPE, definition->span,
             "an entry takes numbers, Bools, vectors and matrices; define one that calls this "
             "function",
             "`%s` cannot be run: its parameter `%s` is `%s`", definition->name, name,
             type_text(work, type));
    bool is_open = leaf->kind == TYPE_VARIABLE && element != ELEMENT_BOOL;
    return (struct parameter){name, depth ? ELEMENT_REAL : element, depth,
                              is_open ? MOST_ARGUMENT_LEVELS : depth, depth};
}

static void find_usual_depths(struct work *work, void *data)
{
    struct entry *entry = data;
    struct checker checker = {.work = work, .at = entry->definition->span};
    struct type *type = scheme_instantiate(&checker, entry->definition->scheme, checker.at);
    constraints_default(&checker);
    for (size_t i = 0; i < entry->parameters.count; i++) {
        unsigned depth = 0;
        type = type_resolve(type);
        strip_vectors(type->parts[0], &depth);
        if (depth <= MOST_ARGUMENT_LEVELS)
            entry->parameters.items[i].usual_depth = depth;
        type = type->parts[1];
    }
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
        PUSH(work, entry->parameters, describe_parameter(work, definition, name, type->parts[0]));
    }
    entry->date_uses = NEW_ARRAY(work, enum date_use, entry->parameters.count);
    dates_find_uses(work, definition, entry->date_uses, entry->parameters.count);

    /* If the defaults do not fit, real arguments still may. */
    struct diagnostics ignored = {0};
    spl_status status = work_try(work, &ignored, find_usual_depths, entry);
    diagnostics_clear(&ignored);
    if (status == SPL_NO_MEMORY)
        work_stop(work, status);
    return entry;
}

static struct type *type_of_shape(struct work *work, struct shape shape)
{
    struct type *type = type_plain(work, shape.element);
    for (unsigned level = 0; level < shape.depth; level++)
        type = type_around(work, TYPE_VECTOR, type);
    return type;
}

static bool holds_numbers(struct checker *checker, struct type *type, bool may_hold_traces,
                          unsigned depth)
{
    type_count_step(checker, depth);
    type = type_resolve(type);
    if (!may_hold_traces || type->kind == TYPE_DIST)
        return type_demand(checker, type, (struct demands){.is_state = true});
    if (type->kind == TYPE_FUNCTION) {
        bool is_trace =
            type_unify(checker, type->parts[0], type_plain(checker->work, ELEMENT_REAL));
        constraints_solve(checker);
        return holds_numbers(checker, is_trace ? type->parts[1] : type, false, depth + 1);
    }
    for (size_t i = 0; i < type->count; i++)
        if (!holds_numbers(checker, type->parts[i], true, depth + 1))
            return false;
    return true;
}

bool entry_check(struct work *work, const struct entry *entry, const struct shape *arguments,
                 bool may_give_traces)
{
    const struct definition *definition = entry->definition;
    struct checker checker = {.work = work, .at = definition->span};
    struct type *type = scheme_instantiate(&checker, definition->scheme, definition->span);
    for (size_t i = 0; i < entry->parameters.count; i++) {
        type = type_resolve(type);
        struct type *given = type_of_shape(work, arguments[i]);
        if (!type_unify(&checker, type->parts[0], given))
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "`%s` must be `%s`, not `%s`",
                 entry->parameters.items[i].name, type_text(work, type->parts[0]),
                 type_text(work, given));
        constraints_solve(&checker);
        type = type->parts[1];
    }
    constraints_default(&checker);

    type = type_as_result(work, type);
    bool is_random = type->kind == TYPE_DIST;
    if (!holds_numbers(&checker, is_random ? type->parts[0] : type, may_give_traces, 0))
        type_fail_not_numbers(&checker, definition, entry->parameters.count, type);
    return is_random;
}
