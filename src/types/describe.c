/* A scheme may hold constraints that no signature can express. It is shown as the simplest type
 * that meets them: `(a, b) -> a` for a function that takes `first` of its argument. */
#include "types/describe.h"

#include <string.h>

#include "base/text.h"
#include "types/checker.h"

typedef bool type_test(const struct type *type);

static bool holds(struct checker *checker, struct type *type, type_test *test, unsigned depth)
{
    type_count_step(checker, depth);
    type = type_resolve(type);
    bool is_found = test(type);
    for (size_t i = 0; i < type->count && !is_found; i++)
        is_found = holds(checker, type->parts[i], test, depth + 1);
    return is_found;
}

static bool is_open_operand(const struct type *type)
{
    return type->kind == TYPE_VARIABLE && type->demands.element != ELEMENT_ANY;
}

static bool is_function(const struct type *type)
{
    return type->kind == TYPE_FUNCTION;
}

static bool is_distribution(const struct type *type)
{
    return type->kind == TYPE_DIST;
}

static spl_form form_of(struct checker *checker, struct type *type)
{
    type = type_as_result(checker->work, type);
    if (type->kind == TYPE_FUNCTION)
        return SPL_FORM_FUNCTION;
    bool is_random = type->kind == TYPE_DIST;
    struct type *sample = is_random ? type->parts[0] : type;
    if (holds(checker, sample, is_distribution, 0))
        return SPL_FORM_OTHER;
    if (holds(checker, sample, is_function, 0))
        return is_random ? SPL_FORM_PROCESS : SPL_FORM_OTHER;
    return is_random ? SPL_FORM_DISTRIBUTION : SPL_FORM_PLAIN;
}

/* The record of all the fields that are asked of `subject`. */
static struct type *record_for(struct checker *checker, const struct type *subject)
{
    constraint_list open = checker->open;
    struct type *record = type_new(checker->work, TYPE_RECORD, open.count);
    const char **names = record->field_names = NEW_ARRAY(checker->work, const char *, open.count);
    record->count = 0;
    for (size_t i = 0; i < open.count; i++) {
        const struct constraint *selection = open.items[i];
        if (selection->kind != CONSTRAINT_FIELD ||
            type_resolve(selection->operands.items[0]) != subject)
            continue;
        size_t place = 0;
        while (place < record->count && strcmp(names[place], selection->field) < 0)
            place++;
        if (place < record->count && strcmp(names[place], selection->field) == 0) {
            type_unify(checker, record->parts[place], selection->result);
            continue;
        }
        for (size_t j = record->count++; j > place; j--) {
            names[j] = names[j - 1];
            record->parts[j] = record->parts[j - 1];
        }
        names[place] = selection->field;
        record->parts[place] = selection->result;
    }
    return record;
}

static struct type *pair_for(struct checker *checker, const struct constraint *selection)
{
    struct type *pair = type_new(checker->work, TYPE_TUPLE, 2);
    bool is_second = selection->kind == CONSTRAINT_SECOND;
    pair->parts[is_second] = selection->result;
    pair->parts[!is_second] = type_fresh(checker, (struct demands){0});
    return pair;
}

/* A guess that does not unify is left out: this only shapes what is shown. */
static void meet_plainly(struct checker *checker, const struct constraint *constraint)
{
    struct type *const *operands = constraint->operands.items;
    switch (constraint->kind) {
    case CONSTRAINT_JOIN:
        break;
    case CONSTRAINT_CHOICE:
        type_unify(checker, operands[1], operands[2]);
        type_unify(checker, constraint->result, operands[1]);
        break;
    case CONSTRAINT_FIELD:
        if (type_resolve(operands[0])->kind == TYPE_VARIABLE)
            type_unify(checker, operands[0], record_for(checker, type_resolve(operands[0])));
        break;
    case CONSTRAINT_FIRST:
    case CONSTRAINT_SECOND:
        type_unify(checker, operands[0], pair_for(checker, constraint));
        break;
    case CONSTRAINT_INDEX:
        type_unify(checker, operands[0],
                   type_around(checker->work, TYPE_VECTOR, constraint->result));
        break;
    }
}

/* As written, since inference forgets that a Real was called Time; but on one line. */
static const char *signature_text(struct work *work, const struct ast *signature)
{
    struct text text = {.work = work};
    const char *word = span_text(work, signature->span);
    while (*word) {
        bool is_comment = strncmp(word, "--", 2) == 0;
        size_t length = strcspn(word, is_comment ? "\n" : " \t\n");
        if (!is_comment)
            text_add(&text, "%s%.*s", text.length ? " " : "", (int)length, word);
        word += length;
        word += strspn(word, " \t\n");
    }
    return text_string(&text);
}

struct description describe_definition(struct work *work, const struct definition *definition)
{
    struct checker checker = {.work = work, .at = definition->span};
    struct type *type = scheme_instantiate(&checker, definition->scheme, definition->span);
    struct description description = {.form = form_of(&checker, type)};
    for (struct type *rest = type_resolve(type); rest->kind == TYPE_FUNCTION;
         rest = type_resolve(rest->parts[1]))
        description.is_lifted |= is_open_operand(type_resolve(rest->parts[0]));

    if (definition->signature) {
        description.type = signature_text(work, definition->signature);
        return description;
    }
    for (size_t i = 0; i < checker.open.count; i++)
        if (!checker.open.items[i]->is_settled)
            meet_plainly(&checker, checker.open.items[i]);
    description.type = type_text(work, type);
    return description;
}
