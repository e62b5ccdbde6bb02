/* The scouts, as a particle filter whose draws are pushed (pushes.h). Every zone (zones.h) keeps a
 * *troop* of them, however little it weighs.
 *
 * A troop also has a *count*: how many particles all the islands would have in its zone.
 * While that is small, it stays as it is when the data raise the troop's weight, since resampling
 * cannot copy a particle that is not there. */
#ifndef SPL_FILTER_TROOPS_H
#define SPL_FILTER_TROOPS_H

#include "filter/filter.h"
#include "filter/zones.h"

/* With a greater count, some island is nearly sure to have such a particle. */
enum { SEEN = 4 };

struct troop {
    double log_mass, log_count; /* the mass is its probability, given the data so far */
    double missed;              /* the share of that which no island has */
    bool is_bulk;               /* of its class */
    size_t first, end;          /* its slots */
};

struct troops {
    size_t count;
    struct troop *each;
    double particles; /* on all the islands */
    /* After a step: what it gave, the troops' zones, and each scout's share of its troop's mass. */
    struct swarm moved;
    struct zones zones;
    double *shares;
};

enum { FEWEST_SCOUTS = BLOCK_PATHS, MOST_SCOUTS = 16 * BLOCK_PATHS };

/* They stand for so many islands. `counts` says how many scouts take the step to each date, in
 * whole blocks. */
struct troops *troops_new(const struct filtering *filtering, const size_t *counts, size_t islands);

/* They take turns, within one scope for each date. `log_mean` is of the islands' weights. */
void troops_step(struct troops *troops, size_t date, double log_mean);
void troops_resample(struct troops *troops);

#endif
