/* Types that are written down rather than inferred: signatures, and those of the built-ins. */
#include <stdlib.h>
#include <string.h>

#include "base/diagnostic.h"
#include "types/checker.h"

struct field {
    const struct ast *member;
    struct type *type;
};

static int compare_fields(const void *a, const void *b)
{
    const struct ast *first = ((const struct field *)a)->member;
    const struct ast *second = ((const struct field *)b)->member;
    int order = strcmp(first->name, second->name);
    return order ? order
                 : (first->span.begin > second->span.begin) -
                       (first->span.begin < second->span.begin);
}

struct type *type_of_record(struct checker *checker, const struct ast *record, struct type **types)
{
    size_t count = record->children.count;
    struct field *fields = NEW_ARRAY(checker->work, struct field, count);
    for (size_t i = 0; i < count; i++)
        fields[i] = (struct field){ast_child(record, i), types[i]};
    qsort(fields, count, sizeof *fields, compare_fields);

    struct type *type = type_new(checker->work, TYPE_RECORD, count);
    type->field_names = NEW_ARRAY(checker->work, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const struct ast *member = fields[i].member;
        if (i && strcmp(member->name, fields[i - 1].member->name) == 0)
            fail(checker->work, ERROR_NAME, member->span, NULL, "the field `%s` is given twice",
                 member->name);
        type->field_names[i] = member->name;
        type->parts[i] = fields[i].type;
    }
    return type;
}

static struct type *variable_named(struct checker *checker, const char *name,
                                   struct type_names *names)
{
    void **place = map_place_of_name(checker->work, &names->by_name, name);
    if (!*place) {
        struct type *variable = type_new(checker->work, names->kind, 0);
        variable->name = name;
        variable->level = LEVEL_GENERIC;
        PUSH(checker->work, names->variables, variable);
        *place = variable;
    }
    return *place;
}

static const struct named_type {
    const char *name;
    enum element element; /* ELEMENT_ANY if it takes an argument */
    bool is_trace, is_dist;
} named_types[] = {
    {"Real", .element = ELEMENT_REAL},
    {"Time", .element = ELEMENT_REAL},
    {"Duration", .element = ELEMENT_REAL},
    {"Bool", .element = ELEMENT_BOOL},
    {"Boolean", .element = ELEMENT_BOOL},
    {"Trace", .is_trace = true},
    {"Dist", .is_dist = true},
    {"Process", .is_trace = true, .is_dist = true},
};

static const struct named_type *find_named_type(struct work *work, const struct ast *ast)
{
    struct spelling spelling = {.written = ast->name};
    for (size_t i = 0; i < COUNT_OF(named_types); i++) {
        if (strcmp(named_types[i].name, ast->name) == 0)
            return &named_types[i];
        spelling_consider(&spelling, named_types[i].name);
    }
    fail(work, ERROR_TYPE, ast->span, spelling_hint(work, &spelling, "every number is a `Real`"),
         "there is no type named `%s`", ast->name);
}

static struct type *type_of_name(struct checker *checker, const struct ast *ast,
                                 struct type_names *names)
{
    struct work *work = checker->work;
    bool is_capital = ast->name[0] >= 'A' && ast->name[0] <= 'Z';
    if (!is_capital && !ast->children.count)
        return variable_named(checker, ast->name, names);

    const struct named_type *named = find_named_type(work, ast);
    if (named->element && ast->children.count)
        fail(work, ERROR_TYPE, ast->span, "parameter types are joined by `->`",
             "`%s` takes no argument", ast->name);
    if (named->element)
        return type_plain(work, named->element);
    if (!ast->children.count)
        fail(work, ERROR_TYPE, ast->span, text_format(work, "write `%s Real`", ast->name),
             "`%s` needs the type of its values", ast->name);
    struct type *type = type_of_signature(checker, ast_child(ast, 0), names);
    type = named->is_trace ? type_trace(work, type) : type;
    return named->is_dist ? type_around(work, TYPE_DIST, type) : type;
}

