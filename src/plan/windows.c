#include "plan/windows.h"

#include <string.h>

#include "base/diagnostic.h"
#include "plan/fragment.h"
#include "plan/grid.h"

enum { MOST_WALKED_STEPS = 20000 };

/* Longer than a day, so that `abs (t - date) <= dt / 2` makes no window that needs a point. */
#define PROBED_STEP (2 * ONE_DAY)

struct ir_machine *windows_run(struct work *work, const struct ir_schedule *schedule,
                               const struct ir_environment *environment)
{
    struct ir_machine *machine = ir_machine_new(work, schedule, environment, 1);
    if (!ir_machine_run(machine))
        work_stop(work, SPL_CANCELLED);
    return machine;
}

double *windows_numbers(const struct search *search, const struct ir_schedule *schedule)
{
    double *numbers = ir_table_new(search->work, fragment_numbers(schedule->results));
    fragment_evaluate(search->work, schedule, search->environment->parameters, numbers);
    return numbers;
}

struct ir_prober *windows_prober(struct work *work, const struct test *test,
                                 const struct ir_environment *environment)
{
    return ir_prober_new(work, test->probe, test->lowered.probe.watches, environment);
}

static bool has_dates(const struct test *test)
{
    return test->lowered.kind == DATE_LISTED || test->lowered.kind == DATE_OF_STATE;
}

/* It looks a little past both ends, to see all of a window there. */
window_list windows_of(const struct search *search, const struct test *test,
                       struct ir_prober *prober, double date, double from, double to)
{
    double margin = 1.3 * fmin(ONE_DAY, search->end);
    struct ir_switches found =
        ir_find_switches(prober, date, PROBED_STEP, from - margin, to + margin);
    window_list windows = {0};
    bool *tests_dates = NEW_ARRAY(search->work, bool, test->probe->outputs.count);
    for (size_t i = 0; i < found.windows.count; i++) {
        struct ir_window window = found.windows.items[i];
        const struct ir_node *condition = test->lowered.probe.nodes[window.output];
        if (may_skip(condition) && !search->may_pay[condition->id] &&
            window.high - window.low > ONE_MOMENT && has_dates(test))
            continue;
        tests_dates[window.output] |= !is_long(window.low, window.high);
        if (!is_long(window.low, window.high) ||
            (test->lowered.kind == DATE_LISTED && may_skip(condition) &&
             ir_window_is_met(prober, window, 0, window.low + ONE_MOMENT)))
            PUSH(search->work, windows, {window.low, window.high, .condition = condition});
    }
    for (size_t i = 0; i < found.edges.count && has_dates(test); i++) {
        struct ir_window edge = found.edges.items[i];
        const struct ir_node *condition = test->lowered.probe.nodes[edge.output];
        /* One that moves with the step's length is no date. */
        if (may_skip(condition) && !tests_dates[edge.output] && edge.low > 0 &&
            ir_window_is_met(prober, edge, 0, edge.low) &&
            !ir_window_is_met(prober, edge, 0, edge.high))
            PUSH(search->work, windows, {edge.low, edge.high, condition, .is_edge = true});
    }
    return windows;
}

/* A test of a date in the state, on a daily grid with the windows found so far. */
struct walk {
    const struct test *test;
    struct ir_environment environment;
    LIST(double) grid, dates; /* each is a table, after its length */
};

static void walk_grid(struct work *work, struct walk *walk)
{
    work_open_scope(work);
    walk->grid.items[0] = (double)walk->grid.count - 1;
    walk->environment.grids[IR_GRID_FULL] = walk->environment.grids[IR_GRID_DATES] =
        walk->grid.items + 1;
    const double *dates =
        ir_machine_result(windows_run(work, walk->test->values, &walk->environment), 0)->table;
    memcpy(walk->dates.items + 1, dates, (walk->grid.count - 1) * sizeof *dates);
    work_close_scope(work);
}

static void add_point(struct work *work, struct walk *walk, double time)
{
    PUSH(work, walk->dates, 0);
    PUSH(work, walk->grid, time);
    double *grid = walk->grid.items;
    for (size_t i = walk->grid.count - 1; i > 1 && grid[i - 1] > time; i--) {
        grid[i] = grid[i - 1];
        grid[i - 1] = time;
    }
}

/* Returns whether the grid lacked a point in it. */
static bool meet_window(const struct search *search, struct walk *walk, struct window window)
{
    window.low = window.is_edge ? window.high - ONE_INSET / 1e4 : window.low;
    if (window.high < 0 || window.low > search->end ||
        !isnan(grid_point_within(walk->grid.items + 1, window.low, window.high)))
        return false;
    add_point(search->work, walk, (window.low + window.high) / 2);
    walk->grid.items[0]++;
    return true;
}

