/* A lowered graph as a Markov chain: what the future at a date depends on.
 *
 * With the arguments known, maps and folds unroll into terms: the random numbers of one path, in
 * which equal expressions are one term. The leaves are the variables of processes at fixed times,
 * and the samples that are drawn outside any process. A term's date is that of its latest leaf.
 *
 * The state at a date has two parts: the variables from which the later leaves go on, and the terms
 * up to that date that later terms use.
 *
 * Terms are made on demand, so the graph may still be growing. */
#ifndef SPL_CHAIN_CHAIN_H
#define SPL_CHAIN_CHAIN_H

#include "ir/evaluate.h"
#include "ir/ir.h"

struct chain;
struct chain_term;
struct chain_future;

/* A term, a table, or else a constant. A point of the grid is its time. */
struct chain_value {
    struct chain_term *term;
    const struct chain_value *table;
    double number;
};

/* A table may also be one term, which then stands for each of its elements. */
static inline struct chain_value chain_element(struct chain_value value, size_t index)
{
    return value.table ? value.table[index] : value;
}

struct chain_request {
    const struct ir_graph *graph;
    const union ir_cell *arguments; /* nothing is known of the parameters after these */
    size_t argument_count;
    /* It is called on meeting a variable of a loop that is still open, and does not return. */
    void (*meets_open_loop)(void *data, const struct ir_loop *loop);
    /* If it is set, it may give a node's value in the chain's place, and returns whether it has.
     * Terms then keep all their arguments, so that they can be computed. */
    bool (*intercept)(void *data, const struct ir_node *node, struct chain_value *value);
    void *data;
};

/* One number of a state: a node, or else a variable of a process at the state's date. */
struct chain_number {
    struct ir_node *node;
    struct ir_loop *process;
    size_t variable, element;
    bool is_logarithm;   /* the program uses the variable's exponential, as of a stock */
    const double *steps; /* by depth, those of the sequences that it depends on */
};

struct chain_state {
    LIST(struct chain_number) numbers;
    bool is_partial;  /* the future depends on more, such as a trace at a random time */
    bool is_in_doubt; /* it tests a sample that may be a time, of which nothing tells */
};

struct chain *chain_new(struct chain_request request);

/* Has a fit's value count as one function of its state, whatever it is computed by. `payoff` is
 * NULL for a forecast. */
void chain_note_fit(struct chain *chain, const struct ir_node *value, ir_node_list state,
                    struct ir_node *payoff);
/* Has a node count as another, from which it differs only where that is not finite. */
void chain_note_same(struct chain *chain, const struct ir_node *node, struct ir_node *same);
/* Forgets all terms, which may have come from a loop that is given up. */
void chain_restart(struct chain *chain);

/* The step at which `chain_evaluate` takes a sequence that is still open. */
void chain_set_step(struct chain *chain, const struct ir_loop *loop, size_t step);
struct chain_value chain_evaluate(struct chain *chain, struct ir_node *node);

/* Numbers that someone sees at a date. */
struct chain_sight {
    double date;
    const struct chain_value *values;
    size_t count;
    size_t listed; /* by the program; after those come a payoff, or the weights of a forecast */
    bool ends_with_payoff; /* only the paths matter on which the last one is not 0 */
};

/* Numbers that are yet to come, at first none. `sights` has all that is ever seen, in the order of
 * its dates. A state stops at `most + 1` numbers. Only the chain's latest future may be used. */
struct chain_future *chain_future_new(struct chain *chain, const struct chain_sight *sights,
                                      size_t count, size_t most);
void chain_future_add(struct chain_future *future, struct chain_value value);
/* The same, for a future that is this one number and is wanted at one date. That may need less. */
void chain_future_set(struct chain_future *future, struct chain_value value, double date);
bool chain_is_known(const struct chain_future *future, struct chain_value value, double date);

/* What the future depends on at a sight's date, other than through its numbers. All of that is
 * known then. The dates of successive calls may not rise. */
struct chain_state chain_state_at(struct chain_future *future, struct chain_sight sight);

#endif
