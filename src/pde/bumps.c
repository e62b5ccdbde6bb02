#include "pde/bumps.h"

#include <math.h>
#include <string.h>

#include "base/diagnostic.h"
#include "greeks/moves.h"

/* As a share of the argument. Much less would leave the gamma of a digital no digits. */
#define FIRST_BUMP 0.02
/* An argument that is all but 0 must not excuse a Greek of any error. */
#define LEAST_UNIT 1e-4
/* The measure of a bump's bias has the mesh's noise in it, so it may be that many goals. */
#define BIAS_CAUTION 3.0

/* A cliff is a step from node to node. Once a bump moves it past none, all differences
 * agree on 0. */
enum { POINTS = 5, MOST_HALVINGS = 10, CLIFF_HALVINGS = 2 };

/* How much looser the goal is than a price's, by order. */
static const double slack[] = {5, 10};

/* In twelfths, by order, for points around 0 and for points from 0 on. */
static const double weights[2][2][POINTS] = {{{1, -8, 0, 8, -1}, {-25, 48, -36, 16, -3}},
                                             {{-1, 16, -30, 16, -1}, {35, -104, 114, -56, 11}}};

/* The same, from three of the points. */
static const double rough_weights[2][2][POINTS] = {{{0, -6, 0, 6, 0}, {-18, 24, -6, 0, 0}},
                                                   {{0, 12, -24, 12, 0}, {12, -24, 12, 0, 0}}};

struct bumper {
    struct bump_request request;
    struct work *work;
    struct map known; /* solutions, by their moves */

    /* What is being made. */
    struct move moves[HIGHEST_ORDER];
    struct solutions *made;
};

/* How one Greek is taken. A side is 0 for a central difference, or else the way that it looks. */
struct stencil {
    struct derivative wanted;
    size_t directions;
    double bumps[HIGHEST_ORDER];
    int sides[HIGHEST_ORDER];
    bool is_rough;
};

static void make_bumped(struct work *work, void *data)
{
    struct bumper *bumper = data;
    const struct blueprint *blueprint = bumper->request.refiner->blueprint;
    struct moved *moved = NEW(work, struct moved);
    if (!moves_apply(work, bumper->request.greeks, bumper->request.binding, bumper->moves,
                     bumper->moves[1].distance != 0 ? 2 : 1, moved))
        return;
    const struct problem *problem =
        problem_new(work, bumper->request.greeks->model, &moved->environment);
    if (blueprint_suits(blueprint, problem))
        bumper->made =
            solutions_new(blueprint, problem, problem->has_memory ? pilot_run(problem) : NULL);
}

/* NULL if the arguments cannot be moved so far. */
static struct solutions *solutions_at(struct bumper *bumper, const struct stencil *stencil,
                                      const double *distances)
{
    struct move *moves = bumper->moves;
    double key[3 * HIGHEST_ORDER] = {0};
    size_t count = 0;
    moves[1].distance = 0;
    for (size_t i = 0; i < stencil->directions; i++) {
        struct direction direction = stencil->wanted.by[i];
        if (distances[i] == 0)
            continue;
        memcpy(key + 3 * count,
               (double[]){(double)direction.parameter, (double)direction.element, distances[i]},
               3 * sizeof *key);
        moves[count++] = (struct move){direction, .distance = distances[i]};
    }
    if (!count)
        return bumper->request.base;
    void **place = map_place(bumper->work, &bumper->known, key, sizeof key);
    if (!*place) {
        struct diagnostics ignored = {0};
        bumper->made = NULL;
        spl_status status = work_try(bumper->work, &ignored, make_bumped, bumper);
        diagnostics_clear(&ignored);
        if (status == SPL_NO_MEMORY || status == SPL_CANCELLED)
            work_stop(bumper->work, status);
        *place = bumper->made ? (void *)bumper->made : (void *)bumper;
    }
    return *place == bumper ? NULL : *place;
}

/* On a coarse mesh its own error would hide a bump's. */
static size_t telling_level(const struct bumper *bumper)
{
    const struct problem *base = bumper->request.base->problem;
    return bumper->request.level + 1 - (base->axes + base->has_memory);
}

