/* Between two times at which no branch differs, a function that is linear in pieces is linear. So
 * the ends of a stretch show whether it has a switch, and the secant finds it in one step. Curves
 * take a few more. Conditions are then tried at each switch, and halfway to the next. */
#include "ir/switches.h"

#include "base/diagnostic.h"
#include "kernel/host.h"

/* A curve could cross a level and come back within a stretch, so there are several. */
enum { STRETCHES = 16, MOST_SWITCHES = 1000000 };

struct sample {
    double time, *values;
};

/* How long a condition has had its value, and how long it had the one before. */
struct spell {
    double value, since, last_length;
};

struct number {
    enum ir_watch watch;
    size_t output;
    struct spell spell;
};

struct ir_prober {
    struct ir_machine *machine;
    const struct ir_node *columns[IR_PROBE_COLUMNS];
    LIST(struct number) numbers;
    struct sample low, high, spare;
    struct spell of_all; /* it ends when any condition changes */
    struct ir_switches found;
};

static void run(struct ir_machine *machine)
{
    if (!ir_machine_run(machine))
        work_stop(machine->work, SPL_CANCELLED);
}

/* What depends on no column is computed here, once. */
static struct ir_machine *machine_for(struct work *work, const struct ir_graph *graph,
                                      const struct ir_environment *environment)
{
    bool *is_per_run = ir_find_varying(work, graph);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        is_per_run[id] = !is_per_run[id] && !node->scope.depths && !ir_is_immediate(node);
    }
    const struct ir_schedule *rest = ir_schedule(work, graph, graph->outputs, is_per_run);
    struct ir_machine *machine = ir_machine_new(work, rest, environment, 1);
    struct ir_machine *setup =
        ir_machine_new(work, ir_schedule(work, graph, rest->inputs, NULL), environment, 1);
    run(setup);
    for (size_t i = 0; i < rest->inputs.count; i++)
        ir_machine_set(machine, rest->inputs.items[i], *ir_machine_result(setup, i));
    return machine;
}

struct ir_prober *ir_prober_new(struct work *work, const struct ir_graph *graph,
                                const enum ir_watch *watches,
                                const struct ir_environment *environment)
{
    struct ir_prober *prober = NEW(work, struct ir_prober);
    prober->machine = machine_for(work, graph, environment);
    for (size_t id = 0; id < graph->nodes.count; id++)
        if (graph->nodes.items[id]->op == IR_COLUMN && prober->machine->cells[id])
            prober->columns[graph->nodes.items[id]->parameter] = graph->nodes.items[id];
    for (size_t i = 0; i < graph->outputs.count; i++)
        for (size_t k = 0; k < ir_width(graph->outputs.items[i]); k++)
            PUSH(work, prober->numbers, {watches[i], .output = i});
    prober->low.values = NEW_ARRAY(work, double, prober->numbers.count);
    prober->high.values = NEW_ARRAY(work, double, prober->numbers.count);
    prober->spare.values = NEW_ARRAY(work, double, prober->numbers.count);
    return prober;
}

static void set_column(const struct ir_prober *prober, size_t column, double value)
{
    if (prober->columns[column])
        ir_machine_set(prober->machine, prober->columns[column], (union ir_cell){.number = value});
}

static void take(const struct ir_prober *prober, struct sample *sample, double time)
{
    set_column(prober, IR_PROBE_TIME, sample->time = time);
    run(prober->machine);
    ir_machine_outputs(prober->machine, 0, sample->values);
}

static void swap(struct sample *a, struct sample *b)
{
    struct sample kept = *a;
    *a = *b;
    *b = kept;
}

static bool differ(double a, double b)
{
    return a != b && !(isnan(a) && isnan(b));
}

static double slack_at(double time)
{
    return GRID_RESOLUTION * fmax(1, fabs(time));
}

/* Where the first branch that differs between `low` and `high` would switch if it were linear, or
 * NaN if none differs. */
static double crossing(const struct ir_prober *prober, const struct sample *high)
{
    const struct sample *low = &prober->low;
    for (size_t i = 0; i < prober->numbers.count; i++) {
        enum ir_watch watch = prober->numbers.items[i].watch;
        double a = low->values[i], b = high->values[i];
        if (watch == IR_WATCH_SIGN ? (a > 0) == (b > 0)
                                   : watch != IR_WATCH_FLOOR || !differ(floor(a), floor(b)))
            continue;
        double level = watch == IR_WATCH_SIGN ? 0 : floor(a) + (b > a);
        double share = (level - a) / (b - a);
        return low->time + (high->time - low->time) * (share >= 0 && share <= 1 ? share : 0.5);
    }
    return NAN;
}

