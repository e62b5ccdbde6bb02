/* Divides each class of weighted particles into *zones*. One zone has the bulk, and each of the
 * others has the particles with one oddity. */
#ifndef SPL_FILTER_ZONES_H
#define SPL_FILTER_ZONES_H

#include "filter/oddities.h"
#include "filter/sleepers.h"

struct zone {
    size_t which_class;
    double size;       /* of its oddity */
    slot_list members; /* those that have some weight */
};

struct zones {
    size_t count;
    struct zone *each;
};

/* Within a class, the particles in which the same sleepers have woken are divided by themselves. */
struct zones zones_find(struct work *work, struct view view, const struct census *census,
                        sleeper_list sleepers);

#endif
