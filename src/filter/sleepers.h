/* A number that is drawn at the start, such as a time of default, may *sleep*: its value makes no
 * difference until some date. Few scouts have just the value that wakes at any one date, and no
 * step can give it to them. But any scout could have had it unnoticed, so they are given it then.
 */
#ifndef SPL_FILTER_SLEEPERS_H
#define SPL_FILTER_SLEEPERS_H

#include "filter/pushes.h"

/* One number, whose values wake from one end of its range. */
struct sleeper {
    size_t column;
    size_t count;
    struct quantile *quantiles; /* from that end */
    bool is_whole, is_upper;
    double woken; /* the chance of the values so far */
    double front; /* the last of them; NaN if there is none, or if the number does not sleep */
};

typedef LIST(struct sleeper) sleeper_list;

/* The numbers that may sleep, from the particles at the start. */
sleeper_list sleepers_find(struct work *work, struct swarm start, const double *log_weights);

/* Which of them have woken in a particle, as a number under WAKINGS. */
enum { WAKINGS = 8 };
size_t sleepers_woken(sleeper_list sleepers, struct swarm swarm, size_t slot);

/* Tries values in the particle at `slot`, and moves `woken` past those that wake in this step.
 * `outputs` is the step's count. */
void sleeper_advance(struct work *work, struct sleeper *sleeper, struct step step, size_t outputs,
                     struct swarm states, size_t slot);

/* The value that has that chance beyond it. */
double sleeper_value(const struct sleeper *sleeper, double chance);

#endif
