#include "plan/instants.h"

#include <stdlib.h>
#include <string.h>

#include "base/diagnostic.h"
#include "kernel/host.h"
#include "plan/fragment.h"
#include "plan/grid.h"

/* Each window has two places, so that the places of a bumped run match those of the run itself. */
enum { PLACES = 2, SPARE_PLACES = 8, PLACES_FOR_SAMPLES = 1 << 16, MOST_WALKED_STEPS = 20000 };

/* Longer than a day, so that `abs (t - date) <= dt / 2` makes no window that needs a point. */
#define PROBED_STEP (2 * ONE_DAY)

struct test {
    struct time_test lowered;
    const struct ir_graph *probe;
    const struct ir_schedule *values;
    bool uses_dt;
};

struct window {
    double low, high;
    const struct ir_node *condition;
    bool is_edge; /* the condition only switches, between `low` and `high` */
    double *places;
};

typedef LIST(struct window) window_list;

struct instants {
    const struct ir_graph *graph;
    LIST(struct test) tests;
    struct test of_models;
    const struct ir_schedule *read_times; /* the fixed times before the room */
    size_t reads, arms, room; /* how many numbers those are, and how many of them are arms */
    const bool *may_pay;
    const bool *moves_date; /* by node id, the conditions that have a narrow window; may be NULL */

    /* A run asks several times, and the rows of a batch mostly share their dates. */
    LIST(const struct ir_node *) inputs; /* the parameters that a search depends on */
    const union ir_cell *planned;        /* their values when it found `windows`, or NULL */
    window_list windows;
};

struct search {
    struct work *work;
    const struct ir_environment *environment;
    const bool *may_pay;
    const double *dates; /* those of the reads */
    double end;
    window_list windows, paying;
};

/* A daily grid could miss it. */
static bool is_narrow(double low, double high)
{
    return high - low < 0.9 * ONE_DAY;
}

/* No daily grid can miss it, but a process that skips points can. */
static bool is_long(double low, double high)
{
    return high - low >= 1.001 * ONE_DAY;
}

static bool may_skip(const struct ir_node *condition)
{
    return ir_loop_around(condition, IR_LOOP_PROCESS)->may_skip_points;
}

static struct ir_machine *run(struct work *work, const struct ir_schedule *schedule,
                              const struct ir_environment *environment)
{
    struct ir_machine *machine = ir_machine_new(work, schedule, environment, 1);
    if (!ir_machine_run(machine))
        work_stop(work, SPL_CANCELLED);
    return machine;
}

static double *numbers_of(const struct search *search, const struct ir_schedule *schedule)
{
    double *numbers = ir_table_new(search->work, fragment_numbers(schedule->results));
    fragment_evaluate(search->work, schedule, search->environment->parameters, numbers);
    return numbers;
}

static struct ir_prober *prober_of(struct work *work, const struct test *test,
                                   const struct ir_environment *environment)
{
    return ir_prober_new(work, test->probe, test->lowered.probe.watches, environment);
}

static bool has_dates(const struct test *test)
{
    return test->lowered.kind == DATE_LISTED || test->lowered.kind == DATE_OF_STATE;
}

