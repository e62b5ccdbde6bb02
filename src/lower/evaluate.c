/* Evaluation of expressions, applications and `do` blocks. It is strict, and takes both branches of
 * every `if`. */
#include <string.h>

#include "lower/lowering.h"

static struct value *evaluate(struct lowering *lowering, const struct ast *ast,
                              const struct environment *environment);

/* Names make the kernel readable. A value keeps its first, unless the user gives it a better one.
 */
static void give_name(struct value *value, const struct ast *pattern, bool is_parameter)
{
    bool is_better = !is_parameter && !pattern->span.source->is_bundled;
    const char **name = value->kind == VALUE_SCALAR ? &value->node->name : &value->name;
    bool is_recipe = value->loop && value->parts[0]->kind == VALUE_SCALAR;
    if (is_recipe && value->kind == VALUE_SEQUENCE)
        name = &ir_variable_of(value->parts[0]->node)->next->name;
    if (is_recipe && value->kind == VALUE_TRACE && !is_parameter)
        value->loop->variables.items[value->parts[0]->node->variable].name = pattern->name;
    else if (!*name || (is_better && !(value->node && value->node->op == IR_PARAMETER)))
        *name = pattern->name;
}

static unsigned leap_length(const struct environment *from)
{
    return from->pattern->depth - from->leap->pattern->depth;
}

static const struct environment *leap_from_inside(const struct environment *outer)
{
    return leap_length(outer) == leap_length(outer->leap) ? outer->leap->leap : outer;
}

static const struct environment *bind(struct lowering *lowering, const struct environment *outer,
                                      const struct ast *pattern, struct value *value,
                                      bool is_parameter)
{
    if (pattern->kind == AST_TUPLE) {
        lowering->steps += pattern->children.count;
        for (size_t i = 0; i < pattern->children.count; i++)
            outer = bind(lowering, outer, ast_child(pattern, i),
                         is_missing(value) ? value : value->parts[i], is_parameter);
        return outer;
    }
    if (strcmp(pattern->name, "_") == 0)
        return outer;
    if (!is_parameter || (value->kind == VALUE_SCALAR &&
                          (value->node->op == IR_CARRIED || value->node->op == IR_LOOKUP)))
        give_name(value, pattern, is_parameter);
    struct environment *environment = NEW(lowering->work, struct environment);
    *environment =
        (struct environment){pattern, value, outer, outer ? leap_from_inside(outer) : environment};
    return environment;
}

static struct value *look_up(const struct environment *environment, const struct ast *binder)
{
    while (environment->pattern != binder)
        environment = environment->leap->pattern->depth >= binder->depth ? environment->leap
                                                                         : environment->outer;
    return environment->value;
}

/* The value of the block's last item, after its bindings and samples. */
static struct value *evaluate_block(struct lowering *lowering, const struct ast *block,
                                    const struct environment *environment)
{
    for (size_t i = 0; i + 1 < block->children.count; i++) {
        const struct ast *item = ast_child(block, i);
        struct value *value = evaluate(lowering, ast_child(item, 1), environment);
        if (item->kind == AST_SAMPLE)
            value = lower_sample(lowering, value);
        environment = bind(lowering, environment, ast_child(item, 0), value, false);
    }
    return evaluate(lowering, LAST(block->children), environment);
}

struct value *lower_sample(struct lowering *lowering, struct value *distribution)
{
    if (is_missing(distribution))
        return distribution;
    lower_enter(lowering);
    const struct span *outer_site = lowering->graph->span;
    lowering->graph->span = distribution->site;
    struct value *result;
    if (distribution->kind == VALUE_BLOCK) {
        result = lower_sample(
            lowering, evaluate_block(lowering, distribution->ast, distribution->environment));
    } else if (distribution->kind == VALUE_EITHER) {
        struct value *yes = lower_sample(lowering, distribution->parts[1]);
        result = lift_choice(lowering, distribution->parts[0], yes,
                             lower_sample(lowering, distribution->parts[2]));
    } else {
        result = lower_sample_builtin(lowering, distribution);
    }
    lowering->graph->span = outer_site;
    return lower_leave(lowering, result);
}

static struct value *suspend(struct lowering *lowering, enum value_kind kind, const struct ast *ast,
                             const struct environment *environment)
{
    struct value *value = value_new(lowering, kind, NULL, 0);
    value->ast = ast;
    value->environment = environment;
    return value;
}

static struct value *apply_closure(struct lowering *lowering, const struct value *closure,
                                   struct value *argument)
{
    const struct ast *lambda = closure->ast;
    const struct environment *environment =
        bind(lowering, closure->environment, ast_child(lambda, closure->count), argument, true);
    if (closure->count + 2 == lambda->children.count)
        return evaluate(lowering, LAST(lambda->children), environment);
    struct value *partial = suspend(lowering, VALUE_CLOSURE, lambda, environment);
    partial->count = closure->count + 1;
    return partial;
}

