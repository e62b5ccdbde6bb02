/* Generalising a definition's type together with its open constraints, and making fresh copies. */
#include "base/bounds.h"
#include "base/diagnostic.h"
#include "types/checker.h"

struct scheme *scheme_monomorphic(struct checker *checker, struct type *type)
{
    struct scheme *scheme = NEW(checker->work, struct scheme);
    scheme->type = type;
    return scheme;
}

/* What flattening knows of a variable. */
struct role {
    struct constraint *producer; /* the join whose result it is */
    bool is_pinned;              /* it matters outside the chain of joins */
    bool is_consumed;
    const struct constraint *last_visitor;
};

static struct role *role_of(struct checker *checker, struct map *roles, struct type *type)
{
    void **place = map_place_of_pair(checker->work, roles, type_resolve(type), NULL);
    if (!*place)
        *place = NEW(checker->work, struct role);
    return *place;
}

static void pin(struct checker *checker, struct map *roles, struct type *type, unsigned depth)
{
    type_count_step(checker, depth);
    type = type_resolve(type);
    if (type->kind == TYPE_VARIABLE)
        role_of(checker, roles, type)->is_pinned = true;
    for (size_t i = 0; i < type->count; i++)
        pin(checker, roles, type->parts[i], depth + 1);
}

static bool is_own_variable(const struct checker *checker, const struct type *type)
{
    return type->kind == TYPE_VARIABLE && type->level > checker->level;
}

static void note_roles(struct checker *checker, struct map *roles, struct constraint *constraint)
{
    bool is_join = constraint->kind == CONSTRAINT_JOIN;
    struct type *result = type_resolve(constraint->result);
    struct role *role = role_of(checker, roles, result);
    if (!is_join || constraint->is_advanced || role->producer ||
        !is_own_variable(checker, result) || result->demands.is_state)
        pin(checker, roles, result, 0);
    else
        role->producer = constraint;

    for (size_t i = 0; i < constraint->operands.count; i++) {
        struct type *operand = type_resolve(constraint->operands.items[i]);
        if (is_join && operand->kind == TYPE_VARIABLE)
            role_of(checker, roles, operand)->is_consumed = true;
        else
            pin(checker, roles, operand, 0);
    }
}

static bool is_intermediate(const struct role *role)
{
    return role->producer && role->is_consumed && !role->is_pinned;
}

static void inline_intermediates(struct checker *checker, struct map *roles,
                                 struct constraint *join)
{
    size_t kept = 0;
    for (size_t i = 0; i < join->operands.count; i++) {
        type_count_step(checker, 0);
        struct type *operand = join->operands.items[i];
        struct role *role = role_of(checker, roles, operand);
        if (role->last_visitor == join)
            continue;
        role->last_visitor = join;
        if (!is_intermediate(role)) {
            join->operands.items[kept++] = operand;
            continue;
        }
        for (size_t j = 0; j < role->producer->operands.count; j++)
            PUSH(checker->work, join->operands, role->producer->operands.items[j]);
    }
    join->operands.count = kept;
}

/* A formula gives a join for each operator. Merging each chain into one join keeps a scheme from
 * doubling with every definition that builds on it. */
static void flatten_joins(struct checker *checker, struct type *type, size_t first)
{
    struct map roles = {0};
    constraint_list open = checker->open;
    pin(checker, &roles, type, 0);
    for (size_t i = first; i < open.count; i++)
        if (!open.items[i]->is_settled)
            note_roles(checker, &roles, open.items[i]);

    for (size_t i = first; i < open.count; i++) {
        struct constraint *join = open.items[i];
        if (join->is_settled || join->kind != CONSTRAINT_JOIN)
            continue;
        if (is_intermediate(role_of(checker, &roles, join->result))) {
            join->is_settled = true;
        } else {
            inline_intermediates(checker, &roles, join);
            constraint_wake(checker, join);
        }
    }
    constraints_solve(checker);
}

/* Returns whether the type has a generic variable. */
static bool make_generic(struct checker *checker, struct type *type, unsigned depth)
{
    type_count_step(checker, depth);
    type = type_resolve(type);
    bool is_generic = is_own_variable(checker, type);
    if (is_generic)
        type->level = LEVEL_GENERIC;
    for (size_t i = 0; i < type->count; i++)
        is_generic |= make_generic(checker, type->parts[i], depth + 1);
    return is_generic;
}