/* It looks a little past both ends, to see all of a window there. */
static window_list windows_of(const struct search *search, const struct test *test,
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
        ir_machine_result(run(work, walk->test->values, &walk->environment), 0)->table;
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
static void drop_late_arms(const struct instants *instants, double *times)
{
    double end = 0;
    for (size_t i = 0; i < instants->reads; i++)
        if (i < instants->reads - instants->arms)
            end = isfinite(times[i]) ? fmax(end, times[i]) : end;
        else if (end > 0 && times[i] > end)
            times[i] = NAN;
}

static struct search start_search(struct work *work, const struct instants *instants,
                                  const struct ir_environment *environment)
{
    struct search search = {work, environment, .may_pay = instants->may_pay};
    double *times = numbers_of(&search, instants->read_times);
    drop_late_arms(instants, times);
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

static void remember(const struct search *search, struct instants *instants)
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

static struct search find_windows(struct work *work, const struct instants *instants,
                                  const struct ir_environment *environment)
{
    struct search search = start_search(work, instants, environment);
    if (is_as_planned(instants, environment->parameters)) {
        for (size_t i = 0; i < instants->windows.count; i++)
            PUSH(work, search.windows, instants->windows.items[i]);
        return search;
    }
    for (size_t i = 0; i < instants->tests.count; i++) {
        const struct test *test = &instants->tests.items[i];
        struct ir_prober *prober = prober_of(work, test, environment);
        if (!test->lowered.date) {
            search_whole(&search, test, prober, NAN);
        } else if (test->lowered.kind == DATE_OF_STATE) {
            search_state(&search, test, prober);
        } else {
            const double *dates = numbers_of(&search, test->values);
            for (int k = 0; k < table_length(dates); k++)
                search_whole(&search, test, prober, dates[k]);
        }
    }
    return search;
}

static bool *mark_narrow(const struct search *search, const struct ir_graph *graph)
{
    bool *marks = NEW_ARRAY(search->work, bool, graph->nodes.count);
    for (size_t i = 0; i < search->windows.count; i++) {
        struct window window = search->windows.items[i];
        marks[window.condition->id] |= is_narrow(window.low, window.high);
    }
    return marks;
}

static unsigned follow_numbers(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES],
                               const void *is_condition)
{
    bool is_number = node->type != IR_BOOL && node->type != IR_POINT;
    return is_number || ((const bool *)is_condition)[node->id] ? ir_sources(node, sources) : 0;
}

/* A Greek in one of them has to move the grid's point along. */
static void add_parameters(struct work *work, const struct instants *instants, ir_node_list *room)
{
    struct ir_graph graph = *instants->graph;
    bool *is_condition = NEW_ARRAY(work, bool, graph.nodes.count);
    const struct time_probe *all = &instants->tests.items[0].lowered.probe;
    for (size_t i = 0; i < all->graph->outputs.count; i++)
        is_condition[all->nodes[i]->id] = true;
    graph.outputs = (ir_node_list){0};
    for (size_t id = 0; id < graph.nodes.count; id++)
        if (instants->moves_date[id])
            PUSH(work, graph.outputs, graph.nodes.items[id]);
    const bool *is_used = ir_mark_from_outputs(work, &graph, follow_numbers, is_condition);
    for (size_t id = 0; id < graph.nodes.count; id++) {
        struct ir_node *node = graph.nodes.items[id];
        if (is_used[id] && node->op == IR_PARAMETER && node->is_fixed && node->type == IR_REAL)
            PUSH(work, *room, node);
    }
}

static struct test compile(struct work *work, const struct ir_graph *graph, struct time_test test)
{
    const struct ir_graph *probe = test.probe.graph;
    bool uses_dt = false;
    for (size_t id = 0; id < probe->nodes.count; id++)
        uses_dt |= probe->nodes.items[id]->op == IR_COLUMN &&
                   probe->nodes.items[id]->parameter == IR_PROBE_STEP;
    return (struct test){test, fragment_schedule(work, probe, probe->outputs)->graph,
                         test.date ? fragment_schedule(work, graph, test.values) : NULL, uses_dt};
}

const struct instants *instants_new(struct work *work, struct lowered *lowered,
                                    const union ir_cell *parameters)
{
    struct instants *instants = NEW(work, struct instants);
    *instants = (struct instants){lowered->graph, .reads = fragment_numbers(lowered->fixed_times),
                                  .arms = lowered->arms, .may_pay = lowered->may_pay};
    if (lowered->own_switches.graph)
        instants->of_models =
            compile(work, lowered->graph, (struct time_test){.probe = lowered->own_switches});
    for (size_t i = 0; i < lowered->time_tests.count; i++)
        PUSH(work, instants->tests, compile(work, lowered->graph, lowered->time_tests.items[i]));
    if (!instants->tests.count)
        return instants;

    instants->read_times = fragment_schedule(work, lowered->graph, lowered->fixed_times);
    size_t wanted = PLACES_FOR_SAMPLES, before = instants->reads;
    if (parameters) {
        const struct ir_environment environment = {.parameters = parameters};
        struct search search = find_windows(work, instants, &environment);
        remember(&search, instants);
        /* Other arguments should seldom need another plan. */
        wanted = search.windows.count * PLACES * 2 + SPARE_PLACES;
        instants->moves_date = mark_narrow(&search, lowered->graph);
        add_parameters(work, instants, &lowered->fixed_times);
    }
    for (instants->room = fragment_numbers(lowered->fixed_times) - before; instants->room < wanted;
         instants->room++)
        PUSH(work, lowered->fixed_times, lowered->no_time);
    return instants;
}

bool instants_suit(struct work *work, const struct instants *instants,
                   const union ir_cell *parameters)
{
    if (!instants->moves_date)
        return true;
    struct search search =
        find_windows(work, instants, &(struct ir_environment){.parameters = parameters});
    return search.windows.count * PLACES + SPARE_PLACES / 2 <= instants->room &&
           !memcmp(mark_narrow(&search, instants->graph), instants->moves_date,
                   instants->graph->nodes.count * sizeof(bool));
}

/* A point that the grid has anyway, or NaN. A second one would pay a dividend twice. */
static double point_within(const struct search *search, double low, double high)
{
    double date = grid_point_within(search->dates, low, high);
    return isnan(date) ? grid_multiple_within(search->environment->dt, low, high) : date;
}

/* The time, or NaN if a point there would lengthen the grid or make a window pay again. */
static double if_free(const struct search *search, double time)
{
    for (size_t i = 0; i < search->paying.count; i++)
        if (time >= search->paying.items[i].low && time <= search->paying.items[i].high)
            return NAN;
    return time < search->end ? time : NAN;
}

/* `low` and `high` are what it has in common with the windows that it overlaps. */
static void place_window(const struct search *search, struct window window, double low, double high)
{
    double point = point_within(search, low, high), length = high - low;
    if (!isnan(point)) {
        /* As a fixed time, it is not skipped, and stays in the window when a Greek moves others. */
        if (is_narrow(low, high) || may_skip(window.condition))
            window.places[0] = point;
    } else if (!is_narrow(low, high) || length < ONE_MOMENT) {
        double day = length < ONE_MOMENT ? NAN : grid_multiple_within(ONE_DAY, low, high);
        window.places[0] = isnan(day) ? (low + high) / 2 : day;
    } else {
        /* A step of its own length ends just inside it, for a rate that holds there. */
        double before = low - length / 100;
        window.places[0] = before + length;
        window.places[1] = isnan(point_within(search, before, low)) ? before : NAN;
        return;
    }
    if (may_skip(window.condition) && length >= ONE_MOMENT) {
        /* Or a rate there would hold all the way from the last date. */
        double before = window.places[0] - length;
        double day = grid_multiple_within(ONE_DAY, before - ONE_INSET, before + ONE_INSET);
        window.places[1] = if_free(search, isnan(day) ? before : day);
    }
}

/* If it has no date, it gets one step of its own length, which suits a payment and a rate alike. */
static void place_long_window(const struct search *search, struct window window)
{
    if (window.high < search->end && window.high > ONE_INSET &&
        isnan(grid_point_within(search->dates, fmax(window.low, ONE_INSET), window.high))) {
        window.places[0] = window.high - ONE_INSET;
        if (isnan(grid_point_within(search->dates, window.low - 2 * ONE_INSET, window.low)))
            window.places[1] = window.low - ONE_INSET;
    }
}

/* A point on each side gives the old value its whole stretch, and has a step cross just there. */
static void place_edge(const struct search *search, struct window edge)
{
    edge.places[0] = if_free(search, edge.low);
    edge.places[1] = if_free(search, edge.high);
}

static int compare_windows(const void *a, const void *b)
{
    double first = ((const struct window *)a)->low, second = ((const struct window *)b)->low;
    return (first > second) - (first < second);
}

static void place_windows(struct search *search)
{
    struct window *windows = search->windows.items;
    for (size_t i = 0; i < search->windows.count; i++)
        if (!windows[i].is_edge && search->may_pay[windows[i].condition->id])
            PUSH(search->work, search->paying, windows[i]);
    size_t count = 0;
    for (size_t i = 0; i < search->windows.count; i++)
        if (windows[i].is_edge)
            place_edge(search, windows[i]);
        else if (is_long(windows[i].low, windows[i].high))
            place_long_window(search, windows[i]);
        else
            windows[count++] = windows[i];
    if (count)
        qsort(windows, count, sizeof *windows, compare_windows);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double high = windows[first].high;
        for (; end < count && windows[end].low <= high; end++)
            high = fmin(high, windows[end].high);
        double low = windows[end - 1].low;
        for (size_t i = first; i < end && high >= 0 && low <= search->end; i++)
            place_window(search, windows[i], low, high);
    }
}

