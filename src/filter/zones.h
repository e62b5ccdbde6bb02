/* Divides each class of weighted particles into *zones*, by how unusual their states are. One zone
 * has the bulk. The others lie ever farther out along one of the state's numbers, or ever closer to
 * an end of its range, as a time of default that is early does. */
#ifndef SPL_FILTER_ZONES_H
#define SPL_FILTER_ZONES_H

#include "filter/sleepers.h"

typedef struct {
    size_t *items, count;
} slot_list;

struct zone {
    size_t which_class;
    slot_list members; /* those that have some weight */
};

struct zones {
    size_t count;
    struct zone *each;
};

/* Within a class, the particles in which a sleeper has woken are divided by themselves. */
struct zones zones_find(struct work *work, const struct particles *particles,
                        const struct census *census, sleeper_list sleepers, struct swarm swarm,
                        const double *log_weights);

#endif
