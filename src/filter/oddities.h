/* What is most unusual about each of some weighted particles. It may lie far out along some number,
 * or close to an end of its range, as a time of default that is early does.
 *
 * The numbers are those of the state; what is left of each when the earlier ones have explained
 * what they can, such as the spread of two prices; and what the log density makes of them. */
#ifndef SPL_FILTER_ODDITIES_H
#define SPL_FILTER_ODDITIES_H

#include "filter/classes.h"

typedef struct {
    size_t *items, count;
} slot_list;

struct view {
    const struct particles *particles;
    struct swarm states; /* its first columns are those of the state */
    struct swarm sights; /* see density_sights */
    const double *log_weights;
};

struct oddity {
    double size;   /* in standard deviations, or as unlikely as so many */
    size_t number; /* which like ones share; the bulk has 0 for both */
};

/* They are numbered below this. */
size_t oddities_count(struct view view);

/* In the order of the members. */
const struct oddity *oddities_find(struct work *work, struct view view, slot_list members);

#endif
