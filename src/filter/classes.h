/* Sorts an island's particles into classes, such as risks of one kind, or paths in one regime.
 *
 * Two particles are of one class if they agree in every number of the state that takes a few values
 * only. Of a number with many values, it counts only whether it has the one that many particles
 * started with, as a time of default has while it is infinite. */
#ifndef SPL_FILTER_CLASSES_H
#define SPL_FILTER_CLASSES_H

#include "kernel/host.h"
#include "plan/particles.h"

enum { MOST_VALUES = 64 }; /* of a number that has few */

/* What a launch gave for one island, on the host. The state's numbers are its first columns. */
struct swarm {
    double *values;
    size_t particles, columns;
};

struct swarm swarm_new(struct work *work, size_t particles, size_t columns);

/* The numbers of a column, from that slot to the end of its block. */
static inline double *swarm_at(struct swarm swarm, size_t column, size_t slot)
{
    return swarm.values + (slot / BLOCK_PATHS * swarm.columns + column) * BLOCK_PATHS +
           slot % BLOCK_PATHS;
}

struct class_of_state {
    uint64_t key;  /* the same at every date */
    size_t member; /* a slot */
    size_t family; /* which it shares with the classes that its particles could move to */
};

/* The classes at one date. Islands may use it in turn. */
struct census {
    size_t count, most;
    struct class_of_state *classes;
    uint16_t *of_slot;
    struct numbering *numbering;
};

struct census census_new(struct work *work, size_t particles);

/* How one island's classes are told apart. */
struct traits;

struct traits *traits_new(struct work *work, const struct particles *particles);

/* From a block of its particles at the start. */
void traits_start(struct traits *traits, struct swarm start, struct census *census);

/* If not, all its particles are of one class from now on. */
bool traits_are_left(const struct traits *traits);

/* It gives up those traits that make too many classes. */
void census_take(struct census *census, struct traits *traits, struct swarm swarm);

/* Whether a class has died out that was given up for want of room. */
bool traits_lost_a_value(const struct traits *traits, struct swarm last, struct census *census);

#endif
