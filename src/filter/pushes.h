/* Moves particles in the interpreter, with some of their draws *pushed* to where chance would
 * seldom put them: far into a tail, into a narrow case of a choice, or all a little to one side.
 * Each particle gets the weight that makes up for its pushes. */
#ifndef SPL_FILTER_PUSHES_H
#define SPL_FILTER_PUSHES_H

#include "filter/classes.h"
#include "plan/binding.h"

/* What is asked for one particle, and what comes of it. */
struct move {
    size_t rank;       /* among particles that are alike; the first is never pushed */
    bool is_usual;     /* the islands have such particles, so its loops may be of any length */
    double log_weight; /* `-inf` if it was given up in a loop far longer than the usual ones */
    uint64_t outcomes; /* a hash of what its comparisons gave */
};

struct pushes;

/* For the bindings of one plan. Each run also gives the values of some of its nodes, as the columns
 * of `sights`. */
struct pushes *pushes_new(struct work *work, const struct binding *binding, ir_node_list watched,
                          struct swarm sights);

/* The start or one date's step, on the paths from `first` on. */
struct step {
    struct pushes *pushes;
    const struct binding *binding;
    const struct streams *streams;
    uint64_t first;
};

/* From the states in `from` to all the plan's outputs. */
void pushes_run(struct step step, struct swarm from, struct swarm to, struct move *moves);

#endif