struct value *lower_apply(struct lowering *lowering, struct value *function, struct value *argument)
{
    if (is_missing(function))
        return function;
    lower_enter(lowering);
    void **place = map_place_of_pair(lowering->work, &lowering->applications, function, argument);
    if (*place)
        return lower_leave(lowering, *place);
    if (lowering->attempt && lowering->attempt->may_be_empty)
        PUSH(lowering->work, lowering->tentative, place);
    if (lowering->is_in_filter)
        *map_place_of_pair(lowering->work, &lowering->applied, function, NULL) = function;
    if (function->times)
        *place = lower_with_times(lowering, function->times,
                                  lower_apply(lowering, function->without_times, argument));
    else if (function->kind == VALUE_CLOSURE)
        *place = apply_closure(lowering, function, argument);
    else if (function->kind == VALUE_BUILTIN)
        *place = lower_apply_builtin(lowering, function, argument);
    else if (function->kind == VALUE_POINTWISE)
        *place = lift_apply(lowering, function, argument);
    else
        *place = trace_at(lowering, function, argument->node);
    return lower_leave(lowering, *place);
}

struct value *lower_definition(struct lowering *lowering, const struct definition *definition)
{
    struct value **value = &lowering->definitions[definition->index];
    if (!definition->body)
        return lower_builtin(lowering, definition->builtin);
    /* The prelude's are evaluated anew, so that each `brownian` is blamed on its own caller. */
    if (!*value || (definition->module->is_bundled && value_is_distribution(*value)))
        *value = evaluate(lowering, definition->body, NULL);
    return *value;
}

static struct value *evaluate_children(struct lowering *lowering, const struct ast *ast,
                                       const struct environment *environment)
{
    struct value *tuple = value_new(lowering, VALUE_TUPLE, NULL, ast->children.count);
    for (size_t i = 0; i < tuple->count; i++)
        tuple->parts[i] = evaluate(lowering, ast_child(ast, i), environment);
    return tuple;
}

static struct value *evaluate_compound(struct lowering *lowering, const struct ast *ast,
                                       const struct environment *environment)
{
    struct value *children = evaluate_children(lowering, ast, environment),
                 **parts = children->parts;
    switch (ast->kind) {
    case AST_APPLY:
        for (size_t i = 1; i < children->count; i++)
            parts[0] = lower_apply(lowering, parts[0], parts[i]);
        return parts[0];
    case AST_IF:
        return lift_choice(lowering, parts[0], parts[1], parts[2]);
    case AST_FIELD:
        return lift_operate(
            lowering, (struct operation){.kind = OPERATION_FIELD, .field = ast->name}, parts, 1);
    case AST_MEMBER:
        return parts[0];
    case AST_RECORD:
        children->kind = VALUE_RECORD;
        children->ast = ast;
        return children;
    case AST_VECTOR:
        return vector_of(lowering, parts, children->count);
    case AST_INDEX:
        return lift_operate(lowering, (struct operation){.kind = OPERATION_INDEX}, parts, 2);
    default:
        return children;
    }
}

static struct value *number(struct lowering *lowering, const struct ast *ast)
{
    if (!lowering->request.options.numbers_are_inputs || ast->span.source->is_bundled)
        return value_scalar(lowering, ir_constant(lowering->graph, IR_REAL, ast->number));
    void **place = map_place_of_pair(lowering->work, &lowering->literals, ast, NULL);
    if (!*place) {
        struct ir_node literal = {.op = IR_LITERAL,
                                  .type = IR_REAL,
                                  .serial = lowering->literals.count,
                                  .number = ast->number};
        *place = value_scalar(lowering, ir_add(lowering->graph, literal));
    }
    return *place;
}

static struct value *evaluate_here(struct lowering *lowering, const struct ast *ast,
                                   const struct environment *environment)
{
    switch (ast->kind) {
    case AST_NUMBER:
        return number(lowering, ast);
    case AST_NAME:
        return ast->binder ? look_up(environment, ast->binder)
                           : lower_definition(lowering, ast->definition);
    case AST_BUILTIN:
        return lower_builtin(lowering, ast->builtin);
    case AST_LAMBDA:
        return suspend(lowering, VALUE_CLOSURE, ast, environment);
    case AST_DO:
        return suspend(lowering, VALUE_BLOCK, ast, environment);
    case AST_LET:
        return evaluate_block(lowering, ast, environment);
    default:
        return evaluate_compound(lowering, ast, environment);
    }
}

static struct value *evaluate(struct lowering *lowering, const struct ast *ast,
                              const struct environment *environment)
{
    lower_enter(lowering);
    const struct span *outer_site = lowering->graph->span;
    if (!ast->span.source->is_bundled)
        lowering->graph->span = &ast->span;
    struct value *value = evaluate_here(lowering, ast, environment);
    lowering->graph->span = outer_site;
    return lower_leave(lowering, value);
}
