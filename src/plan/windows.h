/* The search for windows: the stretches of time in which a step's test of time holds. instants.c
 * puts them on the grid, and instant_checks.c refuses the tests that no grid can serve. */
#ifndef SPL_PLAN_WINDOWS_H
#define SPL_PLAN_WINDOWS_H

#include "ir/switches.h"
#include "kernel/host.h"
#include "plan/instants.h"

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
static inline bool is_narrow(double low, double high)
{
    return high - low < 0.9 * ONE_DAY;
}

/* No daily grid can miss it, but a process that skips points can. */
static inline bool is_long(double low, double high)
{
    return high - low >= 1.001 * ONE_DAY;
}

static inline bool may_skip(const struct ir_node *condition)
{
    return ir_loop_around(condition, IR_LOOP_PROCESS)->may_skip_points;
}

/* The machine, once it has run. */
struct ir_machine *windows_run(struct work *work, const struct ir_schedule *schedule,
                               const struct ir_environment *environment);
double *windows_numbers(const struct search *search, const struct ir_schedule *schedule);
struct ir_prober *windows_prober(struct work *work, const struct test *test,
                                 const struct ir_environment *environment);
/* Of one test with one date, between two times. */
window_list windows_of(const struct search *search, const struct test *test,
                       struct ir_prober *prober, double date, double from, double to);
/* Blanks the arms among the fixed times that lie past the others. */
void windows_drop_late_arms(const struct instants *instants, double *times);
/* One that has its dates and its end, but no windows yet. */
struct search windows_start_search(struct work *work, const struct instants *instants,
                                   const struct ir_environment *environment);
/* Spares later searches with the same parameters. */
void windows_remember(const struct search *search, struct instants *instants);
struct search windows_find(struct work *work, const struct instants *instants,
                           const struct ir_environment *environment);
/* Where the models that take their own steps switch, up to the end of the grid. */
struct ir_switches windows_of_models(struct work *work, const struct instants *instants,
                                     const struct ir_environment *environment, const double *grid);

#endif
