#include "greeks/doubts.h"

#include "base/diagnostic.h"
#include "plan/failure.h"
#include "plan/reference.h"

#define NOISY_SHARE 0.05
#define WILD_RATIO 300

static const char *describe_moves(struct work *work, const struct stencil *stencil,
                                  const struct stencil_point *point)
{
    struct text text = {.work = work};
    for (size_t i = 0; i < point->move_count; i++) {
        struct move move = point->moves[i];
        double value = value_in(stencil->origin.binding, move.direction) + move.distance;
        text_add(&text, "%s`%s` is %s", i ? " and " : "",
                 name_of_direction(work, stencil->origin.greeks->plan, move.direction),
                 text_of_real(work, value, DIGITS_BRIEF));
    }
    return text_string(&text);
}

static _Noreturn void fail_derivative(struct work *work, const struct greeks *greeks, size_t column,
                                      double value, const char *extent)
{
    const struct plan *plan = greeks->plan;
    size_t outputs = plan->lowered.outputs.count;
    const char *name =
        name_of_derivative(work, plan, greeks->derivatives.items[column / outputs - 1]);
    fail(work, ERROR_NO_VALUE, plan->entry->definition->span,
         "a square root has an infinite slope at 0, and so has a singular Cholesky factor; the "
         "method bump takes a difference instead",
         "%s: the derivative of `%s` by `%s` is %s", extent,
         plan->lowered.outputs.items[column % outputs].name, name,
         text_of_real(work, value, DIGITS_BRIEF));
}

struct replay {
    const struct binding *binding;
    const struct streams *streams;
    uint64_t path;
    size_t column;
    double value;
};

static void replay_path(struct work *work, void *data)
{
    struct replay *replay = data;
    replay->column = reference_find_failure(work, replay->binding, replay->streams, replay->path,
                                            &replay->value);
}

void blame_greeks(struct work *work, const struct stencil *stencil, const struct streams *streams,
                  const struct estimate *estimate, uint64_t paths_wanted, enum precision precision)
{
    const struct greeks *greeks = stencil->origin.greeks;
    for (size_t i = 0; i < stencil->points.count; i++) {
        const struct stencil_point *point = stencil->points.items[i];
        struct replay replay = {point->binding, streams, .path = estimate->first_failure};
        work_briefly(work, replay_path, &replay);
        bool is_of_output = replay.column < greeks->plan->lowered.outputs.count;
        if (replay.column == NO_FAILURE)
            continue;
        if (point->move_count)
            remark(work, NOTE_BUMP, NO_SPAN, "a smaller bump may stay in the domain",
                   "paths fail where a Greek is bumped, and %s",
                   describe_moves(work, stencil, point));
        if (is_of_output)
            fail_no_value(work, point->binding, streams, estimate, paths_wanted, precision);
        fail_derivative(work, greeks, replay.column, replay.value,
                        describe_extent(work, greeks->plan, estimate, paths_wanted));
    }
}

/* The Greeks that one remark is about, as "`a`" or "`a` and 3 more". NULL if there are none. */
static const char *name_those(struct work *work, const struct greeks *greeks,
                              const struct way *ways, enum doubt doubt)
{
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = greeks->list.count; i-- > 0;) {
        if (ways[i].doubt != doubt)
            continue;
        first = greeks->list.items[i].name;
        count++;
    }
    return count > 1 ? text_format(work, "`%s` and %zu more", first, count - 1)
           : count   ? text_format(work, "`%s`", first)
                     : NULL;
}

