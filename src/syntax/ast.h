/* The syntax tree. Expressions, patterns, types and items share one kind of node. */
#ifndef SPL_SYNTAX_AST_H
#define SPL_SYNTAX_AST_H

#include "base/map.h"
#include "base/source.h"
#include "syntax/builtins.h"

/* The comments list each kind's children. */
enum ast_kind {
    AST_NUMBER,
    AST_NAME,
    AST_BUILTIN,
    AST_APPLY,  /* function, arguments... */
    AST_LAMBDA, /* patterns..., body */
    AST_IF,     /* condition, then, else */
    AST_LET,    /* bindings..., body */
    AST_DO,     /* bindings and samples..., distribution */
    AST_TUPLE,  /* components... */
    AST_VECTOR, /* elements... */
    AST_RECORD, /* members... */
    AST_FIELD,  /* record */
    AST_INDEX,  /* vector, index */

    AST_MEMBER,    /* value */
    AST_BINDING,   /* pattern, value */
    AST_SAMPLE,    /* pattern, distribution */
    AST_ARROW,     /* parameter type, result type */
    AST_SIGNATURE, /* name, type */
    AST_IMPORT_LIBRARY,
    AST_IMPORT_FILE,
    AST_LIST, /* items... */
};

struct ast {
    enum ast_kind kind;
    struct span span;
    LIST(struct ast *) children;
    unsigned height;
    bool is_parenthesised;
    bool is_infix;       /* an application written with an operator */
    bool has_parameters; /* a binding written `f x = ...` */
    bool starts_block;   /* the first binding of a `let` */

    const char *name;
    double number;
    enum builtin builtin;

    /* Resolving points a name at the pattern or the definition that it means. */
    struct ast *binder;
    struct definition *definition;
    unsigned depth;      /* of a pattern's name: how many local names are visible around it */
    struct map *members; /* of a record: each name's place among its children */
    /* Inference keeps the type of a pattern's name here. */
    struct scheme *scheme;
};

struct ast *ast_new(struct work *work, enum ast_kind kind, struct span span);
struct ast *ast_named(struct work *work, enum ast_kind kind, struct span span, const char *name);
struct ast *ast_number(struct work *work, struct span span, double number);
struct ast *ast_builtin(struct work *work, struct span span, enum builtin builtin);

/* These return `parent`, with its span widened. */
struct ast *ast_add(struct work *work, struct ast *parent, struct ast *child);
struct ast *ast_add_all(struct work *work, struct ast *parent, const struct ast *list);

struct ast *ast_pair(struct work *work, enum ast_kind kind, struct ast *first, struct ast *second);
struct ast *ast_recast(struct ast *list, enum ast_kind kind, struct span span);

/* One item in brackets is that item, and several are a tuple. */
struct ast *ast_parenthesise(struct ast *list, struct span span);

struct ast *ast_apply(struct work *work, struct ast *function, struct ast *argument);
/* `left` is NULL for a prefix operator. */
struct ast *ast_operate(struct work *work, struct ast *left, struct ast *operation,
                        struct ast *right);
struct ast *ast_lambda(struct work *work, struct ast *patterns, struct ast *body);
struct ast *ast_define(struct work *work, struct ast *name, struct ast *patterns, struct ast *body);

/* The function that `($)` stands for. */
struct ast *ast_identity(struct work *work, struct span span);

static inline struct ast *ast_child(const struct ast *ast, size_t index)
{
    return ast->children.items[index];
}

/* Whether a name is, or resolved to, that built-in. */
bool ast_is_builtin(const struct ast *ast, enum builtin builtin);

static inline bool ast_is_import(const struct ast *item)
{
    return item->kind == AST_IMPORT_FILE || item->kind == AST_IMPORT_LIBRARY;
}

#endif
