#include "montecarlo/schemes.h"

#include "greeks/corners.h"
#include "greeks/rough.h"
#include "montecarlo/bumps.h"
#include "montecarlo/cross_check.h"
#include "montecarlo/widths.h"

enum {
    /* With eight rungs, a trial then adds a quarter to the cost of a bumped Greek. */
    PATHS_FOR_A_TRIAL_PATH = 32,
    ENOUGH_TRIAL_PATHS = 4096,
    FEWEST_TRIAL_PATHS = 128,
    LIKELY_PATHS = 1 << 22,
    ROUNDINGS_IN_A_PATH = 16,
};

static uint64_t trial_paths(uint64_t paths)
{
    if (paths < ENOUGH_TRIAL_PATHS)
        return paths > FEWEST_TRIAL_PATHS ? paths : FEWEST_TRIAL_PATHS;
    uint64_t share = blocks_for(paths / PATHS_FOR_A_TRIAL_PATH) * BLOCK_PATHS;
    return share > ENOUGH_TRIAL_PATHS ? share : ENOUGH_TRIAL_PATHS;
}

static bool is_forced(const struct greeks *greeks, struct derivative derivative)
{
    return greeks->options[derivative.by[0].parameter].method == METHOD_ADJOINT;
}

static bool has_jump(const struct greeks *greeks, struct derivative derivative)
{
    return greeks->dependences[derivative.by[0].parameter].has_jump;
}

/* All the first derivatives come from one source. Its width is 0 if it cannot be smoothed. */
static struct smoothing choose_shared_smoothing(const struct trial *trial, const bool *is_rough)
{
    const struct greeks *greeks = trial->run->greeks;
    LIST(struct greek) sharing = {0};
    for (size_t i = 0; trial->scales && i < greeks->derivatives.count; i++) {
        struct derivative derivative = greeks->derivatives.items[i];
        if (derivative.order == 1 && has_jump(greeks, derivative) &&
            (!is_rough[1 + i] || is_forced(greeks, derivative)))
            PUSH(trial->run->work, sharing, {.wanted = derivative, .source = 1 + i});
    }
    struct greek_scheme scheme = {METHOD_SMOOTHED_ADJOINT, .smoothing = widths_usual(trial, 1)};
    return sharing.count ? widths_choose(trial, sharing.items, sharing.count, scheme)
                         : (struct smoothing){0};
}

static struct greek_scheme choose_scheme(const struct trial *trial, const struct greek *greek,
                                         bool is_pathwise, struct smoothing shared)
{
    const struct greeks *greeks = trial->run->greeks;
    struct greek own = *greek;
    for (unsigned i = 0; i < own.wanted.order; i++)
        own.moves[i] |= !is_pathwise;
    if (!own.moves[0] && !own.moves[1])
        return (struct greek_scheme){shared.width > 0 ? METHOD_SMOOTHED_ADJOINT : METHOD_ADJOINT,
                                     .smoothing = shared};
    if (!is_pathwise || shared.width == 0 ||
        !has_jump(greeks, greeks->derivatives.items[own.source - 1]))
        return bumps_choose(trial, &own, (struct smoothing){0});
    struct smoothing usual = widths_usual(trial, 2);
    usual.evenness = shared.evenness;
    struct greek_scheme scheme = bumps_choose(trial, &own, usual);
    if (scheme.method != METHOD_NONE) {
        struct smoothing chosen = widths_choose(trial, &own, 1, scheme);
        scheme.smoothing = chosen.width > 0 ? chosen : shared;
    }
    return scheme;
}

struct greek_choice schemes_choose(const struct run *run, const struct binding *base)
{
    struct work *work = run->work;
    const struct greeks *greeks = run->greeks;
    uint64_t likely = run_likely_paths(run, LIKELY_PATHS);
    const struct device *device = job_device(run->job, base, run->request.paths);
    double epsilon = job_precision(run->job, device) == PRECISION_F32 ? FLT_EPSILON : DBL_EPSILON;
    struct streams streams = run_streams(run, run->streams.sampling, TRIAL_OF_GREEKS_SALT);
    const struct trial trial = {run,
                                base,
                                &streams,
                                greeks->jumps.plan ? scales_survey(work, greeks, base, &streams)
                                                   : NULL,
                                run->model->is_random ? trial_paths(likely) : 1,
                                likely,
                                ROUNDINGS_IN_A_PATH * epsilon};

    /* These are by source. */
    const bool *is_rough = greeks_find_rough(work, greeks, base);
    const bool *corners = greeks_find_corners(work, greeks, base, &run->streams);
    bool *is_trusted = NEW_ARRAY(work, bool, 1 + greeks->derivatives.count);
    struct smoothing shared = choose_shared_smoothing(&trial, is_rough);
    for (size_t i = 0; i < greeks->derivatives.count; i++) {
        struct derivative derivative = greeks->derivatives.items[i];
        is_trusted[1 + i] = (run->model->is_random || !corners[1 + i]) && !is_rough[1 + i] &&
                            !is_forced(greeks, derivative) &&
                            (shared.width > 0 || !has_jump(greeks, derivative));
    }
    if (run->model->is_random)
        cross_check(&trial, shared, corners, is_trusted);

    bool is_smoothed = false;
    for (size_t i = 0; i < greeks->derivatives.count; i++) {
        is_trusted[1 + i] |= is_forced(greeks, greeks->derivatives.items[i]);
        is_smoothed |= is_trusted[1 + i] && has_jump(greeks, greeks->derivatives.items[i]);
    }
    struct greek_scheme *schemes = NEW_ARRAY(work, struct greek_scheme, greeks->list.count);
    for (size_t i = 0; i < greeks->list.count; i++) {
        const struct greek *greek = &greeks->list.items[i];
        bool is_pathwise = is_trusted[greek->source];
        schemes[i] =
            choose_scheme(&trial, greek, is_pathwise, is_smoothed ? shared : (struct smoothing){0});
        if (corners[greek->source] && !is_pathwise && !schemes[i].warning)
            schemes[i].warning = GREEK_CORNER;
        if (run->model->is_random)
            schemes[i].stretch = bumps_choose_stretch(&trial, greek, schemes[i]);
    }
    return (struct greek_choice){schemes, trial.scales};
}