void instants_fill(struct work *work, const struct instants *instants,
                   const struct ir_environment *environment, double *times)
{
    if (environment)
        drop_late_arms(instants, times);
    if (!instants->room)
        return;
    double *room = times + instants->reads;
    for (size_t i = 0; i < instants->room; i++)
        room[i] = environment ? NAN : M_SQRT1_2 * (double)(i + 1) / (double)instants->room;
    if (!environment)
        return;
    struct search search = find_windows(work, instants, environment);
    if (search.windows.count * PLACES > instants->room)
        fail_limit(work, NO_SPAN, "step on those dates with `iterateOn`",
                   "steps test for more than", instants->room / PLACES, "dates");
    for (size_t i = 0; i < search.windows.count; i++)
        search.windows.items[i].places = room + PLACES * i;
    place_windows(&search);
}

/* A test for the date has a window that moves when the date does. If the date is a point of the
 * grid, 0 stands for it, and then the window has to be at a multiple of dt. */
static void check_date(const struct search *search, const struct test *test)
{
    struct ir_prober *prober = prober_of(search->work, test, search->environment);
    bool is_on_grid = test->lowered.kind == DATE_ON_GRID;
    double end = search->end, date = is_on_grid ? 0 : end / M_E, shift = 1e-7 * fmax(1, end);
    window_list found = windows_of(search, test, prober, date, -end, 2 * end),
                moved = windows_of(search, test, prober, date + shift, -end, 2 * end);
    for (size_t i = 0; i < found.count && i < moved.count; i++) {
        struct window window = found.items[i], other = moved.items[i];
        if (is_narrow(window.low, window.high) &&
            fmin(fabs(other.low - window.low), fabs(other.high - window.high)) > shift / 1e3 &&
            (!is_on_grid ||
             isnan(grid_multiple_within(search->environment->dt, window.low, window.high))))
            fail(search->work, ERROR_ARGUMENT, *window.condition->span,
                 "ask whether the step has passed it, with `t - dt < date && date <= t`; or, if it "
                 "is one of a few dates, put them on the grid with `withTimes`",
                 "this tests for a time that is not known before the paths, so no step need fall "
                 "on it");
    }
}

