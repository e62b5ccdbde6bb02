/* The state of type inference, shared by the files of this folder.
 *
 * It is Hindley-Milner with levels. Lifting, `if` and selection are constraints that wait on their
 * variables; those still open when a definition is generalised join its scheme. */
#ifndef SPL_TYPES_CHECKER_H
#define SPL_TYPES_CHECKER_H

#include "syntax/program.h"
#include "types/type.h"

enum mismatch_kind {
    MISMATCH_CLASH,
    MISMATCH_INFINITE,
    MISMATCH_NOT_STATE,
};

/* The innermost parts that failed to unify. */
struct mismatch {
    enum mismatch_kind kind;
    struct type *expected, *found;
};

struct checker {
    struct work *work;
    unsigned level;
    constraint_list open, queue;
    struct mismatch mismatch;
    struct span at; /* for errors that belong to no one expression */
    size_t steps;
};

/* unify.c */

struct type *type_fresh(struct checker *checker, struct demands demands);
/* Counts a step of a walk over a type, `depth` levels in, against the limits. */
void type_count_step(struct checker *checker, unsigned depth);
/* These two set `checker->mismatch` when they fail. */
bool type_unify(struct checker *checker, struct type *expected, struct type *found);
bool type_demand(struct checker *checker, struct type *type, struct demands demands);
void constraint_wake(struct checker *checker, struct constraint *constraint);

/* constraints.c */

/* The caller adds the operands, and then solves. */
struct constraint *constraint_add(struct checker *checker, enum constraint_kind kind,
                                  struct type *result, struct span span);
void constraints_solve(struct checker *checker);
/* Settles all open constraints, by taking what is still open to be plain. */
void constraints_default(struct checker *checker);

/* scheme.c */

struct scheme *scheme_monomorphic(struct checker *checker, struct type *type);
/* Call it after leaving the definition's level. It takes the constraints from `first_open` on. */
struct scheme *scheme_generalise(struct checker *checker, struct type *type, size_t first_open);
/* The same for a local value, which is computed whether or not it is used. */
struct scheme *scheme_of_value(struct checker *checker, struct type *type, size_t first_open);
struct type *scheme_instantiate(struct checker *checker, const struct scheme *scheme,
                                struct span use);

/* signature.c */

/* The variables of one signature, by name. Start from {.kind = TYPE_RIGID or TYPE_VARIABLE}. */
struct type_names {
    enum type_kind kind;
    struct map by_name;
    LIST(struct type *) variables;
};

struct type *type_of_signature(struct checker *checker, const struct ast *ast,
                               struct type_names *names);
/* `types` runs parallel to the record's members. */
struct type *type_of_record(struct checker *checker, const struct ast *record, struct type **types);
struct scheme *scheme_of_operator(struct checker *checker, enum builtin builtin);
struct scheme *scheme_of_builtin(struct checker *checker, const struct definition *definition);

/* explain.c: these turn `checker->mismatch` into an error with a hint. */

/* `call` is the application that `ast` is an argument of, or NULL. */
_Noreturn void explain_mismatch(struct checker *checker, const struct ast *ast,
                                const struct ast *call, struct type *expected, struct type *found);
_Noreturn void explain_not_function(struct checker *checker, const struct ast *call,
                                    size_t argument, struct type *found);
_Noreturn void explain_not_distribution(struct checker *checker, const struct ast *ast,
                                        bool is_result, struct type *found);
_Noreturn void explain_constraint(struct checker *checker, const struct constraint *constraint);
/* NULL unless it is a name. */
const struct scheme *scheme_of_callee(const struct ast *ast);

/* culprit.c */

/* The definition, given that many arguments, has a result that holds more than numbers. */
_Noreturn void type_fail_not_numbers(struct checker *checker, const struct definition *definition,
                                     size_t arguments, struct type *result);

#endif
