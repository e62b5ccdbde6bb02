/* The rules for lifted operations, `if` and selection. Each rule does what it can, and says whether
 * its constraint is settled; one that is not runs again when any of its variables changes. */
#include <stdlib.h>
#include <string.h>

#include "base/diagnostic.h"
#include "types/checker.h"

struct constraint *constraint_add(struct checker *checker, enum constraint_kind kind,
                                  struct type *result, struct span span)
{
    struct constraint *constraint = NEW(checker->work, struct constraint);
    *constraint = (struct constraint){.kind = kind, .result = result, .span = span};
    PUSH(checker->work, checker->open, constraint);
    constraint_wake(checker, constraint);
    return constraint;
}

static void require(struct checker *checker, const struct constraint *constraint,
                    struct type *expected, struct type *found)
{
    if (!type_unify(checker, expected, found))
        explain_constraint(checker, constraint);
}

static void require_shape(struct checker *checker, const struct constraint *constraint,
                          struct type *type, enum element element, bool no_trace)
{
    if (!type_demand(checker, type, (struct demands){element, no_trace, false}))
        explain_constraint(checker, constraint);
}

static void require_plain(struct checker *checker, const struct constraint *constraint,
                          struct type *type)
{
    require(checker, constraint, type_plain(checker->work, type_element(type)), type);
}

/* Makes `type` a trace or a vector, and returns what is inside it. */
static struct type *require_layer(struct checker *checker, const struct constraint *constraint,
                                  struct type *type, enum type_kind layer)
{
    struct work *work = checker->work;
    struct type *inside = type_fresh(checker, (struct demands){0});
    require(checker, constraint, type,
            layer == TYPE_FUNCTION ? type_trace(work, inside) : type_around(work, layer, inside));
    return inside;
}

static struct type *operand(const struct constraint *constraint, size_t index)
{
    return type_resolve(constraint->operands.items[index]);
}

static bool any_operand_is(const struct constraint *constraint, enum type_kind kind)
{
    for (size_t i = 0; i < constraint->operands.count; i++)
        if (operand(constraint, i)->kind == kind)
            return true;
    return false;
}

static bool is_plain(const struct type *type)
{
    return type->kind == TYPE_REAL || type->kind == TYPE_BOOL;
}

static bool is_layer(const struct type *type)
{
    return type->kind == TYPE_FUNCTION || type->kind == TYPE_VECTOR;
}

static bool is_solid(const struct type *type)
{
    return type->kind != TYPE_VARIABLE && !is_layer(type);
}

/* Moves the constraint inside a layer of its result, and of each operand that has one. */
static void strip_layer(struct checker *checker, struct constraint *constraint,
                        enum type_kind layer)
{
    constraint->result = require_layer(checker, constraint, constraint->result, layer);
    for (size_t i = 0; i < constraint->operands.count; i++)
        if (operand(constraint, i)->kind == layer)
            constraint->operands.items[i] =
                require_layer(checker, constraint, operand(constraint, i), layer);
    constraint_wake(checker, constraint);
}

static void drop_plain_and_repeated_operands(struct checker *checker, struct constraint *join)
{
    size_t kept = 0;
    for (size_t i = 0; i < join->operands.count; i++) {
        struct type *type = operand(join, i);
        bool is_needed = !is_plain(type);
        for (size_t j = 0; is_needed && j < kept; j++) {
            type_count_step(checker, 0);
            is_needed = join->operands.items[j] != type;
        }
        if (is_needed)
            join->operands.items[kept++] = type;
    }
    join->operands.count = kept;
}

/* Each vector operand has exactly the result's depth; the open ones may yet be plain. */
static bool join_vectors(struct checker *checker, struct constraint *join)
{
    size_t kept = 0;
    for (size_t i = 0; i < join->operands.count; i++) {
        struct type *type = operand(join, i);
        if (type->kind != TYPE_VECTOR) {
            join->operands.items[kept++] = type;
            continue;
        }
        struct type *inside = require_layer(checker, join, join->result, TYPE_VECTOR);
        struct constraint *inner = constraint_add(checker, CONSTRAINT_JOIN, inside, join->span);
        PUSH(checker->work, inner->operands, type->parts[0]);
        join->is_advanced = true;
    }
    join->operands.count = kept;
    return kept == 0;
}

static bool may_become_trace(const struct type *type)
{
    return type->kind == TYPE_VARIABLE && !type->demands.no_trace;
}

