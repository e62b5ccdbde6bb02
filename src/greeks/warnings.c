#include "greeks/warnings.h"

#include "base/diagnostic.h"

#define NOISY_SHARE 0.05
#define WILD_RATIO 300

void greeks_remark_on_parameters(struct work *work, const struct greeks *greeks)
{
    const struct entry *entry = greeks->model->entry;
    if (!entry->parameters.count)
        remark(work, NOTE_NO_GREEK, NO_SPAN, "give it parameters, and their values as arguments",
               "the entry has no parameters, so it has no Greeks");
    for (size_t i = 0; i < entry->parameters.count; i++) {
        const char *name = entry->parameters.items[i].name;
        const struct span *obstacle = greeks->dependences[i].obstacle;
        if (greeks->is_skipped[i])
            remark(work, NOTE_NO_GREEK, NO_SPAN, NULL, "`%s` %s, so it has no Greek", name,
                   greeks_why_none(greeks, i));
        else if (obstacle && greeks->options[i].method == METHOD_ADJOINT)
            remark(work, WARNING_GREEK, *obstacle, "the default method allows for that",
                   "the adjoint by `%s` is probably wrong: it misses how `%s` moves %s here", name,
                   name,
                   greeks->dependences[i].sets_time   ? "a time"
                   : greeks->dependences[i].moves_fit ? "a fit"
                                                      : "a jump");
    }
}

/* The Greeks that one remark is about, as "`a`" or "`a` and 3 more". NULL if there are none. */
static const char *name_those(struct work *work, const struct greeks *greeks,
                              const struct greek_scheme *schemes, enum greek_warning warning)
{
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = greeks->list.count; i-- > 0;) {
        if (schemes[i].warning != warning)
            continue;
        first = greeks->list.items[i].name;
        count++;
    }
    return count > 1 ? text_format(work, "`%s` and %zu more", first, count - 1)
           : count   ? text_format(work, "`%s`", first)
                     : NULL;
}

static void remark_on_schemes(struct work *work, const struct greeks *greeks,
                              const struct greek_scheme *schemes)
{
    static const struct {
        enum diagnostic_kind kind;
        const char *message, *hint;
    } remarks[GREEK_WARNING_COUNT] = {
        [GREEK_NO_ROOM] = {NOTE_NO_GREEK, "a move either way gives NaN, so there is no Greek",
                           NULL},
        [GREEK_CORNER] = {NOTE_BUMP,
                          "the arguments lie where the formula changes, so the Greek is bumped",
                          "if the slopes on the two sides differ, this is their mean"},
        [GREEK_COARSE] = {NOTE_BUMP, "the grid acts in whole steps, so the Greek has their bias",
                          "a smaller dt lessens it; `withTimes` puts a time on the grid"},
        [GREEK_STRETCHED] = {NOTE_BUMP,
                             "the grid is stretched, so a scan sees as many points as before",
                             "that suits an average or an integral; a scan that counts days should "
                             "add `dt` for each, with `scanTimed`"},
        [GREEK_UNSETTLED] = {WARNING_GREEK,
                             "the Greek changes with its bump however small that is, so it is "
                             "not to be trusted",
                             "the result may jump or have a corner just here"},
    };
    for (enum greek_warning warning = GREEK_NO_WARNING + 1; warning < GREEK_WARNING_COUNT;
         warning++) {
        const char *names = name_those(work, greeks, schemes, warning);
        if (names)
            remark(work, remarks[warning].kind, NO_SPAN, remarks[warning].hint, "for %s, %s", names,
                   remarks[warning].message);
    }
}

static void remark_on_unused_bumps(struct work *work, const struct greeks *greeks,
                                   const struct greek_scheme *schemes)
{
    const struct entry *entry = greeks->model->entry;
    bool *is_moved = NEW_ARRAY(work, bool, entry->parameters.count);
    for (size_t i = 0; i < greeks->list.count; i++)
        for (unsigned j = 0; j < greeks->list.items[i].wanted.order; j++)
            is_moved[greeks->list.items[i].wanted.by[j].parameter] |=
                scheme_moves(schemes[i]) || schemes[i].method == METHOD_NONE;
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

void greeks_check(struct work *work, const struct greeks *greeks, const struct binding *binding,
                  const struct greek_scheme *schemes, const struct estimate *estimate)
{
    const struct model *model = greeks->model;
    size_t outputs = model->lowered.outputs.count;
    const char *wild = NULL;
    for (size_t i = 0; i < greeks->list.count * outputs; i++) {
        const struct greek *greek = &greeks->list.items[i / outputs];
        struct moments moments = estimate->outputs[outputs + i];
        if (greek->is_named && schemes[i / outputs].method == METHOD_NONE)
            fail(work, ERROR_NO_VALUE, model->entry->definition->span,
                 "it may be an index or have only one right value; or its bump is too large",
                 "there is no Greek `%s`, as a move either way gives NaN", greek->name);
        if (!isfinite(moments.mean) || !isfinite(moments.squares))
            fail(work, ERROR_NO_VALUE, model->entry->definition->span, "scale the output down",
                 "the Greek `%s` of `%s` is so large that its variance is infinite", greek->name,
                 model->lowered.outputs.items[i % outputs].name);
        if (!wild && schemes[i / outputs].method == METHOD_ADJOINT && greek->wanted.order == 1 &&
            is_wild(moments, estimate->outputs[i % outputs],
                    moves_base_value(binding, greek->wanted.by[0])))
            wild = greek->name;
    }
    if (wild)
        remark(work, WARNING_GREEK, NO_SPAN, "a square root near 0 does that; try the method bump",
               "a few paths have huge derivatives, which swamp the Greek `%s`", wild);
    remark_on_unused_bumps(work, greeks, schemes);
    remark_on_schemes(work, greeks, schemes);
}
