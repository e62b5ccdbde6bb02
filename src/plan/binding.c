#include "plan/binding.h"

#include <math.h>

#include "base/diagnostic.h"
#include "plan/fragment.h"
#include "plan/grid.h"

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
    size_t count = count_numbers(lowered->scan_times);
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

const double *plan_times(struct work *work, const struct plan *plan,
                         const struct ir_environment *environment)
{
    double *times = NEW_ARRAY(work, double, count_numbers(plan->times->results));
    ir_machine_outputs(run_once(work, plan->times, environment), 0, times);
    return times;
}

struct binding *plan_bind(struct work *work, const struct plan *plan,
                          struct ir_environment environment, double dt)
{
    const double *times = plan_times(work, plan, &environment);
    size_t count = count_numbers(plan->lowered.fixed_times);
    const double *dates = grid_of_dates(work, times, count);
    const double *full = grid_with_steps(work, dates, dt);
    environment.grids[IR_GRID_DATES] = dates;
    environment.grids[IR_GRID_COARSE] = full;
    environment.grids[IR_GRID_FULL] = plan->drawing.halves_steps ? grid_halved(work, full) : full;
    if (!plan->drawing.halves_steps && !plan->is_for_training) {
        size_t years = count_numbers(plan->lowered.years);
        const double *first_year = times + count + count_numbers(plan->lowered.scan_times);
        if (!warn_of_date(work, dates, dt) && years)
            warn_of_date(work, grid_of_dates(work, first_year, years), dt);
        note_long_step(work, &plan->lowered, times + count, full[(size_t)full[-1] - 1], dt);
    }
    return plan_bind_on_grids(work, plan, environment);
}

struct binding *plan_bind_on_grids(struct work *work, const struct plan *plan,
                                   struct ir_environment environment)
{
    struct binding *binding = NEW(work, struct binding);
    *binding = (struct binding){plan, environment, (size_t)environment.grids[IR_GRID_FULL][-1] - 1,
                                NEW_ARRAY(work, union ir_cell, plan->setup->results.count)};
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
    binding_load(binding, machine);
    return machine;
}
