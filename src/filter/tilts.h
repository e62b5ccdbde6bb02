/* A rare event may take many draws that are each only a little unlikely, as several defaults in a
 * pool do. A *tilt* leans all of a particle's draws from one stream in one direction. */
#ifndef SPL_FILTER_TILTS_H
#define SPL_FILTER_TILTS_H

#include "ir/ir.h"

struct tilt {
    uint64_t key;
    double shift;       /* of a normal */
    double reach, pull; /* a uniform is put so near an end, with that chance */
    size_t most, count; /* of samples, or a loop that rejects tilted ones would go on and on */
    double log_excess;  /* the density of its samples so far, over that of ordinary ones */
};

/* The key picks one of several strengths, for a step with so many draws. */
struct tilt tilt_new(uint64_t key, size_t draws);

/* For that element of a node of samples. */
double tilt_sample(struct tilt *tilt, const struct ir_node *node, size_t element, double sample);

#endif
