/* A Greek as a weighted sum of what each path gives at a few values of the arguments. */
#ifndef SPL_GREEKS_STENCIL_H
#define SPL_GREEKS_STENCIL_H

#include "greeks/moves.h"
#include "greeks/scales.h"

/* Why a Greek deserves a remark. */
enum greek_warning {
    GREEK_NO_WARNING,
    GREEK_NO_ROOM,
    GREEK_CORNER,
    GREEK_COARSE,
    GREEK_STRETCHED,
    GREEK_UNSETTLED,
    GREEK_WARNING_COUNT
};

/* How one row takes one Greek. */
struct greek_scheme {
    enum greek_method method;
    enum greek_warning warning;
    double bumps[HIGHEST_ORDER]; /* 0 for a direction that does not move */
    int sides[HIGHEST_ORDER];    /* 0 for a central difference, or the sign of a one-sided one */
    struct smoothing smoothing;
    /* The run takes the Greek again with its bumps and bands this many times as wide, which shows
     * its bias. It is 0 if there is none. */
    double stretch;
};

static inline bool scheme_moves(struct greek_scheme scheme)
{
    return scheme.bumps[0] > 0 || scheme.bumps[1] > 0;
}

struct greek_scheme scheme_stretched(struct greek_scheme scheme);

/* The size of the bias, given the Greek as it is and as it is when stretched. */
double scheme_bias(const struct greeks *greeks, struct greek_scheme scheme, double value,
                   double stretched);

struct stencil_point {
    struct move moves[HIGHEST_ORDER];
    size_t move_count;
    struct smoothing smoothing;
    double weight;
};

struct stencil {
    size_t source; /* what is taken at each point, as in `struct greek` */
    size_t count;
    struct stencil_point points[3 * 3];
};

struct stencil stencil_of(const struct greek *greek, struct greek_scheme scheme);

/* Two of its farthest points, without weights. */
struct stencil stencil_ends(const struct greek *greek, struct greek_scheme scheme);

/* The sum of the sizes of its weights, by which it magnifies rounding. */
double stencil_gain(const struct greek *greek, struct greek_scheme scheme);

#endif
