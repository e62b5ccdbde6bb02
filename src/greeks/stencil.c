#include "greeks/stencil.h"

#include <math.h>

/* As a share of the Greek, for a band as wide as its spread. By quadrature, a digital's delta needs
 * up to 0.044 under normal and lognormal laws, at the strikes where the change cancels. */
#define FOURTH_ORDER_BIAS 0.06

/* A first derivative from two or three points, with an error of the second order. */
struct rule {
    unsigned count;
    double offsets[3], weights[3];
};

static bool moves_one_direction_twice(const struct greek *greek, struct greek_scheme scheme)
{
    return scheme.bumps[0] > 0 && scheme.bumps[1] > 0 &&
           is_same_direction(greek->wanted.by[0], greek->wanted.by[1]);
}

static struct rule rule_of(const struct greek *greek, struct greek_scheme scheme,
                           unsigned direction)
{
    /* Two differences of half the bump make the usual second difference. */
    double bump = scheme.bumps[direction] / (moves_one_direction_twice(greek, scheme) ? 2 : 1);
    double step = scheme.sides[direction] * bump;
    if (bump == 0)
        return (struct rule){1, {0}, {1}};
    if (step == 0)
        return (struct rule){2, {-bump, bump}, {-0.5 / bump, 0.5 / bump}};
    return (struct rule){3, {0, step, 2 * step}, {-1.5 / step, 2 / step, -0.5 / step}};
}

double stencil_gain(const struct greek *greek, struct greek_scheme scheme)
{
    double gain = 1;
    for (unsigned i = 0; i < HIGHEST_ORDER; i++) {
        struct rule rule = rule_of(greek, scheme, i);
        gain *= fabs(rule.weights[0]) + fabs(rule.weights[1]) + fabs(rule.weights[2]);
    }
    return gain;
}

static struct stencil_point point_at(const struct greek *greek, double first, double second)
{
    struct stencil_point point = {0};
    bool is_one = is_same_direction(greek->wanted.by[0], greek->wanted.by[1]);
    const double distances[] = {is_one ? first + second : first, is_one ? 0 : second};
    for (unsigned i = 0; i < HIGHEST_ORDER; i++)
        if (distances[i] != 0)
            point.moves[point.move_count++] =
                (struct move){greek->wanted.by[i], distances[i], greek->wanted.order == 2};
    return point;
}

static size_t source_of(const struct greek *greek, struct greek_scheme scheme)
{
    for (unsigned i = 0; i < greek->wanted.order; i++)
        if (scheme.bumps[i] == 0)
            return greek->source;
    return 0;
}

struct stencil stencil_of(const struct greek *greek, struct greek_scheme scheme)
{
    struct rule first = rule_of(greek, scheme, 0), second = rule_of(greek, scheme, 1);
    struct stencil stencil = {source_of(greek, scheme), .count = scheme.method == METHOD_NONE
                                                                     ? 0
                                                                     : first.count * second.count};
    for (unsigned i = 0; i < stencil.count; i++) {
        unsigned a = i / second.count, b = i % second.count;
        stencil.points[i] = point_at(greek, first.offsets[a], second.offsets[b]);
        stencil.points[i].weight = first.weights[a] * second.weights[b];
        if (stencil.source)
            stencil.points[i].smoothing = scheme.smoothing;
    }
    return stencil;
}

struct greek_scheme scheme_stretched(struct greek_scheme scheme)
{
    for (unsigned i = 0; i < HIGHEST_ORDER; i++)
        scheme.bumps[i] *= scheme.stretch;
    scheme.smoothing.stretch = scheme.stretch;
    return scheme;
}

/* A wide band's bias has a term of the fourth order too, which may cancel the change. */
double scheme_bias(const struct greeks *greeks, struct greek_scheme scheme, double value,
                   double stretched)
{
    double width = scheme.smoothing.width, order = width > 0 ? greeks->jumps.bias_order : 2;
    return hypot((stretched - value) / (pow(scheme.stretch, order) - 1),
                 FOURTH_ORDER_BIAS * pow(width, 4) * value);
}

struct stencil stencil_ends(const struct greek *greek, struct greek_scheme scheme)
{
    struct rule first = rule_of(greek, scheme, 0), second = rule_of(greek, scheme, 1);
    /* Two directions that move together may cancel. */
    bool is_cross = first.count > 1 && !moves_one_direction_twice(greek, scheme);
    double ends[] = {first.offsets[first.count - 1], second.offsets[second.count - 1]};
    return (struct stencil){
        .count = 2,
        .points = {point_at(greek, ends[0], ends[1]),
                   point_at(greek, first.offsets[0], is_cross ? ends[1] : second.offsets[0])}};
}
