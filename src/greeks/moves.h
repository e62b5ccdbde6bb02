/* The same paths with some arguments moved. */
#ifndef SPL_GREEKS_MOVES_H
#define SPL_GREEKS_MOVES_H

#include "greeks/greeks.h"
#include "plan/binding.h"
#include "streams.h"

struct move {
    struct direction direction;
    double distance;
    /* For a second derivative, which feels how the best rule changes, every rule is trained again.
     */
    bool is_of_second;
};

double value_in(const struct binding *binding, struct direction direction);

const union ir_cell *moved_parameters(struct work *work, const struct binding *binding,
                                      const struct move *moves, size_t count);

/* One row of arguments, and what it takes to move them. */
struct origin {
    const struct greeks *greeks;
    const struct binding *binding; /* of the plan without derivatives */
    /* Trains the forecasts again for these parameters, and perhaps the rules. */
    const union ir_cell *(*refit)(void *data, const union ir_cell *parameters, bool with_rules);
    void *data;
};

/* The grid's points move with the fixed times, and stay as many, so that each step keeps its draws.
 * It is NULL if a length would change, a time pass another, or a scan gain a point. */
const struct binding *bind_moved(struct work *work, const struct origin *origin,
                                 const struct plan *plan, const struct move *moves, size_t count);

/* Whether a path still has a value after the move. */
bool can_move(struct work *work, const struct origin *origin, const struct streams *streams,
              struct move move);

#endif