struct type *type_of_signature(struct checker *checker, const struct ast *ast,
                               struct type_names *names)
{
    if (ast->kind == AST_NAME)
        return type_of_name(checker, ast, names);
    if (ast->kind == AST_MEMBER)
        return type_of_signature(checker, ast_child(ast, 0), names);

    enum type_kind kind = ast->kind == AST_ARROW    ? TYPE_FUNCTION
                          : ast->kind == AST_VECTOR ? TYPE_VECTOR
                                                    : TYPE_TUPLE;
    struct type *type = type_new(checker->work, kind, ast->children.count);
    for (size_t i = 0; i < type->count; i++)
        type->parts[i] = type_of_signature(checker, ast_child(ast, i), names);
    return ast->kind == AST_RECORD ? type_of_record(checker, ast, type->parts) : type;
}

static struct type *generic_variable(struct checker *checker, enum element element)
{
    struct type *variable = type_fresh(checker, (struct demands){.element = element});
    variable->level = LEVEL_GENERIC;
    return variable;
}

static struct scheme *constrained_function(struct checker *checker, enum constraint_kind kind,
                                           unsigned arity, enum element operands,
                                           enum element result)
{
    struct work *work = checker->work;
    struct constraint *constraint = NEW(work, struct constraint);
    *constraint = (struct constraint){.kind = kind, .result = generic_variable(checker, result)};
    struct scheme *scheme = NEW(work, struct scheme);
    *scheme = (struct scheme){.type = constraint->result, .is_general = true};
    PUSH(work, scheme->constraints, constraint);
    for (unsigned i = 0; i < arity; i++) {
        PUSH(work, constraint->operands, generic_variable(checker, operands));
        scheme->type = type_function(work, LAST(constraint->operands), scheme->type);
    }
    return scheme;
}

struct scheme *scheme_of_operator(struct checker *checker, enum builtin builtin)
{
    enum builtin_family family = builtin_info(builtin)->family;
    bool takes_bool = family == FAMILY_LOGIC || family == FAMILY_INDICATOR;
    bool gives_bool = family == FAMILY_LOGIC || family == FAMILY_COMPARISON;
    return constrained_function(checker, CONSTRAINT_JOIN, builtin_info(builtin)->arity,
                                takes_bool ? ELEMENT_BOOL : ELEMENT_REAL,
                                gives_bool ? ELEMENT_BOOL : ELEMENT_REAL);
}

struct scheme *scheme_of_builtin(struct checker *checker, const struct definition *definition)
{
    enum builtin builtin = definition->builtin;
    enum builtin_family family = builtin_info(builtin)->family;
    if (family == FAMILY_PROJECTION)
        return constrained_function(checker,
                                    builtin == BUILTIN_FIRST ? CONSTRAINT_FIRST : CONSTRAINT_SECOND,
                                    1, ELEMENT_ANY, ELEMENT_ANY);
    if (family == FAMILY_LIFTER) {
        struct work *work = checker->work;
        struct scheme *lifted =
            constrained_function(checker, CONSTRAINT_JOIN, 1, ELEMENT_REAL, ELEMENT_REAL);
        lifted->type =
            type_function(work, type_trace(work, type_plain(work, ELEMENT_REAL)), lifted->type);
        return lifted;
    }
    if (family != FAMILY_DECLARED && family != FAMILY_STATEFUL)
        return scheme_of_operator(checker, builtin);

    struct type_names names = {.kind = TYPE_VARIABLE};
    struct scheme *scheme =
        scheme_monomorphic(checker, type_of_signature(checker, definition->signature, &names));
    scheme->is_general = true;
    if (family == FAMILY_STATEFUL)
        variable_named(checker, "a", &names)->demands.is_state = true;
    if (builtin == BUILTIN_FILTER)
        variable_named(checker, "b", &names)->demands.is_state = true;
    return scheme;
}
