/* Unification, and the demands that a variable passes on to the type that it becomes. */
#include <string.h>

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "types/checker.h"

struct type *type_fresh(struct checker *checker, struct demands demands)
{
    struct type *type = type_new(checker->work, TYPE_VARIABLE, 0);
    type->level = checker->level;
    type->demands = demands;
    return type;
}

void type_count_step(struct checker *checker, unsigned depth)
{
    if (depth > LIMIT_NESTING)
        fail_limit(checker->work, checker->at, NULL, "a type here nests deeper than", LIMIT_NESTING,
                   "levels");
    if (++checker->steps > LIMIT_TYPE_STEPS)
        fail_limit(checker->work, checker->at, "a type here is huge; signatures keep types small",
                   "checking the types takes more than", LIMIT_TYPE_STEPS, "steps");
}

void constraint_wake(struct checker *checker, struct constraint *constraint)
{
    if (constraint->is_queued || constraint->is_settled)
        return;
    constraint->is_queued = true;
    PUSH(checker->work, checker->queue, constraint);
}

static void wake_watchers(struct checker *checker, struct type *variable)
{
    for (size_t i = 0; i < variable->watchers.count; i++) {
        type_count_step(checker, 0);
        constraint_wake(checker, variable->watchers.items[i]);
    }
    variable->watchers.count = 0;
}

static bool mismatch(struct checker *checker, enum mismatch_kind kind, struct type *expected,
                     struct type *found)
{
    checker->mismatch = (struct mismatch){kind, expected, found};
    return false;
}

static bool demand_of_variable(struct checker *checker, struct type *variable,
                               struct demands demands)
{
    struct demands *held = &variable->demands;
    if (demands.element && held->element && demands.element != held->element)
        return mismatch(checker, MISMATCH_CLASH, type_plain(checker->work, demands.element),
                        variable);
    if ((demands.element && !held->element) || (demands.no_trace && !held->no_trace))
        wake_watchers(checker, variable);
    held->element = held->element ? held->element : demands.element;
    held->no_trace |= demands.no_trace;
    held->is_state |= demands.is_state;
    return true;
}

static bool demand_shape(struct checker *checker, struct type *type, enum element element,
                         bool no_trace)
{
    type = type_resolve(type);
    struct type *whole = type, *plain = type_plain(checker->work, element);
    if (type->kind == TYPE_FUNCTION && !no_trace) {
        if (!type_unify(checker, type_plain(checker->work, ELEMENT_REAL), type->parts[0]))
            return mismatch(checker, MISMATCH_CLASH, plain, whole);
        type = type_resolve(type->parts[1]);
        no_trace = true;
    }
    for (; type->kind == TYPE_VECTOR; no_trace = true)
        type = type_resolve(type->parts[0]);
    if (type->kind == TYPE_VARIABLE)
        return demand_of_variable(checker, type, (struct demands){element, no_trace, false});
    return type->kind == plain->kind || mismatch(checker, MISMATCH_CLASH, plain, type);
}

static bool demand_state(struct checker *checker, struct type *type, unsigned depth)
{
    type_count_step(checker, depth);
    type = type_resolve(type);
    if (type->kind == TYPE_FUNCTION || type->kind == TYPE_DIST)
        return mismatch(checker, MISMATCH_NOT_STATE, type, type);
    if (type->kind == TYPE_VARIABLE || type->kind == TYPE_RIGID)
        type->demands.is_state = true;
    for (size_t i = 0; i < type->count; i++)
        if (!demand_state(checker, type->parts[i], depth + 1))
            return false;
    return true;
}

bool type_demand(struct checker *checker, struct type *type, struct demands demands)
{
    if (demands.element && !demand_shape(checker, type, demands.element, demands.no_trace))
        return false;
    return !demands.is_state || demand_state(checker, type, 0);
}

/* Also brings the type's variables out to the variable's level. */
static bool occurs(struct checker *checker, const struct type *variable, struct type *type,
                   unsigned depth)
{
    type_count_step(checker, depth);
    type = type_resolve(type);
    if (type->kind == TYPE_VARIABLE && type->level > variable->level)
        type->level = variable->level;
    for (size_t i = 0; i < type->count; i++)
        if (occurs(checker, variable, type->parts[i], depth + 1))
            return true;
    return type == variable;
}

static bool bind(struct checker *checker, struct type *variable, struct type *type)
{
    if (occurs(checker, variable, type, 0))
        return mismatch(checker, MISMATCH_INFINITE, variable, type);
    if (!type_demand(checker, type, variable->demands))
        return false;
    variable->link = type;
    if (type->kind == TYPE_VARIABLE && type->rank <= variable->rank)
        type->rank = variable->rank + 1;
    wake_watchers(checker, variable);
    return true;
}

static bool same_constructor(const struct type *a, const struct type *b)
{
    if (a->kind != b->kind || a->count != b->count || a->kind == TYPE_RIGID)
        return false;
    for (size_t i = 0; a->field_names && i < a->count; i++)
        if (strcmp(a->field_names[i], b->field_names[i]) != 0)
            return false;
    return true;
}

/* Of two variables the busier stays, so that its constraints need no waking; or else the one that
 * keeps the chains of links short. */
static bool gives_way(const struct type *a, const struct type *b)
{
    return a->watchers.count == b->watchers.count ? a->rank <= b->rank
                                                  : a->watchers.count < b->watchers.count;
}

static bool unify_at(struct checker *checker, struct type *expected, struct type *found,
                     unsigned depth)
{
    type_count_step(checker, depth);
    expected = type_resolve(expected);
    found = type_resolve(found);
    if (expected == found)
        return true;
    if (expected->kind == TYPE_VARIABLE &&
        (found->kind != TYPE_VARIABLE || gives_way(expected, found)))
        return bind(checker, expected, found);
    if (found->kind == TYPE_VARIABLE) {
        if (bind(checker, found, expected))
            return true;
        struct mismatch inner = checker->mismatch;
        return inner.kind == MISMATCH_CLASH &&
               mismatch(checker, inner.kind, inner.found, inner.expected);
    }
    if (!same_constructor(expected, found))
        return mismatch(checker, MISMATCH_CLASH, expected, found);
    for (size_t i = 0; i < expected->count; i++)
        if (!unify_at(checker, expected->parts[i], found->parts[i], depth + 1))
            return false;
    return true;
}

bool type_unify(struct checker *checker, struct type *expected, struct type *found)
{
    return unify_at(checker, expected, found, 0);
}
