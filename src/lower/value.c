#include "base/bounds.h"
#include "base/diagnostic.h"
#include "lower/lowering.h"

void lower_enter(struct lowering *lowering)
{
    if (++lowering->steps > LIMIT_LOWERING_STEPS)
        fail_limit(lowering->work, *lowering->graph->span,
                   "every function is unfolded; repeat a step with `iterate` or `scan`",
                   "unfolding the program takes more than", LIMIT_LOWERING_STEPS, "steps");
    if (++lowering->depth > LIMIT_CALL_DEPTH)
        fail_limit(lowering->work, *lowering->graph->span, NULL, "calls nest deeper than",
                   LIMIT_CALL_DEPTH, "levels");
}

struct value *lower_leave(struct lowering *lowering, struct value *result)
{
    lowering->depth--;
    return result;
}

struct value *value_new(struct lowering *lowering, enum value_kind kind, struct value *const *parts,
                        size_t count)
{
    struct value *value = NEW(lowering->work, struct value);
    *value = (struct value){
        .kind = kind, .count = count, .length = count, .site = lowering->graph->span};
    value->parts = NEW_ARRAY(lowering->work, struct value *, count);
    for (size_t i = 0; parts && i < count; i++)
        value->parts[i] = parts[i];
    return value;
}

struct value *value_scalar(struct lowering *lowering, struct ir_node *node)
{
    void **place = map_place(lowering->work, &lowering->scalars, &node->id, sizeof node->id);
    if (!*place) {
        struct value *value = value_new(lowering, VALUE_SCALAR, NULL, 0);
        value->node = node;
        *place = value;
    }
    return *place;
}

struct value *value_like(struct lowering *lowering, const struct value *value)
{
    struct value *copy = NEW(lowering->work, struct value);
    *copy = *value;
    copy->parts = NEW_ARRAY(lowering->work, struct value *, value->count);
    copy->stored = NULL;
    return copy;
}

bool value_is_data(const struct value *value)
{
    if (value_is_vector(value))
        return value->kind != VALUE_VECTOR || !value->count || value_is_data(value->parts[0]);
    if (value_is_function(value) || value_is_distribution(value))
        return false;
    for (size_t i = 0; i < value->count; i++)
        if (!value_is_data(value->parts[i]))
            return false;
    return true;
}

void value_fail_missing(struct lowering *lowering)
{
    fail(lowering->work, ERROR_LENGTH, *lowering->graph->span,
         "both branches of an `if` are evaluated; a fold needs no index",
         "this needs an element of a vector that is empty");
}

static enum value_kind family_of(const struct value *value)
{
    return value_is_vector(value)         ? VALUE_VECTOR
           : value_is_function(value)     ? VALUE_CLOSURE
           : value_is_distribution(value) ? VALUE_BLOCK
                                          : value->kind;
}

void value_match_shapes(struct lowering *lowering, struct value *a, struct value *b,
                        const char *whose)
{
    lower_enter(lowering);
    enum value_kind family = family_of(a);
    require_value(lowering, family == family_of(b) &&
                                (family != VALUE_SCALAR || a->node->type == b->node->type));
    ragged_require_same(a, b);
    if (family == VALUE_VECTOR && a->length != b->length)
        fail(lowering->work, ERROR_LENGTH, *lowering->graph->span, NULL,
             "%s must have equal lengths, but one has %zu and another %zu", whose, a->length,
             b->length);
    if (family == VALUE_VECTOR && a->length)
        value_match_shapes(lowering, value_nth(lowering, a, 0), value_nth(lowering, b, 0), whose);
    for (size_t i = 0; (family == VALUE_TUPLE || family == VALUE_RECORD) && i < a->count; i++)
        value_match_shapes(lowering, a->parts[i], value_part_like(a, b, i), whose);
    lower_leave(lowering, a);
}

struct value *value_field(const struct value *record, const char *name)
{
    struct ast **member = map_find_name(record->ast->members, name);
    return record->parts[member - record->ast->children.items];
}

struct value *value_part_like(const struct value *shape, const struct value *value, size_t index)
{
    return shape->ast == value->ast ? value->parts[index]
                                    : value_field(value, ast_child(shape->ast, index)->name);
}

struct value *value_zip(struct lowering *lowering, const struct value *a, const struct value *b,
                        leaf_function *combine, void *data)
{
    lower_enter(lowering);
    if (a->kind == VALUE_SCALAR)
        return lower_leave(lowering,
                           value_scalar(lowering, combine(lowering, a->node, b->node, data)));
    struct value *result = value_like(lowering, a);
    for (size_t i = 0; i < a->count; i++)
        result->parts[i] =
            value_zip(lowering, a->parts[i], value_part_like(a, b, i), combine, data);
    return lower_leave(lowering, result);
}
