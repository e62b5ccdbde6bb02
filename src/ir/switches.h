/* Where the branches of a function of time change, and which of its conditions hold only briefly.
 */
#ifndef SPL_IR_SWITCHES_H
#define SPL_IR_SWITCHES_H

#include "ir/machine.h"

#define ONE_DAY (1.0 / 365)
/* A quarter of an hour. A shorter window is a date with a margin for rounding. */
#define ONE_MOMENT 3e-5
/* A tenth of a second, which is just far enough from a time to be another. */
#define ONE_INSET (ONE_MOMENT / 1e4)

/* A probe is a graph with these columns, whose outputs are watched. */
enum { IR_PROBE_TIME, IR_PROBE_UNKNOWN, IR_PROBE_STEP, IR_PROBE_COLUMNS };

enum ir_watch {
    IR_WATCH_SIGN,  /* a branch changes where it passes 0 */
    IR_WATCH_FLOOR, /* or where it passes a whole number */
    IR_WATCH_END,   /* a condition on the time at which a step ends: 0, 1, or NaN if not known */
    IR_WATCH_START, /* the same, on the time at which it starts */
};

/* From `low` to `high`, a condition differs from what it is on either side, and for less long. */
struct ir_window {
    double low, high;
    size_t output, number; /* a table is one output, and has many numbers */
    double value;
};

struct ir_switches {
    LIST(double) times; /* rising */
    LIST(struct ir_window) windows;
    LIST(struct ir_window) edges; /* a condition has `value` at `low`, and another at `high` */
};

/* The graph is fused. Each output has a watch, and comes after those that it is made from. */
struct ir_prober *ir_prober_new(struct work *work, const struct ir_graph *graph,
                                const enum ir_watch *watches,
                                const struct ir_environment *environment);

struct ir_switches ir_find_switches(struct ir_prober *prober, double unknown, double step,
                                    double from, double to);

/* Whether a step of that length to `time` finds the condition as it is in a window of the last
 * search. */
bool ir_window_is_met(struct ir_prober *prober, struct ir_window window, double step, double time);

#endif
