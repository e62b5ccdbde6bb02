/* What expressions evaluate to while lowering. Only scalars reach the IR; the rest dissolves.
 *
 * The program has been type-checked, so code here takes each value to have the shape it needs. */
#ifndef SPL_LOWER_VALUE_H
#define SPL_LOWER_VALUE_H

#include "ir/ir.h"
#include "syntax/ast.h"

/* The comments list each kind's fields. */
enum value_kind {
    VALUE_SCALAR, /* node */
    VALUE_TUPLE,  /* parts */
    VALUE_RECORD, /* parts, and ast for their names */

    VALUE_CLOSURE,   /* ast, environment, and in `count` the parameters already bound */
    VALUE_BUILTIN,   /* builtin, and in `parts` the arguments so far */
    VALUE_POINTWISE, /* operation, on `parts` of which some are functions */
    VALUE_TRACE,     /* process, and in `parts` its carried state */

    VALUE_BLOCK,  /* a `do` block: ast, environment */
    VALUE_DRAW,   /* a built-in distribution: builtin, parts */
    VALUE_EITHER, /* parts: a condition and two distributions */
};

/* Something that lifts over traces. */
struct operation {
    enum {
        OPERATION_IR,
        OPERATION_CHOOSE,
        OPERATION_COMPONENT,
        OPERATION_FIELD,
    } kind;
    enum ir_op op;
    size_t component;
    const char *field;
};

struct environment {
    const struct ast *pattern;
    struct value *value;
    const struct environment *outer;
};

struct value {
    enum value_kind kind;
    struct value **parts;
    size_t count;
    struct ir_node *node;
    const struct ast *ast;
    const struct environment *environment;
    enum builtin builtin;
    struct operation operation;
    struct ir_loop *process;
    bool is_scan;

    const struct span *site; /* where the user's program made it */
    const char *name;
};

static inline bool value_is_function(const struct value *value)
{
    return value->kind >= VALUE_CLOSURE && value->kind <= VALUE_TRACE;
}

static inline bool value_is_distribution(const struct value *value)
{
    return value->kind >= VALUE_BLOCK;
}

#endif
