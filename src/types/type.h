/* Types, and how they are written. */
#ifndef SPL_TYPES_TYPE_H
#define SPL_TYPES_TYPE_H

#include <limits.h>

#include "base/source.h"

/* The comments list each kind's parts. */
enum type_kind {
    TYPE_VARIABLE,
    TYPE_RIGID, /* a signature's variable, while its definition is checked */
    TYPE_REAL,
    TYPE_BOOL,
    TYPE_TUPLE,    /* components... */
    TYPE_RECORD,   /* fields..., sorted by name */
    TYPE_VECTOR,   /* element */
    TYPE_FUNCTION, /* parameter, result */
    TYPE_DIST,     /* sample */
};

enum element { ELEMENT_ANY, ELEMENT_REAL, ELEMENT_BOOL };

/* What is asked of a type before it is known. */
struct demands {
    enum element element; /* it is a shape of this: an optional trace around vector levels */
    bool no_trace;        /* the shape has no trace */
    bool is_state;        /* it holds no function or distribution */
};

#define LEVEL_GENERIC UINT_MAX

struct type {
    enum type_kind kind;
    size_t count;
    struct type **parts;
    const char **field_names;

    /* Variables only. */
    struct type *link;
    const char *name;
    unsigned level; /* how many generalised bindings enclose its outermost use */
    unsigned rank;  /* the most links that lead to it one after another */
    struct demands demands;
    LIST(struct constraint *) watchers;
};

enum constraint_kind {
    CONSTRAINT_JOIN,   /* the result has the shape of its lifted operands together */
    CONSTRAINT_CHOICE, /* operands: condition, then, else */
    CONSTRAINT_FIELD,  /* these four select from one operand */
    CONSTRAINT_FIRST,
    CONSTRAINT_SECOND,
    CONSTRAINT_INDEX,
};

/* A typing rule that has to wait until more is known. */
struct constraint {
    enum constraint_kind kind;
    struct type *result;
    LIST(struct type *) operands;
    const char *field;
    /* A join has already taken a vector's depth; a selection has already passed a trace. */
    bool is_advanced;
    struct span span;
    bool is_settled, is_queued;
};

typedef LIST(struct constraint *) constraint_list;

struct scheme {
    struct type *type;
    constraint_list constraints;
    bool is_general;        /* if not, every use shares the type */
    struct span first_call; /* if nothing was known of the type before it */
};

struct type *type_new(struct work *work, enum type_kind kind, size_t count);
struct type *type_around(struct work *work, enum type_kind kind, struct type *part);
struct type *type_function(struct work *work, struct type *parameter, struct type *result);
struct type *type_trace(struct work *work, struct type *value);
struct type *type_plain(struct work *work, enum element element);

/* Follows links. It writes nothing, so threads can share a checked program. */
struct type *type_resolve(struct type *type);

/* What is left when function results and vector elements are followed to the end. */
struct type *type_leaf(struct type *type);
enum element type_element(struct type *type);

/* A function of several numbers does not: it reads better with arrows. */
bool type_reads_as_trace(struct type *type);

/* Names variables alike in all the types that it prints. Start from {.work = work}. */
struct type_printer {
    struct work *work;
    LIST(const struct type *) variables;
};

/* An open lifted operand is shown as its element. */
const char *type_print(struct type_printer *printer, struct type *type);
/* As it would stand before an arrow, where `Real -> Real` is `Trace Real`. */
const char *type_print_parameter(struct type_printer *printer, struct type *type);
const char *type_text(struct work *work, struct type *type);

/* As an entry's result, a vector of distributions stands for the distribution of a vector. */
struct type *type_as_result(struct work *work, struct type *type);

#endif