/* A window that is as long as the step, and shrinks to its middle with it, stands for the step
 * nearest to a date. So does its half, as in `mod t 0.25 < dt / 2`. NaN for any other. */
static double date_sought(struct ir_prober *prober, struct ir_window window, double step)
{
    double width = window.high - window.low, middle = (window.low + window.high) / 2;
    if (fabs(width - step) <= step / 10)
        return ir_window_is_met(prober, window, step / 10, middle) &&
                       !ir_window_is_met(prober, window, step / 10, middle + step / 4)
                   ? middle
                   : NAN;
    if (fabs(width - step / 2) > step / 10 || ir_window_is_met(prober, window, step / 10, middle))
        return NAN;
    return ir_window_is_met(prober, window, step / 10, window.low + step / 40)    ? window.low
           : ir_window_is_met(prober, window, step / 10, window.high - step / 40) ? window.high
                                                                                  : NAN;
}

/* Where steps differ in length, such windows overlap or leave gaps. */
static void check_nearest(const struct search *search, const struct test *test,
                          struct ir_prober *prober, double unknown)
{
    const double step = ONE_DAY / M_E, *daily = NULL;
    struct ir_switches found = ir_find_switches(prober, unknown, step, -step, search->end + step);
    for (size_t i = 0; i < found.windows.count; i++) {
        struct ir_window window = found.windows.items[i];
        double date = date_sought(prober, window, step);
        if (!(date >= 1e-9 && date <= search->end))
            continue;
        const struct ir_node *condition = test->lowered.probe.nodes[window.output];
        daily =
            daily ? daily : grid_with_steps(search->work, search->dates, search->environment->dt);
        const double *grid = may_skip(condition) ? search->dates : daily;
        /* An exact process's step may be far longer than dt, and end nowhere near the date. */
        bool is_exact = ir_loop_around(condition, IR_LOOP_PROCESS)->stepping == IR_STEPS_EXACT;
        double usual = is_exact ? search->environment->dt : INFINITY;
        int steps = 0, before = locate_time(grid, date);
        for (int k = before > 2 ? before - 2 : 1; k <= before + 1 && k < table_length(grid); k++) {
            double dt = grid[k] - grid[k - 1];
            steps += fabs(grid[k] - date) < 0.6 * fmin(dt, usual) &&
                     ir_window_is_met(prober, window, dt, grid[k]);
        }
        if (steps != 1)
            fail(search->work, ERROR_ARGUMENT, *condition->span,
                 "test `t == date`, which puts the date on the grid",
                 "this looks for the step nearest to time %s, but holds on %s",
                 text_of_real(search->work, date, DIGITS_BRIEF),
                 steps ? "more than one step" : "no step near it");
    }
}

static void check_nearest_steps(const struct search *search, const struct test *test)
{
    struct ir_prober *prober = prober_of(search->work, test, search->environment);
    if (!test->lowered.date) {
        check_nearest(search, test, prober, NAN);
        return;
    }
    const double *dates =
        test->lowered.kind == DATE_OF_STATE
            ? ir_machine_result(run(search->work, test->values, search->environment), 0)->table
            : numbers_of(search, test->values);
    for (int k = 0; k < table_length(dates); k++)
        if (!k || dates[k] != dates[k - 1])
            check_nearest(search, test, prober, dates[k]);
}

