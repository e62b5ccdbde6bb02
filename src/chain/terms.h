/* What the files of this folder share, with each other and with src/pde, which computes terms. */
#ifndef SPL_CHAIN_TERMS_H
#define SPL_CHAIN_TERMS_H

#include "chain/chain.h"

typedef LIST(struct chain_term *) term_list;
typedef LIST(struct chain_variable *) variable_list;

/* When a variable rises by c, a term rises by c * shift, or grows by a factor of exp (c * degree).
 */
struct response {
    double shift, degree;
};

struct chain_term {
    enum ir_op op;
    size_t id;
    term_list operands;              /* the random ones */
    struct chain_term *root;         /* all its chance comes from this term, which may be itself */
    struct chain_term *series;       /* of a sample: it stands for all those of its `draws` */
    struct chain_variable *variable; /* of a leaf */
    struct chain_number origin;      /* the first node that had this value, if any has */
    double date;                     /* infinite if it cannot be told */
    double bound;                    /* the constant that it compares with, if any */
    unsigned randoms, zeros;         /* a bit for each of the first operands that is so */
    bool is_random;
    bool is_invertible;   /* in each operand, given the others */
    bool is_gate;         /* it is 0, or else invertible with no operand 0 */
    bool is_switch;       /* it is 0 on some paths, as an indicator is */
    bool is_untraced;     /* it depends on more than it lists */
    bool has_sample;      /* it is made from one that no process takes in */
    bool is_toss;         /* it only decides a `bernoulli` or a `poisson` */
    bool is_continuation; /* a rule's value of going on, which scales as its payoff does */

    /* These are for a chain whose request intercepts. */
    LIST(struct chain_value) arguments;
    const struct span *span;
    double earliest; /* the date of its first leaf */
    uint64_t kinds;  /* of all its leaves: bits that the interceptor gives them */
    size_t place;    /* in the list that was last made of it */
    struct term_facts *facts;

    /* A search sets each of these to a mark of its own. */
    size_t seen, rooted, given, open, shown, compared, late, cancelled;
    size_t tested, clipped, told, visit;
    double shown_at, compared_at;
    struct response response;
    bool is_shared, is_threshold;
};

/* A variable of a process or a `while`, with all that its steps reach, in other processes too. */
struct chain_variable {
    size_t id;
    struct chain_number origin;
    LIST(struct chain_variable *) state;    /* those whose previous values are used */
    LIST(struct chain_variable *) followed; /* those of other processes that are read */
    term_list inputs;                       /* the random numbers from outside the loop */
    double date;                            /* the latest of those, and of the initial values */
    bool is_random;
    bool is_untraced;   /* a step reads a trace elsewhere than at its own two ends */
    bool is_cumulative; /* a step only adds to it, and no other variable uses it */
    size_t seen, is_state, tried, cancelled; /* marks, as a term's */
};

struct node_facts {
    bool has_value;
    uint64_t context; /* in which it has */
    struct chain_value value;
    size_t visit;
    ir_node_list state; /* of a fit's value */
    struct ir_node *payoff, *same;
};

struct loop_facts {
    double step; /* of a process, the time */
    struct unrolled **variables;
    const struct chain_value *states; /* of a `while` that is being worked out, by variable */
    const bool *is_derived;           /* by variable */
};

struct chain {
    struct work *work;
    struct chain_request request;
    LIST(struct node_facts) nodes;
    LIST(struct loop_facts) loops;
    struct map terms, variables;
    uint64_t *key; /* room to spell one */
    size_t key_length, term_count, marks, operations;
    unsigned depth;
    const struct span *span; /* of new terms */
};

static inline bool is_random(struct chain_value value)
{
    return value.term && value.term->is_random;
}

static inline bool is_outside(struct ir_scope scope, const struct ir_loop *loop)
{
    return !(scope.depths >> loop->depth);
}

/* terms.c */

/* The term of an operator, which is kept apart from others by `tag`. No operand is a table. */
struct chain_term *term_of(struct chain *chain, enum ir_op op, uint64_t tag,
                           const struct chain_value *operands, size_t count);