static bool join_traces(struct checker *checker, struct constraint *join)
{
    struct type *result = type_resolve(join->result);
    bool has_no_trace = result->kind != TYPE_FUNCTION && !may_become_trace(result);
    bool is_undecided = false;
    for (size_t i = 0; i < join->operands.count; i++) {
        require_shape(checker, join, operand(join, i), type_element(operand(join, i)),
                      has_no_trace);
        is_undecided |= may_become_trace(operand(join, i));
    }

    if (any_operand_is(join, TYPE_FUNCTION)) {
        if (!is_undecided)
            strip_layer(checker, join, TYPE_FUNCTION);
        else if (result->kind != TYPE_FUNCTION)
            require_layer(checker, join, result, TYPE_FUNCTION);
        return false;
    }
    if (is_undecided)
        return false;
    require_shape(checker, join, result, type_element(result), true);
    return join_vectors(checker, join);
}

static bool solve_join(struct checker *checker, struct constraint *join)
{
    drop_plain_and_repeated_operands(checker, join);
    struct type *result = type_resolve(join->result);
    if (is_plain(result)) {
        for (size_t i = 0; i < join->operands.count; i++)
            require_plain(checker, join, operand(join, i));
        return true;
    }
    if (join->operands.count == 0) {
        if (!join->is_advanced)
            require(checker, join, result, type_plain(checker->work, type_element(result)));
        return true;
    }
    if (join->operands.count == 1 && !join->is_advanced) {
        struct type *only = operand(join, 0);
        if (type_element(only) == type_element(result)) {
            require(checker, join, result, only);
            return true;
        }
        if (only->kind == TYPE_VARIABLE && is_layer(result))
            require_layer(checker, join, only, result->kind);
    }
    return join_traces(checker, join);
}

/* With an operand still open, `if` is known to be no more than a join if the others are plain. */
static bool solve_open_choice(struct checker *checker, struct constraint *choice)
{
    struct type *condition = operand(choice, 0), *yes = operand(choice, 1),
                *no = operand(choice, 2);
    enum element element = type_element(yes);
    if (element && type_element(no)) {
        require(checker, choice, type_plain(checker->work, element),
                type_plain(checker->work, type_element(no)));
        if (!is_layer(yes) && !is_layer(no))
            require_shape(checker, choice, choice->result, element, false);
        if (is_plain(condition) + is_plain(yes) + is_plain(no) == 2) {
            choice->kind = CONSTRAINT_JOIN;
            return solve_join(checker, choice);
        }
    }
    if (condition->kind == TYPE_FUNCTION && type_resolve(choice->result)->kind != TYPE_FUNCTION)
        require_layer(checker, choice, choice->result, TYPE_FUNCTION);
    return false;
}

static bool settle_plain_choice(struct checker *checker, const struct constraint *choice)
{
    require_plain(checker, choice, operand(choice, 0));
    require(checker, choice, operand(choice, 1), operand(choice, 2));
    require(checker, choice, choice->result, operand(choice, 1));
    return true;
}

/* A signature's variable is broadcast, so it must never turn out to have the layer itself. */
static void restrict_rigid_branch(struct checker *checker, const struct constraint *choice,
                                  struct type *branch, enum type_kind layer)
{
    if (branch->kind != TYPE_RIGID)
        return;
    if (layer == TYPE_VECTOR)
        fail(checker->work, ERROR_TYPE, choice->span,
             "write `Real` in the signature, or leave the signature out",
             "this `if` works element by element, but `%s` might itself be a vector", branch->name);
    branch->demands.is_state = true;
}

static bool solve_choice(struct checker *checker, struct constraint *choice)
{
    struct type *yes = operand(choice, 1), *no = operand(choice, 2);
    if (is_solid(yes) && is_solid(no))
        require(checker, choice, yes, no);
    bool are_alike = yes == no || (yes->kind == no->kind && yes->kind != TYPE_VARIABLE);
    if (is_solid(type_resolve(choice->result)) || (is_plain(operand(choice, 0)) && are_alike))
        return settle_plain_choice(checker, choice);
    if (any_operand_is(choice, TYPE_VARIABLE))
        return solve_open_choice(checker, choice);
    enum type_kind layer = any_operand_is(choice, TYPE_FUNCTION) ? TYPE_FUNCTION : TYPE_VECTOR;
    restrict_rigid_branch(checker, choice, yes, layer);
    restrict_rigid_branch(checker, choice, no, layer);
    strip_layer(checker, choice, layer);
    return false;
}

