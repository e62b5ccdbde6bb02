#include "pde/layout.h"

#include <math.h>

#include "kernel/host.h"

/* On each side, as a share of the pilot's range. For a normal variable that is 6 deviations. */
#define MARGIN 0.43

/* As a share of a cell. It clears a margin for rounding, as in `total < target - 1e-9`. */
#define ATOM_GAP 1e-3

enum { CELLS_PER_WIDENING = 8 };

double layout_coordinate(enum coordinate coordinate, double x)
{
    return coordinate == COORDINATE_PLAIN ? x
           : coordinate == COORDINATE_LOG ? log(fmax(x, 0))
                                          : sqrt(fmax(x, 0));
}

double layout_value(enum coordinate coordinate, double y)
{
    return coordinate == COORDINATE_PLAIN ? y : coordinate == COORDINATE_LOG ? exp(y) : y * y;
}

static double even_of(const struct layout *layout, double y)
{
    return asinh((y - layout->centre) / layout->width);
}

static double spacing_of(const struct layout *layout)
{
    return (even_of(layout, layout->ends[1]) - even_of(layout, layout->ends[0])) /
           (double)layout->cells;
}

void layout_cover(struct layout *layout, double least, double most)
{
    double margin = MARGIN * fmax(most - least, layout->width);
    layout->ends[0] = least - margin;
    layout->ends[1] = most + margin;
}

/* The whole cells that fit between an end and its limit. */
static double room_beyond(const struct layout *layout, int side)
{
    double gap = even_of(layout, layout->limits[side]) - even_of(layout, layout->ends[side]);
    return floor((side ? gap : -gap) / spacing_of(layout));
}

static double cells_of_widening(const struct layout *layout)
{
    return ceil((double)layout->cells / CELLS_PER_WIDENING);
}

void layout_respect_limits(struct layout *layout)
{
    for (int side = 0; side < 2; side++)
        if (room_beyond(layout, side) < cells_of_widening(layout))
            layout->ends[side] = layout->limits[side];
}

static double cells_added(const struct layout *layout, int widening, int side)
{
    if (layout->ends[side] == layout->limits[side])
        return 0;
    return fmin(widening * cells_of_widening(layout), fmax(0, room_beyond(layout, side)));
}

size_t layout_count(const struct layout *layout, struct fineness fineness)
{
    if (layout->values)
        return layout->value_count;
    double cells = (double)layout->cells + cells_added(layout, fineness.widening, 0) +
                   cells_added(layout, fineness.widening, 1);
    return (size_t)cells * fineness.level + 1 + layout_has_atom(layout, 0) +
           layout_has_atom(layout, 1);
}

struct knots layout_knots(struct work *work, const struct layout *layout, struct fineness fineness)
{
    size_t count = layout_count(layout, fineness);
    if (layout->values)
        return (struct knots){layout->values, count};
    double *points = NEW_ARRAY(work, double, count), spacing = spacing_of(layout);
    double first =
        even_of(layout, layout->ends[0]) - spacing * cells_added(layout, fineness.widening, 0);
    bool has_floor = layout_has_atom(layout, 0);
    for (size_t i = 0; i < count; i++) {
        double u = first + spacing * ((double)i - has_floor) / fineness.level;
        double y = fmin(fmax(layout->centre + layout->width * sinh(u), layout->limits[0]),
                        layout->limits[1]);
        points[i] = layout_value(layout->coordinate, y);
    }
    if (has_floor)
        points[1] = points[0] + ATOM_GAP * (points[2] - points[0]);
    if (layout_has_atom(layout, 1))
        points[count - 2] = points[count - 1] - ATOM_GAP * (points[count - 1] - points[count - 3]);
    return (struct knots){points, count};
}

size_t knots_weigh(struct knots knots, double x, size_t order, double *weights)
{
    size_t cell = knots_cell(knots, x, (size_t)last_knot(knots.points, (int)knots.count - 1, x));
    size_t first = knots_first(knots, cell, order);
    const double *points = knots.points + first;
    bool is_outside = x < points[0] || x > points[order - 1];
    size_t from = is_outside ? cell - first : 0, to = is_outside ? from + 2 : order;
    for (size_t i = 0; i < order; i++) {
        double above = i >= from && i < to, below = 1;
        for (size_t j = from; j < to; j++) {
            above *= j == i ? 1 : x - points[j];
            below *= j == i ? 1 : points[i] - points[j];
        }
        weights[i] = above / below;
    }
    return first;
}
