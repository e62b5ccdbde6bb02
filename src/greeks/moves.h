/* The same paths with some arguments moved. */
#ifndef SPL_GREEKS_MOVES_H
#define SPL_GREEKS_MOVES_H

#include <math.h>

#include "greeks/greeks.h"
#include "plan/binding.h"

struct move {
    struct direction direction;
    double distance;
    /* For a second derivative, which feels how the best rule changes, every rule is trained again.
     */
    bool is_of_second;
};

double moves_base_value(const struct binding *binding, struct direction direction);

/* The argument's size, or 1 if it has none. */
static inline double moves_unit(const struct binding *binding, struct direction direction)
{
    double size = fabs(moves_base_value(binding, direction));
    return size > 0 && isfinite(size) ? size : 1;
}

/* From a half to 1. Equal moves would keep equal arguments equal. */
static inline double moves_uneven_share(size_t index)
{
    return 1 - fmod((double)index * M_SQRT2, 1) / 2;
}

const union ir_cell *moves_parameters(struct work *work, const struct binding *binding,
                                      const struct move *moves, size_t count);

struct moved {
    struct ir_environment environment;
    bool refits_forecasts, refits_rules; /* those that its parameters have are the unmoved ones */
};

/* The grid's points move with the fixed times, and stay as many, so that each step keeps its draws.
 * It returns false if a length would change, a time pass another, or a scan gain a point. */
bool moves_apply(struct work *work, const struct greeks *greeks, const struct binding *unmoved,
                 const struct move *moves, size_t count, struct moved *moved);

/* Whether a path still has a value after the move. */
bool moves_possible(struct work *work, const struct greeks *greeks, const struct binding *unmoved,
                    const struct streams *streams, struct move move);

#endif