static struct ir_switches switches_of_models(struct work *work, const struct instants *instants,
                                             const struct ir_environment *environment,
                                             const double *grid)
{
    if (!instants->of_models.probe)
        return (struct ir_switches){0};
    return ir_find_switches(prober_of(work, &instants->of_models, environment), NAN, 0, 0,
                            grid[table_length(grid) - 1] + ONE_MOMENT);
}

static void warn_of_model_instant(struct work *work, const struct instants *instants,
                                  const struct ir_environment *environment)
{
    struct ir_switches found =
        switches_of_models(work, instants, environment, environment->grids[IR_GRID_DATES]);
    for (size_t i = 0; i < found.windows.count; i++) {
        struct ir_window window = found.windows.items[i];
        if (window.low > 0 && window.high - window.low < ONE_MOMENT) {
            remark(work, WARNING_STEP_BIAS,
                   *instants->of_models.lowered.probe.nodes[window.output]->span,
                   "test for a stretch of time, such as the day `date - 1/365 < t && t <= date`",
                   "this model moves in continuous time, so what holds only at the instant %s has "
                   "no effect",
                   text_of_real(work, (window.low + window.high) / 2, DIGITS_BRIEF));
            return;
        }
    }
}

void instants_check(struct work *work, const struct instants *instants,
                    const struct ir_environment *environment)
{
    warn_of_model_instant(work, instants, environment);
    for (size_t i = 0; i < instants->tests.count; i++) {
        const struct test *test = &instants->tests.items[i];
        if (test->uses_dt) {
            const struct search search = start_search(work, instants, environment);
            check_nearest_steps(&search, test);
        }
        if (test->lowered.kind == DATE_ON_GRID || test->lowered.kind == DATE_ANYWHERE) {
            const struct search search = start_search(work, instants, environment);
            check_date(&search, test);
        }
    }
}

const double *instants_of_models(struct work *work, const struct instants *instants,
                                 const struct ir_environment *environment, const double *grid)
{
    struct ir_switches found = switches_of_models(work, instants, environment, grid);
    return found.times.count ? grid_with_points(work, grid, found.times.items, found.times.count)
                             : grid;
}

static window_list find_pauses(struct work *work, const struct instants *instants,
                               const struct ir_environment *environment)
{
    window_list pauses = {0};
    window_list found = instants->room ? find_windows(work, instants, environment).windows : pauses;
    for (size_t i = 0; i < found.count; i++) {
        const struct ir_node *condition = found.items[i].condition;
        if (ir_loop_around(condition, IR_LOOP_PROCESS)->may_pause && !may_skip(condition) &&
            instants->may_pay[condition->id])
            PUSH(work, pauses, found.items[i]);
    }
    return pauses;
}

const double *instants_paused(struct work *work, const struct instants *instants,
                              const struct ir_environment *environment)
{
    const double *grid = environment->grids[IR_GRID_FULL], *held = environment->grids[IR_GRID_HELD];
    window_list pauses = find_pauses(work, instants, environment);
    if (!pauses.count)
        return grid;
    int count = table_length(grid);
    double *paused = ir_table_new(work, (size_t)count);
    memcpy(paused, grid, (size_t)count * sizeof *grid);
    for (size_t i = 0; i < pauses.count; i++) {
        struct window window = pauses.items[i];
        /* The condition may also choose a rate, so the steps of dt that meet a day stay whole. */
        bool is_day = window.high - window.low >= ONE_MOMENT;
        int k = locate_time(grid, fmin(fmax(window.low, 0), grid[count - 1]));
        while (is_day && held[k] != grid[k])
            k--;
        for (k += grid[k] < window.low;
             k < count && (grid[k] <= window.high || (is_day && held[k] != grid[k])); k++)
            paused[k] = k && held[k] != grid[k] ? paused[k - 1] : grid[k];
    }
    return paused;
}

size_t instants_paused_days(struct work *work, const struct instants *instants,
                            const struct ir_environment *environment, double end)
{
    window_list pauses = find_pauses(work, instants, environment);
    size_t days = 0;
    for (size_t i = 0; i < pauses.count; i++)
        days += pauses.items[i].high > 0 && pauses.items[i].low < end &&
                pauses.items[i].high - pauses.items[i].low >= ONE_MOMENT;
    return days;
}
