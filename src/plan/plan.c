#include "plan/plan.h"

#include <math.h>

#include "base/diagnostic.h"
#include "plan/grid.h"

static const struct ir_schedule *schedule_times(struct work *work, const struct lowered *lowered)
{
    ir_node_list times = {0};
    for (size_t i = 0; i < lowered->fixed_times.count; i++)
        PUSH(work, times, lowered->fixed_times.items[i]);
    for (size_t i = 0; i < lowered->scan_times.count; i++)
        PUSH(work, times, lowered->scan_times.items[i]);
    return ir_schedule(work, lowered->graph, times, NULL);
}

struct plan *plan_new(struct work *work, const struct entry *entry, const enum element *arguments,
                      enum optimisation level)
{
    struct plan *plan = NEW(work, struct plan);
    plan->entry = entry;
    plan->is_random = entry_check(work, entry, arguments);
    plan->lowered = lower_entry(work, entry, arguments);
    plan->times = schedule_times(work, &plan->lowered);

    const struct ir_graph *graph = run_passes(work, plan->lowered.graph, level);
    plan->varying = ir_find_varying(work, graph);
    bool *is_per_run = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        is_per_run[id] = !plan->varying[id] && !node->scope.depths && node->op != IR_CONSTANT;
    }
    plan->path = ir_schedule(work, graph, graph->outputs, is_per_run);
    plan->setup = ir_schedule(work, graph, plan->path->inputs, NULL);
    return plan;
}

static union ir_cell *run_once(struct work *work, const struct ir_schedule *schedule,
                               const struct ir_environment *environment)
{
    struct ir_machine *machine = ir_machine_new(work, schedule, environment, 1);
    if (!ir_machine_run(machine))
        work_stop(work, SPL_CANCELLED);
    union ir_cell *results = NEW_ARRAY(work, union ir_cell, schedule->results.count);
    for (size_t i = 0; i < schedule->results.count; i++)
        results[i] = *ir_machine_result(machine, i);
    return results;
}

/* `--dt 252` for 1/252 would quietly average two points. */
static void note_long_step(struct work *work, const struct lowered *lowered,
                           const union ir_cell *scan_times, double end, double dt)
{
    double last = lowered->scan_times.count ? 0 : end;
    for (size_t i = 0; i < lowered->scan_times.count; i++)
        if (isfinite(scan_times[i].number))
            last = fmax(last, scan_times[i].number);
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

struct binding *plan_bind(struct work *work, const struct plan *plan,
                          struct ir_environment environment, double dt)
{
    struct binding *binding = NEW(work, struct binding);
    *binding = (struct binding){.plan = plan, .environment = environment};
    const union ir_cell *times = run_once(work, plan->times, &binding->environment);

    size_t count = plan->lowered.fixed_times.count;
    const double *dates = grid_of_dates(work, times, count);
    const double *full = grid_with_steps(work, dates, dt);
    binding->environment.grids[IR_GRID_DATES] = dates;
    binding->environment.grids[IR_GRID_FULL] = full;
    binding->steps = (size_t)full[-1] - 1;
    note_long_step(work, &plan->lowered, times + count, full[binding->steps], dt);

    binding->inputs = run_once(work, plan->setup, &binding->environment);
    return binding;
}

struct ir_machine *binding_machine(struct work *work, const struct binding *binding, size_t lanes)
{
    const struct ir_schedule *path = binding->plan->path;
    struct ir_machine *machine = ir_machine_new(work, path, &binding->environment, lanes);
    for (size_t i = 0; i < path->inputs.count; i++)
        ir_machine_set(machine, path->inputs.items[i], binding->inputs[i]);
    return machine;
}
