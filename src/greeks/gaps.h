/* What the gauges of a plan show on a few paths, and how that changes as arguments move. */
#ifndef SPL_GREEKS_GAPS_H
#define SPL_GREEKS_GAPS_H

#include "greeks/moves.h"

/* Of the distances from one threshold. */
struct gap {
    double nearest;
    double spread; /* about their standard deviation near 0; NaN if no path came this way */
    double room;   /* to one that many paths share, or to the edge of their law; or infinity */
    double speed;  /* how far they move on average, for each unit that the arguments do */
};

/* One for each place of the jumps that are smoothed. The moves give only a direction and its unit.
 */
struct gap *gaps_survey(struct work *work, const struct greeks *greeks,
                        const struct binding *binding, const struct streams *streams,
                        const struct move *moves, size_t count);

/* How far an argument can move. Each is infinite if nothing limits it. */
struct leeway {
    /* Before it passes over some jump or kink. A wider bump may leap over one so cleanly that a
     * short trial sees no bias. */
    double finest;
    /* Before the price itself jumps or bends, because many paths cross a threshold at once or
     * because the threshold leaves their range. */
    double down, up;
};

struct leeway gaps_leeway(struct work *work, const struct greeks *greeks,
                          const struct binding *binding, const struct streams *streams,
                          struct direction direction);

#endif