/* Such a date moves on only once a step has met it, so each new point takes a new walk. */
static void search_state(struct search *search, const struct test *test, struct ir_prober *prober)
{
    struct work *work = search->work;
    struct walk walk = {test, .environment = *search->environment};
    const double *daily =
        grid_with_steps(work, search->dates, fmax(ONE_DAY, search->end / MOST_WALKED_STEPS));
    for (int i = -1; i < table_length(daily); i++)
        add_point(work, &walk, daily[i]);
    for (size_t i = 0; i < search->windows.count; i++)
        meet_window(search, &walk, search->windows.items[i]);

    double searched = 0;
    bool is_stale = true;
    for (size_t first = 2, last = 2; first < walk.grid.count; first = is_stale ? first : last + 1) {
        if (is_stale)
            walk_grid(work, &walk);
        const double *dates = walk.dates.items;
        for (last = first; last + 1 < walk.grid.count && dates[last + 1] == dates[first];)
            last++;
        double from = fmax(walk.grid.items[first - 1], searched), to = walk.grid.items[last];
        window_list found = windows_of(search, test, prober, dates[first], from, to);
        is_stale = false;
        for (size_t i = 0; i < found.count && !is_stale; i++) {
            if (found.items[i].high <= from || found.items[i].low > to)
                continue;
            PUSH(work, search->windows, found.items[i]);
            searched = found.items[i].high;
            is_stale = meet_window(search, &walk, found.items[i]);
        }
    }
}

/* An arm may stand for "never", so it does not lengthen a grid that has an end. */
void windows_drop_late_arms(const struct instants *instants, double *times)
{
    double end = 0;
    for (size_t i = 0; i < instants->reads; i++)
        if (i < instants->reads - instants->arms)
            end = isfinite(times[i]) ? fmax(end, times[i]) : end;
        else if (end > 0 && times[i] > end)
            times[i] = NAN;
}

struct search windows_start_search(struct work *work, const struct instants *instants,
                                   const struct ir_environment *environment)
{
    struct search search = {work, environment, .may_pay = instants->may_pay};
    double *times = windows_numbers(&search, instants->read_times);
    windows_drop_late_arms(instants, times);
    search.dates = grid_of_dates(work, times, (size_t)table_length(times));
    search.end = search.dates[table_length(search.dates) - 1];
    return search;
}

static void search_whole(struct search *search, const struct test *test, struct ir_prober *prober,
                         double date)
{
    window_list found = windows_of(search, test, prober, date, 0, search->end);
    for (size_t i = 0; i < found.count; i++)
        PUSH(search->work, search->windows, found.items[i]);
}

static bool is_as_planned(const struct instants *instants, const union ir_cell *parameters)
{
    for (size_t i = 0; instants->planned && i < instants->inputs.count; i++) {
        const struct ir_node *input = instants->inputs.items[i];
        const union ir_cell *now = &parameters[input->parameter];
        for (size_t k = 0; k < ir_width(input); k++)
            if (instants->planned[i].table[k] != (input->size ? now->table[k] : now->number))
                return false;
    }
    return instants->planned;
}

static void add_inputs(struct work *work, struct instants *instants, const struct ir_graph *graph)
{
    for (size_t id = 0; id < graph->nodes.count; id++)
        if (graph->nodes.items[id]->op == IR_PARAMETER)
            PUSH(work, instants->inputs, graph->nodes.items[id]);
}

void windows_remember(const struct search *search, struct instants *instants)
{
    struct work *work = search->work;
    add_inputs(work, instants, instants->read_times->graph);
    for (size_t i = 0; i < instants->tests.count; i++) {
        add_inputs(work, instants, instants->tests.items[i].probe);
        if (instants->tests.items[i].values)
            add_inputs(work, instants, instants->tests.items[i].values->graph);
    }
    union ir_cell *planned = NEW_ARRAY(work, union ir_cell, instants->inputs.count + 1);
    for (size_t i = 0; i < instants->inputs.count; i++) {
        const struct ir_node *input = instants->inputs.items[i];
        const union ir_cell *value = &search->environment->parameters[input->parameter];
        planned[i].table =
            memcpy(ir_table_new(work, ir_width(input)), input->size ? value->table : &value->number,
                   ir_width(input) * sizeof(double));
    }
    instants->planned = planned;
    instants->windows = search->windows;
}

struct search windows_find(struct work *work, const struct instants *instants,
                           const struct ir_environment *environment)
{
    struct search search = windows_start_search(work, instants, environment);
    if (is_as_planned(instants, environment->parameters)) {
        for (size_t i = 0; i < instants->windows.count; i++)
            PUSH(work, search.windows, instants->windows.items[i]);
        return search;
    }
    for (size_t i = 0; i < instants->tests.count; i++) {
        const struct test *test = &instants->tests.items[i];
        struct ir_prober *prober = windows_prober(work, test, environment);
        if (!test->lowered.date) {
            search_whole(&search, test, prober, NAN);
        } else if (test->lowered.kind == DATE_OF_STATE) {
            search_state(&search, test, prober);
        } else {
            const double *dates = windows_numbers(&search, test->values);
            for (int k = 0; k < table_length(dates); k++)
                search_whole(&search, test, prober, dates[k]);
        }
    }
    return search;
}

struct ir_switches windows_of_models(struct work *work, const struct instants *instants,
                                     const struct ir_environment *environment, const double *grid)
{
    if (!instants->of_models.probe)
        return (struct ir_switches){0};
    return ir_find_switches(windows_prober(work, &instants->of_models, environment), NAN, 0, 0,
                            grid[table_length(grid) - 1] + ONE_MOMENT);
}