static void remark_on_ways(struct work *work, const struct greeks *greeks, const struct way *ways)
{
    static const struct {
        enum diagnostic_kind kind;
        const char *message, *hint;
    } remarks[DOUBT_COUNT] = {
        [DOUBT_NO_ROOM] = {NOTE_NO_GREEK, "a move either way gives NaN, so there is no Greek",
                           NULL},
        [DOUBT_CORNER] = {NOTE_BUMP,
                          "the arguments lie where the formula changes, so the Greek is bumped",
                          "if the slopes on the two sides differ, this is their mean"},
        [DOUBT_COARSE] = {NOTE_BUMP, "the grid acts in whole steps, so the Greek has their bias",
                          "a smaller dt lessens it; `withTimes` puts a time on the grid"},
        [DOUBT_STRETCHED] = {NOTE_BUMP,
                             "the grid is stretched, so a scan sees as many points as before",
                             "that suits an average or an integral; a scan that counts days should "
                             "add `dt` for each, with `scanTimed`"},
        [DOUBT_FITTED] = {NOTE_FITTED_GREEK, "the standard error leaves out the error of the fit",
                          "that is about 1% of a first derivative and more of a second; other "
                          "seeds show it, and more training paths lessen it"},
        [DOUBT_UNSETTLED] = {WARNING_GREEK,
                             "the Greek changes with its bump however small that is, so it is "
                             "not to be trusted",
                             "the result may jump or have a corner just here"},
    };
    for (enum doubt doubt = DOUBT_NONE + 1; doubt < DOUBT_COUNT; doubt++) {
        const char *names = name_those(work, greeks, ways, doubt);
        if (names)
            remark(work, remarks[doubt].kind, NO_SPAN, remarks[doubt].hint, "for %s, %s", names,
                   remarks[doubt].message);
    }
}

static void remark_on_unused_bumps(struct work *work, const struct greeks *greeks,
                                   const struct way *ways)
{
    const struct entry *entry = greeks->plan->entry;
    bool *is_moved = NEW_ARRAY(work, bool, entry->parameters.count);
    for (size_t i = 0; i < greeks->list.count; i++)
        for (unsigned j = 0; j < greeks->list.items[i].wanted.order; j++)
            is_moved[greeks->list.items[i].wanted.by[j].parameter] |=
                ways[i].method != METHOD_ADJOINT;
    for (size_t i = 0; i < entry->parameters.count; i++)
        if (greeks->options[i].bump > 0 && greeks->is_asked[i] && !is_moved[i])
            remark(work, NOTE_BUMP, NO_SPAN, "the method bump uses it",
                   "`%s` has a bump, but its Greeks need none", entry->parameters.items[i].name);
}

/* Whether the paths' derivatives vary far more than their values could explain. */
static bool is_wild(struct moments greek, struct moments output, double argument)
{
    double error = sqrt(greek.squares) / greek.count;
    return output.squares > 0 && error > NOISY_SHARE * fabs(greek.mean) &&
           fabs(argument) * sqrt(greek.squares) > WILD_RATIO * sqrt(output.squares);
}

void check_greeks(struct work *work, const struct greeks *greeks, const struct binding *binding,
                  const struct way *ways, const struct estimate *estimate)
{
    const struct plan *plan = greeks->plan;
    size_t outputs = plan->lowered.outputs.count;
    const char *wild = NULL;
    for (size_t i = 0; i < greeks->list.count * outputs; i++) {
        const struct greek *greek = &greeks->list.items[i / outputs];
        struct moments moments = estimate->outputs[outputs + i];
        if (greek->is_named && ways[i / outputs].method == METHOD_NONE)
            fail(work, ERROR_NO_VALUE, plan->entry->definition->span,
                 "it may be an index or have only one right value; or its bump is too large",
                 "there is no Greek `%s`, as a move either way gives NaN", greek->name);
        if (!isfinite(moments.mean) || !isfinite(moments.squares))
            fail(work, ERROR_NO_VALUE, plan->entry->definition->span, "scale the output down",
                 "the Greek `%s` of `%s` is so large that its variance is infinite", greek->name,
                 plan->lowered.outputs.items[i % outputs].name);
        if (!wild && ways[i / outputs].method == METHOD_ADJOINT && greek->wanted.order == 1 &&
            is_wild(moments, estimate->outputs[i % outputs],
                    value_in(binding, greek->wanted.by[0])))
            wild = greek->name;
    }
    if (wild)
        remark(work, WARNING_GREEK, NO_SPAN, "a square root near 0 does that; try the method bump",
               "a few paths have huge derivatives, which swamp the Greek `%s`", wild);
    remark_on_parameters(work, greeks);
    remark_on_unused_bumps(work, greeks, ways);
    remark_on_ways(work, greeks, ways);
}
