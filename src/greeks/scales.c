#include "greeks/scales.h"

#include <string.h>

#include "greeks/gaps.h"

/* A threshold is often crossed if some path comes within this share of the spread. */
#define CROSSED 0.02
#define LEAST_DENSITY (1.0 / 64)
#define NEARLY_EVEN 0.7

const struct scale *scales_survey(struct work *work, const struct greeks *greeks,
                                  const struct binding *binding, const struct streams *streams)
{
    const struct gauges *gauges = &greeks->jumps.gauges;
    struct move *moves = NEW_ARRAY(work, struct move, greeks->derivatives.count);
    for (size_t i = 0; i < greeks->derivatives.count; i++) {
        struct direction direction = greeks->derivatives.items[i].by[0];
        moves[i] = (struct move){direction, .distance = moves_uneven_share(i) *
                                                        moves_unit(binding, direction)};
    }
    const struct gap *gaps =
        gaps_survey(work, greeks, binding, streams, moves, greeks->derivatives.count);
    double densest = 0;
    for (const struct gap *gap = gaps; gap < gaps + gauges->places; gap++) {
        if (gap->room == 0)
            return NULL;
        if (gap->nearest < CROSSED * gap->spread)
            densest = fmax(densest, gap->speed / gap->spread);
    }
    struct scale *scales = NEW_ARRAY(work, struct scale, gauges->places);
    for (size_t i = 0, next = 0; i < gauges->places; i++) {
        bool is_first = next < gauges->starts.count && gauges->starts.items[next] == i;
        next += is_first;
        /* fmin passes over a NaN. */
        double density = fmax(fmin(gaps[i].speed / gaps[i].spread / densest, 1), LEAST_DENSITY);
        scales[i] = (struct scale){gaps[i].spread, gaps[i].room, density};
        /* Other paths may go further than these did. */
        if (isnan(gaps[i].spread))
            scales[i] = is_first ? (struct scale){0, INFINITY, 1} : scales[i - 1];
    }
    return scales;
}

bool scales_are_even(const struct greeks *greeks, const struct scale *scales)
{
    for (size_t i = 0; i < greeks->jumps.gauges.places; i++)
        if (scales[i].density < NEARLY_EVEN)
            return false;
    return true;
}

const union ir_cell *scales_parameters(struct work *work, const struct greeks *greeks,
                                       const union ir_cell *parameters, const struct scale *scales,
                                       struct smoothing smoothing, bool shows_nan)
{
    if (!greeks->jumps.plan)
        return parameters;
    size_t count = greeks->model->lowered.parameter_count, places = greeks->jumps.gauges.places;
    union ir_cell *all =
        memcpy(NEW_ARRAY(work, union ir_cell, count + 1), parameters, count * sizeof *all);
    double *widths = ir_table_new(work, places + 2);
    for (size_t i = 0; i < places; i++) {
        struct scale scale = smoothing.width > 0 ? scales[i] : (struct scale){0};
        double width = smoothing.width * scale.spread * pow(scale.density, smoothing.evenness);
        widths[i] = smoothing.stretch * fmin(width, scale.room / 2);
    }
    widths[places] = smoothing.is_tilted;
    widths[places + 1] = shows_nan;
    all[count].table = widths;
    return all;
}