/* The same for a node's operator, after folding constants and identities. */
struct chain_value term_simplified(struct chain *chain, enum ir_op op, uint64_t tag,
                                   const struct chain_value operands[IR_MOST_OPERANDS]);
/* Puts operands before their users. */
void terms_sort(term_list terms);
/* Stands for a number of which nothing can be told. */
struct chain_term *term_untraced(struct chain *chain);
/* Makes the term a sample, which that node draws. */
void term_set_sample(struct chain *chain, struct chain_term *term, const struct ir_node *draw);

/* unroll.c */

struct chain_value unroll_node(struct chain *chain, struct ir_node *node);
/* The same, with a table as one term. */
struct chain_value unroll_whole(struct chain *chain, struct ir_node *node);
/* All the values that a read of a sequence could give: as a table, and as one term. */
struct chain_value unroll_store(struct chain *chain, const struct ir_node *read);
struct chain_value unroll_sequence(struct chain *chain, const struct ir_node *read);
/* Works out the result of a `while` on constants, such as a rolled date; false for any other. */
bool unroll_repeat(struct chain *chain, const struct ir_node *node, struct chain_value *value);
/* It tells apart the steps at which the scope's loops stand. */
uint64_t unroll_context(const struct chain *chain, struct ir_scope scope);
/* A loop of the scope whose steps cannot be computed again elsewhere, as they draw; or NULL. */
const struct ir_loop *unroll_unrepeatable(struct ir_scope scope);
/* The steps of the scope's loops, by depth; and putting the loops back at them. */
const double *unroll_steps(const struct chain *chain, struct ir_scope scope);
void unroll_resume(struct chain *chain, struct ir_scope scope, const double *steps);

/* variables.c */

/* A variable of a process at a time, or what a `while` ends with at the time 0. */
struct chain_value variable_read(struct chain *chain, struct ir_loop *loop, size_t index,
                                 struct chain_value time);
/* The variable of which a node in a process's step is the next value, or SIZE_MAX. */
size_t variable_set_by(const struct chain *chain, const struct ir_node *node);

/* parameters.c */

/* Takes as known from the start the samples that are parameters of a process's variable. */
void parameters_show(struct chain *chain, const struct ir_loop *loop, size_t index);

/* samples.c */

/* Marks the terms of the sights that have samples, and sets when each is shown. */
void samples_show(struct chain *chain, const struct chain_sight *sights, size_t count, size_t mark);

/* events.c */

struct events {
    struct chain *chain;
    size_t mark;
    const struct chain_sight *sights; /* those whose listed numbers are yet to be gone through */
    size_t sight_count;
    term_list sides;  /* made of samples, and tested by the future */
    term_list listed; /* the samples that the listed numbers are made from, and their tests */
    term_list pending;
};

/* These take the terms and the variables that are yet to come. */
void events_note_term(struct events *events, const struct chain_term *term);
void events_note_variable(struct events *events, const struct chain_variable *variable);
/* Whether they test a sample that neither the sight nor the carried variables tell of. The
 * past is the known terms that they use. */
bool events_are_in_doubt(struct events *events, const struct chain_future *future, term_list past,
                         variable_list carried, struct chain_sight sight);

/* levels.c */

/* Marks as cancelled each variable whose value at the date does not matter to the target, and the
 * terms that move with it. */
void levels_cancel(struct chain *chain, struct chain_term *target, double date, size_t mark);

/* knowledge.c */

struct knowledge {
    struct work *work;
    size_t mark;
    term_list terms;
};

bool knowledge_has(const struct knowledge *knowledge, const struct chain_term *term);
/* Returns whether it is news. */
bool knowledge_learn(struct knowledge *knowledge, struct chain_value value);
/* A payoff in the money tells the stock, and that no barrier has knocked it out. */
void knowledge_learn_nonzero(struct knowledge *knowledge, struct chain_value value);

#endif
