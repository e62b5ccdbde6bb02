#include "plan/binding.h"

#include <math.h>

#include "base/diagnostic.h"
#include "kernel/host.h"
#include "opencl/branches.h"
#include "plan/fragment.h"

/* Enough lanes to hide the cost of dispatching an operator, and few enough to stay in the cache. */
enum { MOST_LANES = 64, MOST_NUMBERS_IN_LANES = 1 << 20 };

static struct ir_machine *run_once(struct work *work, const struct ir_schedule *schedule,
                                   const struct ir_environment *environment)
{
    struct ir_machine *machine = ir_machine_new(work, schedule, environment, 1);
    if (!ir_machine_run(machine))
        work_stop(work, SPL_CANCELLED);
    return machine;
}

/* `--dt 252` for 1/252 would quietly average two points. */
static void note_long_step(struct work *work, const struct lowered *lowered,
                           const double *scan_times, double end, double dt)
{
    size_t count = fragment_numbers(lowered->scan_times);
    double last = count ? 0 : end;
    for (size_t i = 0; i < count; i++)
        if (isfinite(scan_times[i]))
            last = fmax(last, scan_times[i]);
    if (!lowered->reads_scan || isinf(dt) || last == 0 || dt <= last)
        return;
    const char *step = text_of_real(work, dt, DIGITS_BRIEF);
    remark(
        work, NOTE_LONG_STEP, NO_SPAN,
        dt > 1 ? text_format(work, "dt is a step's length; did you mean 1/%s?", step)
               : "a smaller dt gives it more points",
        "dt is %s, but a scan is last read at time %s, so it sees only time 0 and the fixed times",
        step, text_of_real(work, last, DIGITS_BRIEF));
}

const double *binding_times(struct work *work, const struct model *model,
                            const struct ir_environment *environment)
{
    double *times = NEW_ARRAY(work, double, fragment_numbers(model->times->results));
    ir_machine_outputs(run_once(work, model->times, environment), 0, times);
    instants_fill(work, model->instants, environment, times);
    return times;
}

enum { SAMPLED_PATHS = 64, FEWEST_READS = 8 };

/* For each of the reads, its time on a few paths; or NaN, if that is not between two points. */
static const double *sample_reads(struct work *work, const struct binding *binding,
                                  struct late_reads reads)
{
    double *times = ir_table_new(work, reads.times.count * SAMPLED_PATHS);
    if (!reads.times.count)
        return times;
    work_open_scope(work);
    struct variant variant = {.outputs = reads.times};
    struct streams streams = {
        .tables = NEW_ARRAY(work, uint64_t, streams_table_size(variant.sampling.rng))};
    streams_seed(&streams, 0);
    struct ir_machine *machine =
        binding_machine(work,
                        binding_on_grids(work, plan_compile(work, binding->plan->model, variant),
                                         binding->environment),
                        SAMPLED_PATHS);
    if (!binding_run_paths(machine, &streams, 0))
        work_stop(work, SPL_CANCELLED);
    for (size_t i = 0; i < reads.times.count * SAMPLED_PATHS; i++) {
        size_t lane = i % SAMPLED_PATHS;
        double time = lane < machine->lanes
                          ? ir_machine_result(machine, i / SAMPLED_PATHS)[lane].number
                          : NAN;
        bool is_between =
            time > 0 && time < binding_end(binding) &&
            isnan(grid_point_within(binding->environment.grids[IR_GRID_FULL], time, time));
        times[i] = is_between ? time : NAN;
    }
    work_close_scope(work);
    return times;
}

/* Twice the mean time of the earliest of them, or the grid's end if that is less. */
static double reach_of_reads(struct work *work, const struct binding *binding,
                             struct late_reads reads)
{
    const double *times = sample_reads(work, binding, reads);
    double reach = binding_end(binding);
    for (size_t i = 0; i < reads.times.count; i++, times += SAMPLED_PATHS) {
        double sum = 0, count = 0;
        for (size_t path = 0; path < SAMPLED_PATHS; path++)
            if (!isnan(times[path]))
                sum += times[path], count++;
        reach = count < FEWEST_READS ? reach : fmin(reach, 2 * sum / count);
    }
    return reach;
}

