/* A Greek as a weighted sum of what each path gives at a few values of the arguments. */
#ifndef SPL_GREEKS_STENCIL_H
#define SPL_GREEKS_STENCIL_H

#include "combination.h"
#include "greeks/moves.h"

/* Why a Greek deserves a remark. Stored parts hold these numbers. */
enum doubt {
    DOUBT_NONE,
    DOUBT_NO_ROOM,
    DOUBT_CORNER,
    DOUBT_COARSE,
    DOUBT_STRETCHED,
    DOUBT_FITTED,
    DOUBT_UNSETTLED,
    DOUBT_COUNT
};

/* How one row takes one Greek. */
struct way {
    enum greek_method method;
    enum doubt doubt;
    double bumps[HIGHEST_ORDER]; /* 0 for a direction that does not move */
    int sides[HIGHEST_ORDER];    /* 0 for a central difference, or the sign of a one-sided one */
};

struct stencil_point {
    const struct binding *binding;
    struct move moves[HIGHEST_ORDER];
    size_t move_count;
    bool is_derived;
    LIST(struct summand) terms;
};

/* The points of some formulas. Formula 0 is the outputs, which come from the first point. */
struct stencil {
    struct origin origin;
    LIST(struct stencil_point *) points;
    struct map by_moves;
    const struct way *ways; /* if its other formulas are a row's Greeks */
};

struct stencil *stencil_new(struct work *work, struct origin origin, bool starts_derived);

/* Adds `weight` times the Greek to a formula. Returns false if a point cannot be bound. */
bool stencil_add(struct work *work, struct stencil *stencil, const struct greek *greek,
                 struct way way, size_t formula, double weight);

/* Makes two formulas of how much the outputs themselves change, at two far points of the way. The
 * Greek has been added already. */
void stencil_add_changes(struct work *work, struct stencil *stencil, const struct greek *greek,
                         struct way way, size_t formula);

/* The sum of the sizes of its weights, by which it magnifies rounding. */
double gain_of_way(const struct greek *greek, struct way way);

#endif
