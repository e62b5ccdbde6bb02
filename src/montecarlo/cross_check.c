#include "montecarlo/cross_check.h"

#include "greeks/gaps.h"
#include "montecarlo/simulate.h"

enum {
    RUNGS = 4, /* each moves a quarter as far as the last */
    PATHS_FOR_A_CHECKED_PATH = 128,
    ENOUGH_PATHS = 2048,
    FEW_OUTPUTS = 4,
};

/* The first rung moves an argument by this share of its size. */
#define TOP_SHARE 0.04
/* An argument below it, such as a rate, may say nothing of its own scale. */
#define SMALL_ARGUMENT 0.25
/* A difference's own bias falls to a quarter or less from rung to rung. */
#define PERSISTENT 0.6
/* Across a kink, the scatter of a difference about the derivative falls to about a half. */
#define CONVERGING 0.75
/* The scatter about a sound derivative is below this share of a wide difference. */
#define STRAYING 0.7
/* How much noisier than the other either method may be. */
#define NOISIER 3

/* The elements of one parameter move together, so a check costs the same for a whole surface. */
struct check {
    const struct trial *trial;
    struct smoothing smoothing;
    LIST(size_t) members; /* indices of derivatives: one of the second order, or any of the first */
    double least_size, shrinkage;
};

/* Estimator 0 is the outputs. Each rung has a difference, and that less the derivative. */
enum { ESTIMATOR_DERIVATIVE = 1, FIRST_OF_RUNGS };

static size_t difference_at(int rung)
{
    return FIRST_OF_RUNGS + 2 * (size_t)rung;
}

static struct derivative member(const struct check *check, size_t index)
{
    return check->trial->run->greeks->derivatives.items[check->members.items[index]];
}

static struct move top_move(const struct check *check, size_t index, unsigned order)
{
    const struct greeks *greeks = check->trial->run->greeks;
    struct direction direction = member(check, index).by[order];
    struct shape shape = greeks->model->shapes[direction.parameter];
    bool is_diagonal = greeks->dependences[direction.parameter].is_factored && shape.depth == 2 &&
                       direction.element % (shape.lengths[1] + 1) == 0;
    double size = fmax(fabs(moves_base_value(check->trial->base, direction)), check->least_size);
    double share = TOP_SHARE / check->shrinkage * moves_uneven_share(index);
    return (struct move){direction, .distance = is_diagonal ? 0 : share * size};
}

static void add_derivative(const struct check *check, struct experiment *experiment,
                           struct path_source *source, size_t estimator, double sign)
{
    for (size_t i = 0; i < check->members.count; i++) {
        double weight = sign;
        for (unsigned order = 0; order < member(check, i).order; order++)
            weight *= top_move(check, i, order).distance;
        experiment_add_term(
            experiment, source,
            (struct term){estimator, 1 + check->members.items[i], .weight = weight});
    }
}

/* All are in units of the first rung's moves. It returns false if a point cannot be bound. */
static bool add_difference(const struct check *check, struct experiment *experiment, int rung)
{
    unsigned order = member(check, 0).order;
    size_t count = order * check->members.count;
    struct move *moves = NEW_ARRAY(experiment->run->work, struct move, count);
    double share = ldexp(1, -2 * rung);
    for (unsigned signs = 0; signs < 1U << order; signs++) {
        double weight = pow(0.5 / share, order);
        for (size_t i = 0; i < count; i++) {
            moves[i] = top_move(check, i / order, i % order);
            moves[i].distance *= signs >> i % order & 1 ? -share : share;
        }
        weight *= __builtin_parity(signs) ? -1 : 1;
        struct path_source *source = experiment_add_source(
            experiment, moves, count, check->smoothing.width > 0, check->smoothing);
        if (!source)
            return false;
        for (size_t i = 0; i < 2; i++)
            experiment_add_term(experiment, source,
                                (struct term){difference_at(rung) + i, .weight = weight});
    }
    return true;
}

