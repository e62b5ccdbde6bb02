/* Expands the terms of one date into polynomials. Older terms stay as they are. */
#ifndef SPL_PDE_EXPAND_H
#define SPL_PDE_EXPAND_H

#include "pde/polynomial.h"

struct expander {
    struct algebra *algebra;
    double today;
    unsigned depth;
    size_t splits; /* of the operation in hand */
    /* What a forecast of today stands for. */
    struct polynomial (*forecast)(struct expander *expander, struct chain_term *term);
};

struct polynomial expand(struct expander *expander, struct chain_value value);
struct polynomial expand_product(struct expander *expander, struct product *product);
/* The values of the layer whose `store` leaf this is, where its memory has that value. */
struct polynomial expand_layer(struct expander *expander, struct chain_term *leaf,
                               struct chain_term *memory);

#endif