/* Returns the first switch after `low`, and leaves `high` just past it. */
static double close_in(struct ir_prober *prober)
{
    struct sample *low = &prober->low, *high = &prober->high, *spare = &prober->spare;
    for (unsigned turn = 1;; turn++) {
        double guess = crossing(prober, high), slack = slack_at(guess);
        if (high->time - low->time <= 5 * slack)
            return guess;
        if (turn % 3 == 0)
            guess = (low->time + high->time) / 2;
        for (int side = -2; side <= 2; side += 4) {
            double time = guess + side * slack;
            if (time <= low->time || time >= high->time)
                continue;
            take(prober, spare, time);
            swap(isnan(crossing(prober, spare)) ? low : high, spare);
        }
    }
}

/* The time between two close dates is no window, as it is longer than they are. */
static void end_spell(struct ir_prober *prober, struct spell *spell, struct ir_window bounds,
                      double time)
{
    double length = time - spell->since;
    if (length > bounds.low && length < fmin(bounds.high, 0.99 * spell->last_length))
        PUSH(prober->machine->work, prober->found.windows,
             {spell->since, time, bounds.output, bounds.number, bounds.value});
    spell->since = time;
    spell->last_length = length;
}

/* The conditions are as at `time` from the switch on, or from just after it. */
static void try_conditions(struct ir_prober *prober, double time, double at, bool is_after)
{
    double since = is_after ? at + slack_at(at) : at - slack_at(at);
    take(prober, &prober->spare, time);
    const struct number *changed = NULL;
    for (size_t i = 0; i < prober->numbers.count; i++) {
        struct number *number = &prober->numbers.items[i];
        if (number->watch < IR_WATCH_END || !differ(number->spell.value, prober->spare.values[i]))
            continue;
        end_spell(prober, &number->spell,
                  (struct ir_window){0, INFINITY, number->output, i, number->spell.value}, since);
        PUSH(prober->machine->work, prober->found.edges,
             {is_after ? at : at - ONE_INSET, is_after ? at + ONE_INSET : at, number->output, i,
              number->spell.value});
        number->spell.value = prober->spare.values[i];
        changed = number->watch == IR_WATCH_END ? number : changed;
    }
    /* Two conditions may make a window with no `&&`, as nested `if`s do. */
    if (changed)
        end_spell(prober, &prober->of_all,
                  (struct ir_window){5 * slack_at(time), ONE_MOMENT, .output = changed->output},
                  since);
}

struct ir_switches ir_find_switches(struct ir_prober *prober, double unknown, double step,
                                    double from, double to)
{
    struct work *work = prober->machine->work;
    prober->found = (struct ir_switches){0};
    prober->of_all = (struct spell){.since = -INFINITY};
    set_column(prober, IR_PROBE_UNKNOWN, unknown);
    set_column(prober, IR_PROBE_STEP, step);
    take(prober, &prober->low, from);
    for (size_t i = 0; i < prober->numbers.count; i++)
        prober->numbers.items[i].spell = (struct spell){prober->low.values[i], .since = -INFINITY};

    double last = from, stride = fmax((to - from) / STRETCHES, STRETCHES * ONE_DAY);
    for (; prober->low.time < to; swap(&prober->low, &prober->high)) {
        take(prober, &prober->high, fmin(prober->low.time + stride, to));
        if (isnan(crossing(prober, &prober->high)))
            continue;
        if (prober->found.times.count == MOST_SWITCHES)
            fail_limit(work, NO_SPAN, NULL, "what a step computes from its time has more than",
                       MOST_SWITCHES, "jumps and kinks");
        double time = close_in(prober);
        PUSH(work, prober->found.times, time);
        try_conditions(prober, (last + time) / 2, last, true);
        try_conditions(prober, time, time, false);
        last = time;
    }
    try_conditions(prober, (last + to) / 2, last, true);
    return prober->found;
}

bool ir_window_is_met(struct ir_prober *prober, struct ir_window window, double step, double time)
{
    set_column(prober, IR_PROBE_STEP, step);
    take(prober, &prober->spare, time);
    return !differ(prober->spare.values[window.number], window.value);
}