struct scheme *scheme_generalise(struct checker *checker, struct type *type, size_t first_open)
{
    flatten_joins(checker, type, first_open);
    struct scheme *scheme = scheme_monomorphic(checker, type);
    scheme->is_general = make_generic(checker, type, 0);

    size_t kept = first_open;
    for (size_t i = first_open; i < checker->open.count; i++) {
        struct constraint *constraint = checker->open.items[i];
        if (constraint->is_settled)
            continue;
        bool is_generic = make_generic(checker, constraint->result, 0);
        for (size_t j = 0; j < constraint->operands.count; j++)
            is_generic |= make_generic(checker, constraint->operands.items[j], 0);
        constraint->is_settled = is_generic;
        scheme->is_general |= is_generic;
        if (is_generic)
            PUSH(checker->work, scheme->constraints, constraint);
        else
            checker->open.items[kept++] = constraint;
    }
    checker->open.count = kept;

    if (scheme->constraints.count > LIMIT_OPEN_CONSTRAINTS)
        fail_limit(
            checker->work, checker->at, "give it, or the functions that it uses, a signature",
            "this definition leaves more open than", LIMIT_OPEN_CONSTRAINTS, "lifted operations");
    return scheme;
}

/* Gives the type's own variables to the enclosing definition. Returns whether there were any. */
static bool hand_out(struct checker *checker, struct type *type, unsigned depth)
{
    type_count_step(checker, depth);
    type = type_resolve(type);
    bool has_changed = is_own_variable(checker, type);
    if (has_changed)
        type->level = checker->level;
    for (size_t i = 0; i < type->count; i++)
        has_changed |= hand_out(checker, type->parts[i], depth + 1);
    return has_changed;
}

/* Only a function that is yet to be called has operands that nothing outside can decide. */
static bool awaits_call(struct checker *checker, const struct constraint *constraint)
{
    for (size_t i = 0; i < constraint->operands.count; i++) {
        type_count_step(checker, 0);
        if (is_own_variable(checker, type_resolve(constraint->operands.items[i])))
            return true;
    }
    return false;
}

/* A scheme's constraints are checked at each use, and so never if there is none. Those of
 * operations that the binding itself may perform therefore stay outside it. */
struct scheme *scheme_of_value(struct checker *checker, struct type *type, size_t first_open)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = first_open; i < checker->open.count; i++) {
            struct constraint *constraint = checker->open.items[i];
            if (constraint->is_settled || awaits_call(checker, constraint))
                continue;
            has_changed |= hand_out(checker, constraint->result, 0);
            for (size_t j = 0; j < constraint->operands.count; j++)
                has_changed |= hand_out(checker, constraint->operands.items[j], 0);
        }
    }
    return scheme_generalise(checker, type, first_open);
}

static struct type *copy(struct checker *checker, struct map *copies, struct type *type,
                         unsigned depth)
{
    type_count_step(checker, depth);
    type = type_resolve(type);
    if (!type->count && (type->kind != TYPE_VARIABLE || type->level != LEVEL_GENERIC))
        return type;

    void **place = map_place_of_pair(checker->work, copies, type, NULL);
    if (*place)
        return *place;
    if (type->kind == TYPE_VARIABLE)
        return *place = type_fresh(checker, type->demands);
    struct type *made = type_new(checker->work, type->kind, type->count);
    made->field_names = type->field_names;
    for (size_t i = 0; i < type->count; i++)
        made->parts[i] = copy(checker, copies, type->parts[i], depth + 1);
    return *place = made;
}

struct type *scheme_instantiate(struct checker *checker, const struct scheme *scheme,
                                struct span use)
{
    if (!scheme->is_general)
        return scheme->type;
    struct map copies = {0};
    for (size_t i = 0; i < scheme->constraints.count; i++) {
        const struct constraint *general = scheme->constraints.items[i];
        struct constraint *made =
            constraint_add(checker, general->kind, copy(checker, &copies, general->result, 0), use);
        made->field = general->field;
        made->is_advanced = general->is_advanced;
        for (size_t j = 0; j < general->operands.count; j++)
            PUSH(checker->work, made->operands,
                 copy(checker, &copies, general->operands.items[j], 0));
    }
    struct type *type = copy(checker, &copies, scheme->type, 0);
    constraints_solve(checker);
    return type;
}
