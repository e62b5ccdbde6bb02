/* Where the nodes of an axis lie: at centre + width * sinh u for evenly spaced u, in a coordinate
 * that suits the axis. */
#ifndef SPL_PDE_LAYOUT_H
#define SPL_PDE_LAYOUT_H

#include "base/work.h"

enum coordinate { COORDINATE_PLAIN, COORDINATE_LOG, COORDINATE_ROOT };

struct layout {
    enum coordinate coordinate;
    double centre, width;
    double ends[2];   /* in the coordinate, as are the next */
    double limits[2]; /* that no widening may pass; they may be infinite */
    size_t cells;     /* at level 1 */
    /* Paths may sit on a limit, and a layer jump there. So an end that is on its limit has a second
     * node, just inside. */
    bool has_atoms;
    /* If it is not NULL, these are the only values, and the nodes of every level. */
    const double *values;
    size_t value_count;
};

/* A level has that many times the cells. A widening adds an eighth on each side; -1 takes it off.
 */
struct fineness {
    unsigned level;
    int widening;
};

/* Rising nodes. */
struct knots {
    const double *points;
    size_t count;
};

double layout_coordinate(enum coordinate coordinate, double x);
double layout_value(enum coordinate coordinate, double y);

/* Sets the ends somewhat beyond the range that a pilot has seen. The centre and width are set. */
void layout_cover(struct layout *layout, double least, double most);
/* Keeps the ends within the limits, and takes them to a limit that is near. */
void layout_respect_limits(struct layout *layout);

static inline bool layout_has_atom(const struct layout *layout, int side)
{
    return layout->has_atoms && layout->ends[side] == layout->limits[side];
}

size_t layout_count(const struct layout *layout, struct fineness fineness);
struct knots layout_knots(struct work *work, const struct layout *layout, struct fineness fineness);

enum { MOST_WEIGHTS = 6 };

/* The cell that holds x, or else the nearest. It starts looking at `guess`. */
static inline size_t knots_cell(struct knots knots, double x, size_t guess)
{
    while (guess + 2 < knots.count && x >= knots.points[guess + 1])
        guess++;
    while (guess && x < knots.points[guess])
        guess--;
    return guess;
}

/* The first of the `order` knots around a cell. */
static inline size_t knots_first(struct knots knots, size_t cell, size_t order)
{
    size_t first = cell + 1 > order / 2 ? cell + 1 - order / 2 : 0;
    return first + order > knots.count ? knots.count - order : first;
}

/* Lagrange's weights on `order` knots, of which it returns the first. Beyond the ends it goes on in
 * a straight line. */
size_t knots_weigh(struct knots knots, double x, size_t order, double *weights);

#endif