/* It is empty if a point has no value, or lies across a barrier or the boundary of exercise. */
static struct blend blend_of(struct bumper *bumper, const struct stencil *stencil)
{
    struct blend blend = {0};
    unsigned order = stencil->directions == 1 ? stencil->wanted.order : 1;
    const struct problem *model =
        stencil->sides[0] || stencil->sides[1] ? bumper->request.base->problem : NULL;
    for (int point = 0; point < (stencil->directions == 1 ? POINTS : POINTS * POINTS); point++) {
        double weight = 1, distances[HIGHEST_ORDER] = {0};
        for (size_t i = 0; i < stencil->directions; i++) {
            int index = i ? point / POINTS : point % POINTS, side = stencil->sides[i];
            double bump = side < 0 ? -stencil->bumps[i] : stencil->bumps[i];
            distances[i] = bump * (side ? index : index - POINTS / 2.0 + 0.5);
            weight *= (stencil->is_rough ? rough_weights : weights)[order == 2][side != 0][index] /
                      12 / pow(bump, order);
        }
        if (weight == 0)
            continue;
        struct solutions *own = solutions_at(bumper, stencil, distances);
        if (!own)
            return (struct blend){0};
        /* An argument of 0 may spare the unbumped problem some tests. */
        model = model || own == bumper->request.base ? model : own->problem;
        if (own != bumper->request.base &&
            own->problem->unrolling->decisions != model->unrolling->decisions)
            return (struct blend){0};
        PUSH(bumper->work, blend.shares, {own, weight});
    }
    struct refiner *refiner = bumper->request.refiner;
    return refine_measure(refiner, blend, 0, refiner->widening) &&
                   refine_chooses_alike(refiner, blend, bumper->request.base, telling_level(bumper))
               ? blend
               : (struct blend){0};
}

static struct stencil halved(struct stencil stencil)
{
    stencil.bumps[0] /= 2;
    stencil.bumps[1] /= 2;
    return stencil;
}

/* Finds the largest bumps that can be made, to both sides if any can. */
static bool find_stencil(struct bumper *bumper, struct stencil *stencil, int halvings)
{
    static const int sides[] = {0, 1, -1};
    for (int way = 0; way < (stencil->directions == 1 ? 3 : 9); way++) {
        struct stencil own = *stencil;
        own.sides[0] = sides[way % 3];
        own.sides[1] = sides[way / 3];
        for (int i = 0; i <= halvings; i++, own = halved(own)) {
            if (blend_of(bumper, &own).shares.count) {
                *stencil = own;
                return true;
            }
        }
    }
    return false;
}

/* Refinement cannot see a bump's own error. This finds it from half the bump, and returns the
 * largest as a multiple of its goal, or NaN. */
static double measure_bias(struct bumper *bumper, struct stencil stencil, struct goal goal,
                           double *biases)
{
    struct refiner *refiner = bumper->request.refiner;
    struct stencil half = halved(stencil);
    struct stencil rough = stencil;
    rough.is_rough = true;
    struct stencil rough_half = halved(rough);
    struct blend blends[] = {blend_of(bumper, &stencil), blend_of(bumper, &half),
                             blend_of(bumper, &rough), blend_of(bumper, &rough_half)};
    const double *values[COUNT_OF(blends)] = {0};
    size_t level = telling_level(bumper);
    for (size_t i = 0; i < COUNT_OF(blends) && blends[i].shares.count; i++)
        values[i] = refine_measure(refiner, blends[i], level, refiner->widening);
    if (!values[0] || !values[1] || !values[2] || !values[3])
        return NAN;
    double worst = 0;
    for (size_t k = 0; k < refiner->outputs; k++) {
        /* Two bumps that are far too wide may agree by chance, but then three points do not. */
        double allowed = goal_for(goal, k, values[1][k]);
        double gap = fmax(fabs(values[0][k] - values[2][k]), 4 * fabs(values[1][k] - values[3][k]));
        biases[k] = fmax(fabs(values[0][k] - values[1][k]) * 8 / 7,
                         gap * fmin(1, gap * goal.relative / allowed) / 4);
        worst = fmax(worst, biases[k] / allowed);
    }
    return worst;
}