/* Halving the steps need not bring a point any nearer to one time, so no trial can be trusted. */
static void warn_of_common_time(struct work *work, const struct binding *binding,
                                struct late_reads reads)
{
    const double *times = sample_reads(work, binding, reads),
                 *grid = binding->environment.grids[IR_GRID_FULL];
    for (int i = 0; i < table_length(times); i++) {
        int same = 0;
        for (int k = i - i % SAMPLED_PATHS; k <= i; k++)
            same += times[k] == times[i];
        if (same == FEWEST_READS &&
            grid[locate_time(grid, times[i])] < times[i] * (1 - 0.5 / GRID_FEW_STEPS)) {
            remark(work, WARNING_STEP_BIAS, *reads.span,
                   "put the possible times on the grid with `withTimes`",
                   "many paths read this trace at time %s, which is not on the grid, so they get "
                   "the value of an earlier step",
                   text_of_real(work, times[i], DIGITS_BRIEF));
            return;
        }
    }
}

static void warn_of_pauses(struct work *work, const struct binding *binding,
                           struct late_reads reads)
{
    const struct instants *instants = binding->plan->model->instants;
    if (!reads.span ||
        !instants_paused_days(work, instants, &binding->environment, binding_end(binding)))
        return;
    double reach = reach_of_reads(work, binding, reads), days = reach / binding->stepping.dt;
    /* Each pause lasts two days, and only the reads in it are late. */
    double paused = 2 * (double)instants_paused_days(work, instants, &binding->environment, reach);
    if (days < GRID_FEW_STEPS * paused / days)
        remark(work, WARNING_STEP_BIAS, *reads.span, "test `t == date`, which needs no whole day",
               "this trace takes whole days around a day that it tests for, so at a random time "
               "there it has the value of its last step");
}

void binding_check_times(struct work *work, const struct binding *binding)
{
    double dt = binding->stepping.dt;
    const struct plan *plan = binding->plan;
    const double *times = binding_times(work, plan->model, &binding->environment);
    const double *dates = binding->environment.grids[IR_GRID_DATES];
    const struct lowered *lowered = &plan->model->lowered;
    const double *scan_times = times + fragment_numbers(lowered->fixed_times);
    const double *years = scan_times + fragment_numbers(lowered->scan_times);
    size_t year_count = fragment_numbers(lowered->years);
    instants_check(work, plan->model->instants, &binding->environment);
    if (!grid_warn_of_date(work, dates, dt) && year_count)
        grid_warn_of_date(work, grid_of_dates(work, years, year_count), dt);
    note_long_step(work, lowered, scan_times, binding_end(binding), dt);
    if (plan->model->options.has_default_dt) {
        grid_warn_if_stale(work, lowered->stale_reads.span,
                           reach_of_reads(work, binding, lowered->stale_reads), dt);
        warn_of_pauses(work, binding, lowered->paused_reads);
        warn_of_common_time(work, binding, lowered->discrete_reads);
    }
    if (plan->model->options.has_default_dt && lowered->timeless_step)
        remark(work, WARNING_TIMELESS_STEP, *lowered->timeless_step,
               "for a model with dates of its own, use `iterateOn (schedule 12 1)`; or set dt",
               "this step draws but uses neither `t` nor `dt`, so it is taken 365 times a year");
}

struct binding *binding_new(struct work *work, const struct plan *plan,
                            struct ir_environment environment, struct stepping stepping)
{
    environment.dt = stepping.dt;
    const double *times = binding_times(work, plan->model, &environment);
    const double *dates =
        grid_of_dates(work, times, fragment_numbers(plan->model->lowered.fixed_times));
    const double *grid = grid_with_steps(work, dates, stepping.dt);
    const double *own = instants_of_models(work, plan->model->instants, &environment, grid);
    enum ir_halving halving = plan->variant.halving;
    unsigned factor = 1U << stepping.halvings;
    const double **grids = environment.grids;
    grids[IR_GRID_DATES] = dates;
    grids[IR_GRID_FULL] = grids[IR_GRID_COARSE] =
        grid_refined(work, own, dates, stepping.own, factor);
    if (halving)
        grids[IR_GRID_FULL] = grid_refined(work, own, dates, stepping.own, 2 * factor);
    if (plan->model->takes_own_steps)
        grids[IR_GRID_HELD] =
            grid_held(work, grids[IR_GRID_FULL],
                      grid_cut_as(work, grid, grids[IR_GRID_FULL],
                                  halving == IR_HALVES_ALL ? 2 * factor : factor));
    struct binding *binding = binding_on_grids(work, plan, environment);
    binding->stepping = stepping;
    return binding;
}