/* The simplest type that the selection applies to. */
static struct type *subject_of(struct checker *checker, const struct constraint *selection)
{
    struct work *work = checker->work;
    if (selection->kind == CONSTRAINT_INDEX)
        return type_around(work, TYPE_VECTOR, selection->result);
    if (selection->kind == CONSTRAINT_FIELD) {
        struct type *record = type_around(work, TYPE_RECORD, selection->result);
        record->field_names = NEW(work, const char *);
        record->field_names[0] = selection->field;
        return record;
    }
    struct type *pair = type_new(work, TYPE_TUPLE, 2);
    pair->parts[selection->kind == CONSTRAINT_SECOND] = selection->result;
    pair->parts[selection->kind == CONSTRAINT_FIRST] = type_fresh(checker, (struct demands){0});
    return pair;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool solve_selection(struct checker *checker, struct constraint *selection)
{
    struct type *subject = operand(selection, 0), *result = type_resolve(selection->result);
    if (subject->kind == TYPE_FUNCTION && !selection->is_advanced) {
        selection->is_advanced = true;
        strip_layer(checker, selection, TYPE_FUNCTION);
        return false;
    }
    if (subject->kind == TYPE_VARIABLE) {
        bool may_be_trace = !selection->is_advanced && may_become_trace(subject) &&
                            (result->kind == TYPE_FUNCTION || may_become_trace(result));
        if (may_be_trace || selection->kind == CONSTRAINT_FIELD)
            return false;
    }
    const char **name = selection->field && subject->kind == TYPE_RECORD
                            ? bsearch(&selection->field, subject->field_names, subject->count,
                                      sizeof *name, compare_names)
                            : NULL;
    if (name)
        require(checker, selection, result, subject->parts[name - subject->field_names]);
    else
        require(checker, selection, subject_of(checker, selection), subject);
    return true;
}

static void watch(struct checker *checker, struct constraint *constraint, struct type *type)
{
    type = type_resolve(type);
    if (type->kind == TYPE_VARIABLE &&
        (!type->watchers.count || LAST(type->watchers) != constraint))
        PUSH(checker->work, type->watchers, constraint);
}

void constraints_solve(struct checker *checker)
{
    for (size_t next = 0; next < checker->queue.count; next++) {
        struct constraint *constraint = checker->queue.items[next];
        constraint->is_queued = false;
        if (constraint->is_settled)
            continue;
        type_count_step(checker, 0);

        /* Watching comes first, because a rule may learn something that lets it go further. */
        watch(checker, constraint, constraint->result);
        for (size_t i = 0; i < constraint->operands.count; i++)
            watch(checker, constraint, operand(constraint, i));
        if (constraint->kind == CONSTRAINT_JOIN)
            constraint->is_settled = solve_join(checker, constraint);
        else if (constraint->kind == CONSTRAINT_CHOICE)
            constraint->is_settled = solve_choice(checker, constraint);
        else
            constraint->is_settled = solve_selection(checker, constraint);
    }
    checker->queue.count = 0;
}

/* Makes the open operands plain; with `results`, only those that are not in that set. */
static bool default_operands(struct checker *checker, const struct constraint *constraint,
                             struct map *results)
{
    bool changed = false;
    for (size_t i = 0; !constraint->is_settled && i < constraint->operands.count; i++) {
        struct type *type = operand(constraint, i);
        type_count_step(checker, 0);
        if (type->kind == TYPE_VARIABLE && type->demands.element &&
            (!results || !*map_place_of_pair(checker->work, results, type, NULL))) {
            require_plain(checker, constraint, type);
            constraints_solve(checker);
            changed = true;
        }
    }
    return changed;
}

static bool default_sources(struct checker *checker)
{
    struct map results = {0};
    for (size_t i = 0; i < checker->open.count; i++) {
        struct constraint *constraint = checker->open.items[i];
        if (!constraint->is_settled)
            *map_place_of_pair(checker->work, &results, type_leaf(constraint->result), NULL) =
                constraint;
    }
    bool changed = false;
    for (size_t i = 0; i < checker->open.count; i++)
        changed |= default_operands(checker, checker->open.items[i], &results);
    return changed;
}

void constraints_default(struct checker *checker)
{
    while (default_sources(checker))
        continue;
    for (size_t i = 0; i < checker->open.count; i++) {
        struct constraint *constraint = checker->open.items[i];
        while (default_operands(checker, constraint, NULL))
            continue;
        /* No value reaches a record that is still unknown, and it may need several fields. */
        if (constraint->is_settled || constraint->kind == CONSTRAINT_FIELD)
            continue;
        if (constraint->kind == CONSTRAINT_CHOICE)
            require(checker, constraint, operand(constraint, 1), operand(constraint, 2));
        else if (constraint->kind != CONSTRAINT_JOIN)
            require(checker, constraint, subject_of(checker, constraint), operand(constraint, 0));
        constraints_solve(checker);
    }
    checker->open.count = 0;
}