/* It has no paths if a move leaves the domain. */
static struct estimate simulate_check(const struct check *check)
{
    struct experiment *experiment = trial_experiment(check->trial, true);
    struct path_source *source = experiment_source_at(
        experiment, (struct stencil_point){.smoothing = check->smoothing}, true);
    add_derivative(check, experiment, source, ESTIMATOR_DERIVATIVE, 1);
    for (int rung = 0; rung < RUNGS; rung++) {
        if (!add_difference(check, experiment, rung))
            return (struct estimate){0};
        add_derivative(check, experiment, source, difference_at(rung) + 1, -1);
    }
    const struct run *run = check->trial->run;
    size_t outputs = experiment->estimators * run->request.outputs;
    struct statistics_request request = {
        run->request.sampling, check->trial->paths, .outputs = outputs,
        .ranges = NEW_ARRAY(run->work, enum output_range, outputs)};
    struct estimate estimate = *simulate_trials(&experiment, 1, TRIAL_OF_GREEKS_SALT, &request);
    return estimate.failures ? (struct estimate){0} : estimate;
}

static double size_of(struct reading reading)
{
    return hypot(reading.mean, reading.stddev);
}

/* Of the finest rung that clearly differs, whether the next one fails to show that it is only bias.
 */
static bool means_differ(const struct reading *gaps, const double *least, double threshold)
{
    int rung = RUNGS - 1;
    while (rung >= 0 && fabs(gaps[rung].mean) <= fmax(threshold * gaps[rung].error, least[rung]))
        rung--;
    if (rung == RUNGS - 1)
        return fabs(gaps[rung].mean) > PERSISTENT * fabs(gaps[rung - 1].mean);
    if (rung < 0)
        return false;
    /* Path by path, differences close in on the slope of a kink, and stray from that of a jump. */
    bool converges = gaps[rung + 1].stddev < CONVERGING * gaps[rung].stddev;
    double doubt = converges ? 0 : 2 * fabs(gaps[rung + 1].error / gaps[rung].mean);
    return gaps[rung + 1].mean / gaps[rung].mean + doubt > PERSISTENT;
}

/* A difference says nothing if it passes clean over a jump, as of a barrier just below the spot. */
static double shrinkage_for_jumps(const struct check *check)
{
    const struct trial *trial = check->trial;
    if (check->members.count > 1)
        return 1;
    struct move top = top_move(check, 0, 0);
    struct leeway leeway = gaps_leeway(trial->run->work, trial->run->greeks, trial->base,
                                       trial->streams, top.direction);
    return fmax(1, fabs(top.distance) / fmin(leeway.finest, fmin(leeway.down, leeway.up) / 2));
}

/* Whether derivatives say little of how their own paths change, and are wild or stay so over a far
 * shorter move. Rare huge slopes do that, long before a trial could see a bias in their mean. */
static bool strays(const struct check *check, struct reading derivative, const struct reading *gaps,
                   struct reading widest)
{
    if (gaps[0].stddev <= STRAYING * size_of(widest))
        return false;
    return (derivative.is_unbounded && !widest.is_unbounded) ||
           (gaps[2].stddev > CONVERGING * CONVERGING * CONVERGING * gaps[0].stddev &&
            shrinkage_for_jumps(check) == 1);
}

static bool output_fails(const struct check *check, const struct estimate *estimate, size_t output)
{
    const struct trial *trial = check->trial;
    struct derivative first = member(check, 0);
    struct reading value = trial_reading(trial, estimate, 0, output),
                   derivative = trial_reading(trial, estimate, ESTIMATOR_DERIVATIVE, output),
                   gaps[RUNGS];
    double noises[RUNGS], least[RUNGS];
    for (int rung = 0; rung < RUNGS; rung++) {
        gaps[rung] = trial_reading(trial, estimate, difference_at(rung) + 1, output);
        noises[rung] = ldexp(trial->rounding * (size_of(value) + size_of(derivative) / TOP_SHARE),
                             2 * rung * (int)first.order);
        least[rung] = fmax(noises[rung], derivative.error * trial_error_ratio(trial) / 2);
    }
    /* A rule that is held makes paths jump, but not their mean. */
    bool may_jump = trial->run->greeks->dependences[first.by[0].parameter].reaches_rule;
    if (!may_jump && gaps[0].stddev > NOISIER * size_of(derivative) + noises[0])
        return true;
    if (!may_jump && check->smoothing.width == 0 && gaps[0].stddev > noises[RUNGS - 1] &&
        strays(check, derivative, gaps, trial_reading(trial, estimate, difference_at(0), output)))
        return true;
    /* A narrow band is noisier than a wide difference, and rightly so. */
    int rung = check->smoothing.width > 0 ? RUNGS - 1 : 1;
    if (derivative.stddev >
        NOISIER * size_of(trial_reading(trial, estimate, difference_at(rung), output)) +
            noises[rung])
        return true;
    return means_differ(gaps, least, trial->run->request.outputs > FEW_OUTPUTS ? 4.5 : 4);
}

