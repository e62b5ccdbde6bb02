#include "pde/remarks.h"

#include <math.h>

#include "base/diagnostic.h"
#include "plan/failure.h"

enum { REPLAYED_PATHS = 64, FEWEST_TELLING_PATHS = 64 };

#define SUSPECT_ERRORS 5.0
/* The pilot's steps are long, and it may not meet a rare payment. */
#define PILOT_BIAS 0.1
/* Chance does not make several paths pay a thousand times the true mean. */
#define FEWEST_PAYING_PATHS 1.5
#define MISSED_SHARE 1e-3
#define ROUNDING 1e-9

/* The interpreter can trace a NaN back to its source. Its exercise rules are left at 0. */
static void blame_on_paths(struct job *job, const struct argument *arguments)
{
    struct work *work = job->work;
    struct lower_options options = job->model->options;
    options.takes_limits = false;
    work_open_scope(work);
    const struct model *model = model_new(work, job->entry, arguments, options);
    union ir_cell *parameters = NEW_ARRAY(work, union ir_cell, model->lowered.parameter_count);
    for (size_t i = 0; i < job->entry->parameters.count; i++)
        parameters[i] = arguments[i].value;
    for (size_t i = 0; i < model->lowered.fits.count; i++) {
        const struct ir_node *records = model->lowered.fits.items[i].records;
        parameters[records->parameter].table = ir_table_new(work, records->size);
    }
    const struct binding *binding =
        binding_new(work, plan_compile(work, model, (struct variant){0}),
                    (struct ir_environment){.parameters = parameters},
                    (struct stepping){.dt = options_dt(&job->options)});
    struct streams streams = {.tables = NEW_ARRAY(work, uint64_t, streams_table_size(RNG_MWC64X))};
    streams_seed(&streams, 1);
    for (uint64_t path = 0; path < REPLAYED_PATHS; path++)
        if (failure_find(work, binding, &streams, path, &(double){0}) != NO_FAILURE)
            failure_report(work, binding, &streams,
                           &(struct estimate){path + 1, .failures = 1, .first_failure = path},
                           REPLAYED_PATHS + 1, PRECISION_F64);
    work_close_scope(work);
}

void require_pilot_values(struct job *job, const struct argument *arguments,
                          const struct problem *problem, const struct pilot *pilot)
{
    bool has_failed = pilot->failures > PILOT_PATHS / 4;
    for (size_t i = 0; i < problem->output_count; i++)
        has_failed |= pilot->outputs[i].failures > PILOT_PATHS / REPLAYED_PATHS;
    if (has_failed)
        blame_on_paths(job, arguments);
}

void fail_without_value(struct job *job, const struct argument *arguments, struct march_fault fault)
{
    blame_on_paths(job, arguments);
    fail(job->work, ERROR_NO_VALUE, fault.span ? *fault.span : job->entry->definition->span,
         "the mesh reaches further than paths go; `max` and `min` can keep a number in its domain",
         "this has no finite value at some nodes of the mesh, near time %s",
         text_of_real(job->work, fault.time, DIGITS_BRIEF));
}

/* A few paths that carry the mean, or a forecast's stand-in, leave the pilot's mean of no use. */
static void compare_with_pilot(struct work *work, const struct span *span, const char *name,
                               struct summary seen, double value, double error)
{
    double spread = summary_spread(seen) / sqrt((double)seen.count), mean = summary_mean(seen);
    double paying = seen.sizes * seen.sizes / seen.squares;
    if (paying > FEWEST_PAYING_PATHS && (seen.least >= 0 || seen.most <= 0) &&
        fabs(mean) > ROUNDING && fabs(value) + 3 * error < MISSED_SHARE * fabs(mean))
        refuse(work, span, NULL,
               "the mesh misses what `%s` pays, which is %s on %d simulated paths", name,
               text_of_real(work, mean, 2), PILOT_PATHS);
    if (paying > FEWEST_TELLING_PATHS &&
        fabs(value - mean) >
            SUSPECT_ERRORS * spread + 3 * error + PILOT_BIAS * seen.sizes / (double)seen.count)
        remark(work, WARNING_DISAGREEMENT, NO_SPAN, "`--method both` gives a closer check",
               "`%s` is %s on the mesh, but %s on %d simulated paths, with a standard error of %s",
               name, text_of_real(work, value, DIGITS_BRIEF), text_of_real(work, mean, 3),
               PILOT_PATHS, text_of_real(work, spread, 2));
}

void remark_on_prices(struct work *work, const struct model *model, const struct problem *problem,
                      const struct pilot *pilot, const struct refined *prices, struct goal goal)
{
    if (prices->sliver)
        refuse(work, prices->sliver->span,
               "write a band as `a < x && x < b`, which may have any width; or use Monte Carlo",
               "this makes a peak or a band that is narrower than the cells of the finest mesh");
    size_t worst = prices->worst;
    if (worst != SPL_NONE)
        remark(
            work, WARNING_TOLERANCE, NO_SPAN, "set a larger tolerance to accept that",
            "`%s` has an error of %s on the finest mesh that %s, which is over the tolerance of %s",
            model_output_name(model, worst), text_of_real(work, prices->errors[worst], 2),
            prices->lacks_memory ? "memory can hold" : "is tried",
            text_of_real(work, goal_for(goal, worst, prices->values[worst]), 2));
    for (size_t i = 0; i < problem->output_count; i++)
        if (!pilot->is_coarse && !(kinds_of(problem->unrolling->outputs.items[i]) & KIND_FORECAST))
            compare_with_pilot(work, &model->entry->definition->span, model_output_name(model, i),
                               pilot->outputs[i], prices->values[i], prices->errors[i]);
}

void remark_on_greeks(struct work *work, const struct model *model, const struct greeks *greeks,
                      const struct bumped *bumped)
{
    for (size_t i = 0; i < greeks->list.count; i++) {
        const char *name = greeks->list.items[i].name;
        if (bumped[i].method == METHOD_NONE)
            remark(work, WARNING_GREEK, NO_SPAN, "compare two runs with different values of it",
                   "there is no Greek by `%s`, as no bump of it leaves a price on the same mesh",
                   name);
        else if (bumped[i].worst != SPL_NONE)
            remark(
                work, WARNING_TOLERANCE, NO_SPAN, "set a larger tolerance to accept that",
                "`%s/%s` has an error of %s on the finest mesh that is tried, with the best bump",
                model_output_name(model, bumped[i].worst), name,
                text_of_real(work, bumped[i].errors[bumped[i].worst], 2));
    }
}
