/* A number of the state that starts with a few values only, such as a risk's class. If early data
 * rule one out, no later data can bring it back, and all the islands are wrong alike. */
#ifndef SPL_FILTER_CLASSES_H
#define SPL_FILTER_CLASSES_H

#include "base/work.h"
#include "filter/routines.h"

/* The particles' states, for the islands of a task. */
struct swarm {
    struct site *site;
    const struct array *columns;
    const struct filter_task *task;
};

struct classes;

/* The values that each number of an island's state starts with, if they are few. */
const struct classes *classes_at_start(struct work *work, struct swarm swarm, size_t island);

/* Whether some such number now lacks one of those values, and mostly keeps to the others. */
bool classes_are_fewer(struct swarm swarm, size_t island, const struct classes *start);

#endif
