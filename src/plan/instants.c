#include "plan/instants.h"

#include <stdlib.h>
#include <string.h>

#include "base/diagnostic.h"
#include "kernel/host.h"
#include "plan/fragment.h"
#include "plan/grid.h"
#include "plan/windows.h"

/* Each window has two places, so that the places of a bumped run match those of the run itself. */
enum { PLACES = 2, SPARE_PLACES = 8, PLACES_FOR_SAMPLES = 1 << 16 };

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
        struct search search = windows_find(work, instants, &environment);
        windows_remember(&search, instants);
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
        windows_find(work, instants, &(struct ir_environment){.parameters = parameters});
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
        windows_drop_late_arms(instants, times);
    if (!instants->room)
        return;
    double *room = times + instants->reads;
    for (size_t i = 0; i < instants->room; i++)
        room[i] = environment ? NAN : M_SQRT1_2 * (double)(i + 1) / (double)instants->room;
    if (!environment)
        return;
    struct search search = windows_find(work, instants, environment);
    if (search.windows.count * PLACES > instants->room)
        fail_limit(work, NO_SPAN, "step on those dates with `iterateOn`",
                   "steps test for more than", instants->room / PLACES, "dates");
    for (size_t i = 0; i < search.windows.count; i++)
        search.windows.items[i].places = room + PLACES * i;
    place_windows(&search);
}

const double *instants_of_models(struct work *work, const struct instants *instants,
                                 const struct ir_environment *environment, const double *grid)
{
    struct ir_switches found = windows_of_models(work, instants, environment, grid);
    return found.times.count ? grid_with_points(work, grid, found.times.items, found.times.count)
                             : grid;
}

static window_list find_pauses(struct work *work, const struct instants *instants,
                               const struct ir_environment *environment)
{
    window_list pauses = {0};
    window_list found = instants->room ? windows_find(work, instants, environment).windows : pauses;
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