enum verdict { VERDICT_FAILS, VERDICT_HOLDS, VERDICT_BARELY_MOVED, VERDICT_NO_ROOM };

static enum verdict judge(struct check check)
{
    const struct trial *trial = check.trial;
    if (check.smoothing.width > 0)
        check.shrinkage *= shrinkage_for_jumps(&check);
    work_open_scope(trial->run->work);
    struct estimate estimate = simulate_check(&check);
    if (!estimate.paths) {
        check.shrinkage *= 16;
        estimate = simulate_check(&check);
    }
    bool fails = false, has_moved = false, has_varied = false;
    for (size_t i = 0; estimate.paths && i < trial->run->request.outputs; i++) {
        struct reading value = trial_reading(trial, &estimate, 0, i);
        double change = size_of(trial_reading(trial, &estimate, difference_at(0), i));
        fails |= output_fails(&check, &estimate, i);
        has_moved |= change > TOP_SHARE * value.stddev;
        has_varied |=
            change > 0 || value.stddev > 0 || trial->run->request.ranges[i] == RANGE_CONSTANT;
    }
    work_close_scope(trial->run->work);
    if (!estimate.paths)
        return VERDICT_NO_ROOM;
    /* If only rarer paths than these pay anything, nothing has been checked. */
    bool is_blind = !has_varied && check.smoothing.width == 0;
    return fails || is_blind ? VERDICT_FAILS : has_moved ? VERDICT_HOLDS : VERDICT_BARELY_MOVED;
}

static enum verdict judge_on_its_scale(struct check check)
{
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < check.members.count; i++) {
        for (unsigned order = 0; order < member(&check, i).order; order++) {
            double size = fabs(moves_base_value(check.trial->base, member(&check, i).by[order]));
            least = fmin(least, size);
            most = fmax(most, size);
        }
    }
    if (!isfinite(most))
        return VERDICT_NO_ROOM;
    check.least_size = least > 0 ? 0 : most > 0 ? most / 4 : SMALL_ARGUMENT;
    enum verdict verdict = judge(check);
    if (verdict == VERDICT_BARELY_MOVED && most > 0 && most < SMALL_ARGUMENT / 4) {
        check.least_size = SMALL_ARGUMENT;
        verdict = judge(check) == VERDICT_FAILS ? VERDICT_FAILS : verdict;
    }
    return verdict;
}

void cross_check(const struct trial *trial, struct smoothing smoothing, const bool *corners,
                 bool *is_trusted)
{
    struct work *work = trial->run->work;
    const struct greeks *greeks = trial->run->greeks;
    const struct derivative *derivatives = greeks->derivatives.items;
    struct trial own = *trial;
    uint64_t share = blocks_for(trial->likely_paths / PATHS_FOR_A_CHECKED_PATH) * BLOCK_PATHS;
    own.paths = share > ENOUGH_PATHS          ? share
                : trial->paths < ENOUGH_PATHS ? trial->paths
                                              : ENOUGH_PATHS;
    bool *is_done = NEW_ARRAY(work, bool, greeks->derivatives.count);
    for (size_t first = 0; first < greeks->derivatives.count; first++) {
        struct check check = {&own, smoothing, .shrinkage = 1};
        for (size_t i = first; !is_done[first] && i < greeks->derivatives.count; i++)
            if (is_trusted[1 + i] &&
                (i == first ||
                 (derivatives[first].order == 1 && derivatives[i].order == 1 &&
                  derivatives[i].by[0].parameter == derivatives[first].by[0].parameter)))
                PUSH(work, check.members, i);
        enum verdict verdict = check.members.count ? judge_on_its_scale(check) : VERDICT_HOLDS;
        for (size_t i = 0; i < check.members.count; i++) {
            is_done[check.members.items[i]] = true;
            size_t source = 1 + check.members.items[i];
            is_trusted[source] =
                verdict != VERDICT_FAILS && (verdict == VERDICT_HOLDS || !corners[source]);
        }
    }
}
