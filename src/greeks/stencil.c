#include "greeks/stencil.h"

#include <math.h>

/* A first derivative from two or three points, with an error of the second order. */
struct rule {
    unsigned count;
    double offsets[3], weights[3];
};

static bool moves_one_direction_twice(const struct greek *greek, struct way way)
{
    return way.bumps[0] > 0 && way.bumps[1] > 0 &&
           is_same_direction(greek->wanted.by[0], greek->wanted.by[1]);
}

static struct rule rule_of(const struct greek *greek, struct way way, unsigned direction)
{
    /* Two differences of half the bump make the usual second difference. */
    double bump = way.bumps[direction] / (moves_one_direction_twice(greek, way) ? 2 : 1);
    double step = way.sides[direction] * bump;
    if (bump == 0)
        return (struct rule){1, {0}, {1}};
    if (step == 0)
        return (struct rule){2, {-bump, bump}, {-0.5 / bump, 0.5 / bump}};
    return (struct rule){3, {0, step, 2 * step}, {-1.5 / step, 2 / step, -0.5 / step}};
}

double gain_of_way(const struct greek *greek, struct way way)
{
    double gain = 1;
    for (unsigned i = 0; i < HIGHEST_ORDER; i++) {
        struct rule rule = rule_of(greek, way, i);
        gain *= fabs(rule.weights[0]) + fabs(rule.weights[1]) + fabs(rule.weights[2]);
    }
    return gain;
}

/* NULL if it cannot be bound. */
static struct stencil_point *point_at(struct work *work, struct stencil *stencil,
                                      struct stencil_point draft)
{
    double key[1 + 4 * HIGHEST_ORDER] = {draft.is_derived};
    for (size_t i = 0; i < draft.move_count; i++) {
        key[1 + 4 * i] = (double)draft.moves[i].direction.parameter;
        key[2 + 4 * i] = (double)draft.moves[i].direction.element;
        key[3 + 4 * i] = draft.moves[i].distance;
        key[4 + 4 * i] = draft.moves[i].is_of_second;
    }
    void **place = map_place(work, &stencil->by_moves, key, sizeof key);
    if (*place)
        return *place;
    const struct origin *origin = &stencil->origin;
    draft.binding =
        !draft.is_derived && !draft.move_count
            ? origin->binding
            : bind_moved(work, origin,
                         draft.is_derived ? origin->greeks->derived : origin->greeks->plan,
                         draft.moves, draft.move_count);
    if (!draft.binding)
        return NULL;
    struct stencil_point *point = *place = NEW(work, struct stencil_point);
    *point = draft;
    PUSH(work, stencil->points, point);
    return point;
}

struct stencil *stencil_new(struct work *work, struct origin origin, bool starts_derived)
{
    struct stencil *stencil = NEW(work, struct stencil);
    stencil->origin = origin;
    struct stencil_point *first =
        point_at(work, stencil, (struct stencil_point){.is_derived = starts_derived});
    if (first)
        PUSH(work, first->terms, {.weight = 1, .is_whole = true});
    return stencil;
}

static struct stencil_point draft_of(const struct greek *greek, double first, double second)
{
    struct stencil_point draft = {0};
    bool is_one = is_same_direction(greek->wanted.by[0], greek->wanted.by[1]);
    const double distances[] = {is_one ? first + second : first, is_one ? 0 : second};
    for (unsigned i = 0; i < HIGHEST_ORDER; i++)
        if (distances[i] != 0)
            draft.moves[draft.move_count++] =
                (struct move){greek->wanted.by[i], distances[i], greek->wanted.order == 2};
    return draft;
}

static size_t source_of(const struct greek *greek, struct way way)
{
    for (unsigned i = 0; i < greek->wanted.order; i++)
        if (way.bumps[i] == 0)
            return greek->source;
    return 0;
}

bool stencil_add(struct work *work, struct stencil *stencil, const struct greek *greek,
                 struct way way, size_t formula, double weight)
{
    struct rule first = rule_of(greek, way, 0), second = rule_of(greek, way, 1);
    size_t source = source_of(greek, way);
    for (unsigned i = 0; way.method != METHOD_NONE && i < first.count * second.count; i++) {
        unsigned a = i / second.count, b = i % second.count;
        struct stencil_point draft = draft_of(greek, first.offsets[a], second.offsets[b]);
        /* The first point has the outputs, whichever plan it is of. */
        draft.is_derived = source || (!draft.move_count && stencil->points.items[0]->is_derived);
        struct stencil_point *point = point_at(work, stencil, draft);
        if (!point)
            return false;
        PUSH(work, point->terms,
             {formula, source, weight * first.weights[a] * second.weights[b],
              way.method == METHOD_ADJOINT});
    }
    return true;
}

void stencil_add_changes(struct work *work, struct stencil *stencil, const struct greek *greek,
                         struct way way, size_t formula)
{
    struct rule first = rule_of(greek, way, 0), second = rule_of(greek, way, 1);
    struct stencil_point *unmoved = stencil->points.items[0];
    /* Two directions that move together may cancel. */
    bool is_cross = first.count > 1 && !moves_one_direction_twice(greek, way);
    double ends[] = {first.offsets[first.count - 1], second.offsets[second.count - 1]};
    struct stencil_point drafts[] = {
        draft_of(greek, ends[0], ends[1]),
        draft_of(greek, first.offsets[0], is_cross ? ends[1] : second.offsets[0])};
    for (size_t i = 0; i < COUNT_OF(drafts); i++) {
        drafts[i].is_derived = unmoved->is_derived;
        struct stencil_point *point = point_at(work, stencil, drafts[i]);
        if (!point)
            continue;
        PUSH(work, point->terms, {formula + i, .weight = 1});
        PUSH(work, unmoved->terms, {formula + i, .weight = -1});
    }
}