size_t binding_steps(const struct binding *binding)
{
    return (size_t)table_length(binding->environment.grids[IR_GRID_FULL]) - 1;
}

size_t binding_steps_taken(const struct binding *binding)
{
    return (size_t)table_length(binding->environment.grids[binding->plan->longest_grid]) - 1;
}

enum { COST_OF_A_SAMPLE = 40 };

struct cost {
    double once;    /* each time that a block is run */
    double walking; /* of its dearest walk: one inside another loop mostly goes on from where it
                       stopped */
};

static struct cost cost_of(const struct binding *binding, ir_block block)
{
    struct cost cost = {0};
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        const struct ir_loop *loop = block.items[i].loop;
        if (node) {
            cost.once +=
                ir_is_samples(node) ? COST_OF_A_SAMPLE * (double)node->size : ir_op_cost(node->op);
            continue;
        }
        struct cost step = cost_of(binding, block.items[i].body);
        cost.walking = fmax(cost.walking, step.walking);
        if (loop->length || loop->kind == IR_LOOP_WHILE)
            cost.once += step.once * fmax((double)loop->length, 1);
        else if (binding->environment.grids[loop->grid])
            cost.walking = fmax(
                cost.walking,
                step.walking + step.once * table_length(binding->environment.grids[loop->grid]));
    }
    return cost;
}

double binding_cost(const struct binding *binding)
{
    struct cost cost = cost_of(binding, binding->plan->path->body);
    return cost.once + cost.walking;
}

double binding_end(const struct binding *binding)
{
    const double *dates = binding->environment.grids[IR_GRID_DATES];
    return dates[table_length(dates) - 1];
}

struct binding *binding_on_grids(struct work *work, const struct plan *plan,
                                 struct ir_environment environment)
{
    if (plan->model->takes_own_steps)
        environment.grids[IR_GRID_PAUSED] =
            instants_paused(work, plan->model->instants, &environment);
    return binding_as_given(work, plan, environment);
}

struct binding *binding_as_given(struct work *work, const struct plan *plan,
                                 struct ir_environment environment)
{
    struct binding *binding = NEW(work, struct binding);
    *binding = (struct binding){
        plan, environment, .inputs = NEW_ARRAY(work, union ir_cell, plan->setup->results.count)};
    const struct ir_machine *setup = run_once(work, plan->setup, &binding->environment);
    for (size_t i = 0; i < plan->setup->results.count; i++)
        binding->inputs[i] = *ir_machine_result(setup, i);
    return binding;
}

void binding_load(const struct binding *binding, struct ir_machine *machine)
{
    ir_node_list inputs = binding->plan->path->inputs;
    for (size_t i = 0; i < inputs.count; i++)
        ir_machine_set(machine, inputs.items[i], binding->inputs[i]);
}

struct ir_machine *binding_machine(struct work *work, const struct binding *binding,
                                   size_t most_lanes)
{
    const struct ir_schedule *path = binding->plan->path;
    size_t lanes = MOST_LANES, numbers = ir_table_numbers(path);
    while (lanes > 1 && (lanes / 2 >= most_lanes || lanes * numbers > MOST_NUMBERS_IN_LANES))
        lanes /= 2;
    struct ir_machine *machine = ir_machine_new(work, path, &binding->environment, lanes);
    if (binding->plan->longest_grid == IR_GRID_FULL)
        ir_machine_follow(machine, branches_add(work, path, binding->plan->varying)->follows);
    binding_load(binding, machine);
    return machine;
}

bool binding_run_paths(struct ir_machine *machine, const struct streams *streams, uint64_t first)
{
    streams_paths(streams, first, machine->lanes, machine->paths);
    return ir_machine_run(machine);
}
