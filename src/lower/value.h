/* What expressions evaluate to while lowering. Only scalars reach the IR; the rest dissolves.
 *
 * The program has been type-checked, so each value has the shape that its use needs, with one
 * exception: an element of an empty vector is a scalar NaN whatever its type. */
#ifndef SPL_LOWER_VALUE_H
#define SPL_LOWER_VALUE_H

#include "ir/ir.h"
#include "syntax/ast.h"

/* The comments list each kind's fields. */
enum value_kind {
    VALUE_SCALAR, /* node */
    VALUE_TUPLE,  /* parts */
    VALUE_RECORD, /* parts, and ast for their names */

    VALUE_FLAG, /* in a template, a Bool that is kept as 0 or 1: parts */

    /* Vectors, which all have a length. A template has the shape of an element, and its scalars
     * stand for that part of every element. */
    VALUE_VECTOR,   /* parts; the only kind that is short, or holds functions or distributions */
    VALUE_RANGE,    /* 0, 1, 2, ... */
    VALUE_SEQUENCE, /* loop, and in `parts` a template of its variables */
    VALUE_VIEW,     /* in `parts` a template of tables, and in `node` its row in them */
    VALUE_GUARDED,  /* in `parts` a vector, which has no value if the point `node` is -1 */

    VALUE_CLOSURE,   /* ast, environment, and in `count` the parameters already bound */
    VALUE_BUILTIN,   /* builtin, and in `parts` the arguments so far */
    VALUE_POINTWISE, /* operation, on `parts` of which some are functions */
    VALUE_TRACE,     /* loop, and in `parts` its carried state */

    VALUE_BLOCK,  /* a `do` block: ast, environment */
    VALUE_DRAW,   /* a built-in distribution: builtin, parts */
    VALUE_EITHER, /* parts: a condition and two distributions */
};

/* Something that lifts over traces. The first three also lift over vectors. */
struct operation {
    enum {
        OPERATION_IR,
        OPERATION_APPLY,
        OPERATION_CHOOSE,
        OPERATION_COMPONENT,
        OPERATION_FIELD,
        OPERATION_INDEX,
    } kind;
    enum ir_op op;
    size_t component;
    const char *field;
    struct value *function;
};

struct environment {
    const struct ast *pattern;
    struct value *value;
    const struct environment *outer;
    /* Further out by skew-binary distances, which makes a search logarithmic. The outermost has
     * itself. */
    const struct environment *leap;
};

/* The length of a ragged vector, in the current steps of the loops around it. */
struct extent {
    struct ir_node *length, *end; /* as a real, and as a point */
    size_t least, most;
    struct attempt *attempt; /* the innermost of those loops */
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
    struct ir_loop *loop;
    size_t length;               /* of a ragged vector, with its padding */
    const struct extent *extent; /* NULL unless it is ragged */
    bool is_scan;
    bool is_whole;        /* a view of whole tables, laid out as value_stored would */
    bool is_series;       /* a vector of a trace's values at the sample times */
    struct value *stored; /* kept, so that it is stored once */
    struct value *times, *without_times; /* of a function under `withTimes` */

    const struct span *site; /* where the user's program made it */
    const char *name;
};

/* A vector of at most this length is unrolled, so that its elements live in registers. */
enum { SHORT_VECTOR = 4 };

/* For a value whose type is no scalar: whether it came out of an empty vector. */
static inline bool is_missing(const struct value *value)
{
    return value->kind == VALUE_SCALAR;
}

static inline bool value_is_vector(const struct value *value)
{
    return value->kind >= VALUE_VECTOR && value->kind <= VALUE_GUARDED;
}

static inline bool value_is_function(const struct value *value)
{
    return value->kind >= VALUE_CLOSURE && value->kind <= VALUE_TRACE;
}

static inline bool value_is_distribution(const struct value *value)
{
    return value->kind >= VALUE_BLOCK;
}

#endif
