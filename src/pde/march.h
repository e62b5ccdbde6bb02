/* Solves one problem on one mesh: from its last date back to time 0. */
#ifndef SPL_PDE_MARCH_H
#define SPL_PDE_MARCH_H

#include "pde/stepper.h"

struct march {
    const struct problem *problem;
    const struct blueprint *blueprint;
    const struct layout *memories; /* by layer */
    struct fineness fineness;
    struct sieve *sieve; /* which only running it needs */
};

struct march_size {
    double nodes;
    double most_copies, most_memory; /* of all the layers at one time, and of one */
    double work;                     /* in node-steps, unless the scheme is explicit */
    double bytes;
};

struct march_size march_size(struct march march);

/* Where there was no value, if the outputs could not be found. */
struct march_fault {
    const struct span *span;
    double time;
};

/* What is decided at time 0 from the layers, such as to exercise at once. Each decision has a bit,
 * which a tie sets on neither side. */
struct choices {
    uint64_t above, below;
};

/* Returns false if some number on the mesh was not finite. */
bool march_run(struct solver *solver, struct march march, double *outputs, struct choices *choices,
               struct march_fault *fault);

#endif
