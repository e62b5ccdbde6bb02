/* Peels the dates off the outputs, from the last. Between two dates, an output's expectation is a
 * sum of (a product of earlier terms) * (a layer), and a layer is an array on the mesh that the
 * equation carries back in time. */
#ifndef SPL_PDE_PEEL_H
#define SPL_PDE_PEEL_H

#include "pde/unroll.h"

struct layer {
    /* On its date it is this function of the axes, its memory, and the layers of later dates. */
    double date;
    struct chain_value value;
    struct chain_term *memory; /* or NULL */
    struct chain_term *leaf;   /* that stands for it */
    double last_read;          /* the earliest date on which it is needed; infinite if on none */
    size_t place;
};

struct peeling {
    LIST(struct layer *) layers; /* those that are needed, from the last date to the first */
    struct chain_value *outputs; /* in terms of the layers at time 0 */
};

struct peeling peel(const struct unrolling *unrolling);

#endif
