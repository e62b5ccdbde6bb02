#include "filter/classes.h"

enum { MOST_CLASSES = 64 };

struct classes {
    size_t count; /* 0 if there are too many */
    double values[MOST_CLASSES];
};

static void read_block(struct swarm swarm, size_t island, size_t block, size_t column,
                       double *values)
{
    const struct filter_task *task = swarm.task;
    size_t place = ((island * task->blocks + block) * task->state + column) * BLOCK_PATHS;
    if (!task->is_single) {
        site_read(swarm.site, swarm.columns, place * sizeof *values, BLOCK_PATHS * sizeof *values,
                  values);
        return;
    }
    float singles[BLOCK_PATHS];
    site_read(swarm.site, swarm.columns, place * sizeof *singles, sizeof singles, singles);
    for (size_t i = 0; i < BLOCK_PATHS; i++)
        values[i] = singles[i];
}

/* `count` if it is none of them. */
static size_t find(const struct classes *classes, double value)
{
    size_t place = 0;
    while (place < classes->count && classes->values[place] != value)
        place++;
    return place;
}

const struct classes *classes_at_start(struct work *work, struct swarm swarm, size_t island)
{
    struct classes *all = NEW_ARRAY(work, struct classes, swarm.task->state);
    for (size_t column = 0; column < swarm.task->state; column++) {
        struct classes *own = &all[column];
        double values[BLOCK_PATHS];
        read_block(swarm, island, 0, column, values);
        for (size_t i = 0; i < BLOCK_PATHS && own->count < MOST_CLASSES; i++)
            if (find(own, values[i]) == own->count)
                own->values[own->count++] = values[i];
        own->count %= MOST_CLASSES;
    }
    return all;
}

/* The first block need not have shown a rare class, so a few strangers are allowed. */
static bool has_lost_one(struct swarm swarm, size_t island, size_t column,
                         const struct classes *start)
{
    size_t members[MOST_CLASSES] = {0}, found = 0, blocks = swarm.task->blocks;
    for (size_t block = 0; block < blocks && found < start->count; block++) {
        double values[BLOCK_PATHS];
        read_block(swarm, island, block, column, values);
        for (size_t i = 0; i < BLOCK_PATHS; i++) {
            size_t place = find(start, values[i]);
            found += !members[place]++ && place < start->count;
        }
    }
    return found < start->count && members[start->count] < blocks * BLOCK_PATHS / 2;
}

bool classes_are_fewer(struct swarm swarm, size_t island, const struct classes *start)
{
    for (size_t column = 0; column < swarm.task->state; column++)
        if (start[column].count > 1 && has_lost_one(swarm, island, column, &start[column]))
            return true;
    return false;
}