/* Halves the bumps until their bias is small, or the mesh's own error takes its place. */
static const double *choose_bumps(struct bumper *bumper, struct stencil *stencil, struct goal goal,
                                  int halvings)
{
    const double *best = NULL;
    double least = INFINITY, last = INFINITY;
    int rises = 0;
    struct stencil own = *stencil;
    for (int i = 0; i <= halvings; i++, own = halved(own)) {
        double *biases = NEW_ARRAY(bumper->work, double, bumper->request.refiner->outputs);
        double bias = measure_bias(bumper, own, goal, biases);
        rises = bias > last ? rises + 1 : 0;
        last = bias;
        if (isnan(bias) || (rises >= 2 && least * goal.relative < 0.01))
            break;
        if (bias < least) {
            least = bias;
            best = biases;
            *stencil = own;
        }
        if (bias <= 0.5)
            break;
    }
    return best;
}

static void take(struct bumper *bumper, struct derivative wanted, struct bumped *result)
{
    struct bump_request request = bumper->request;
    size_t outputs = request.refiner->outputs;
    bool is_mixed = wanted.order == 2 && !is_same_direction(wanted.by[0], wanted.by[1]);
    struct stencil stencil = {wanted, .directions = is_mixed ? 2 : 1};
    int halvings = MOST_HALVINGS;
    double *floors =
        memcpy(NEW_ARRAY(bumper->work, double, outputs), request.scales, outputs * sizeof *floors);
    for (size_t i = 0; i < wanted.order; i++) {
        double unit = moves_unit(request.binding, wanted.by[i]);
        double given = request.greeks->options[wanted.by[i].parameter].bump;
        stencil.bumps[i] = given > 0 ? given : FIRST_BUMP * unit;
        halvings = given > 0 ? 0 : halvings;
        for (size_t k = 0; k < outputs; k++)
            floors[k] /= fmax(unit, LEAST_UNIT);
    }
    for (size_t k = 0; k < outputs; k++)
        floors[k] /= 10;
    struct goal goal = {0, request.relative * slack[wanted.order == 2], floors, true};
    const double *biases =
        find_stencil(bumper, &stencil, halvings)
            ? choose_bumps(bumper, &stencil, goal,
                           request.has_cliffs && halvings ? CLIFF_HALVINGS : halvings)
            : NULL;
    struct refiner refiner = *request.refiner;
    struct refined refined =
        biases ? refine(&refiner, blend_of(bumper, &stencil), goal) : (struct refined){0};
    request.refiner->solver = refiner.solver;
    if (!refined.values)
        return;
    result->method = stencil.sides[0] || stencil.sides[1] ? METHOD_ONE_SIDED_BUMP : METHOD_BUMP;
    result->worst = refined.worst;
    for (size_t i = 0; i < wanted.order; i++)
        result->bumps[i] = stencil.bumps[i];
    for (size_t k = 0; k < outputs; k++) {
        result->values[k] = refined.values[k];
        result->errors[k] = refined.errors[k] + biases[k];
        if (halvings && biases[k] > BIAS_CAUTION * goal_for(goal, k, refined.values[k]))
            result->worst = k;
    }
}

const struct bumped *bumps_take(struct bump_request request)
{
    struct work *work = request.refiner->solver.job->work;
    size_t count = request.greeks->list.count, outputs = request.refiner->outputs;
    const struct greek *list = request.greeks->list.items;
    struct bumped *results = NEW_ARRAY(work, struct bumped, count);
    bool *is_done = NEW_ARRAY(work, bool, count);
    for (size_t i = 0; i < count; i++) {
        results[i] = (struct bumped){METHOD_NONE,
                                     {NAN, NAN},
                                     NEW_ARRAY(work, double, outputs),
                                     NEW_ARRAY(work, double, outputs),
                                     SPL_NONE};
        fill(results[i].values, outputs, NAN);
        fill(results[i].errors, outputs, NAN);
    }
    /* The Greeks of one direction share their problems, which are then freed. */
    for (size_t i = 0; i < count; i++) {
        work_open_scope(work);
        struct bumper bumper = {request, .work = work};
        for (size_t j = i; !is_done[i] && j < count; j++) {
            if (is_done[j] || !is_same_direction(list[i].wanted.by[0], list[j].wanted.by[0]))
                continue;
            take(&bumper, list[j].wanted, &results[j]);
            is_done[j] = j != i;
        }
        work_close_scope(work);
    }
    return results;
}
