/* The state of lowering, shared by the files of this folder. */
#ifndef SPL_LOWER_LOWERING_H
#define SPL_LOWER_LOWERING_H

#include "chain/chain.h"
#include "lower/lower.h"
#include "lower/value.h"

/* A time, or a table of times, that is a fixed time unless it turns out to be random. */
struct noted_time {
    struct ir_node *node;
    bool is_scanned;             /* a scan is read there */
    const struct ir_node *whole; /* if it is only an arm, the time that is read */
    bool is_table;               /* it was one when it was met, so its padding is not masked */
};

/* How near two numbers must be to count as one: see `snap` in kernel/grid.cl. */
enum slack { SLACK_NONE, SLACK_OF_SIZE, SLACK_OF_TIME };

/* An operation whose result can hang on the last bit of an operand. */
struct tie {
    enum ir_op op;
    const struct ir_node *a, *b;
    enum slack slack;
};

typedef LIST(struct tie) tie_list;

/* What one lowering of the entry finds out for the next. */
struct hindsight {
    struct map unrolled_sites;
    tie_list ties;
};

typedef LIST(struct noted_time) time_list;

typedef LIST(struct fit *) fit_list;

/* Equal nodes are one node, so a node's own span may be another place. */
struct located {
    const struct ir_node *node;
    const struct span *span;
};

struct trace_read {
    struct ir_loop *process;
    struct ir_node *time;
    const struct ir_node *on_date; /* in a step of `iterateOn`, the time as it is on some date */
};

/* A call of `withTimes`, which may turn out to be meant for a filter. */
struct added_times {
    ir_node_list times;
    const struct value *value; /* NULL for a distribution, which has them while it is sampled */
};

struct copied_loop {
    struct ir_loop *copy;
    const struct ir_loop *original;
};

/* A loop over a vector, while its step is being lowered. */
struct attempt {
    struct ir_loop *loop;
    struct attempt *outer;
    const struct span *site;
    bool draws;
    const struct extent *extent; /* that of its vector */
    bool has_ragged;             /* a vector's length differs between its steps */
    bool may_be_empty;           /* it, or a loop around it, may have no real step */
    time_list times;             /* those that depend on its step */
    fit_list fits;               /* the same */
    jmp_buf unroll;
};

struct lowering {
    struct work *work;
    struct lower_request request;
    struct ir_graph *graph; /* its `span` is the user's innermost call */
    struct lowered lowered;
    struct value **definitions; /* by index; evaluated on first use */
    struct map scalars;         /* one value for each node */
    struct map builtins, literals, lengths, extents;
    struct map applications; /* applying draws nothing, so each result is reused */
    LIST(void **) tentative; /* those of them that were made in a loop that may be empty */
    struct map noted;
    time_list times;
    time_list step_times; /* those that depend on a trace's step, if only in some elements */
    ir_node_list years;
    LIST(struct trace_read) reads;
    LIST(struct located) own_dates; /* those of `iterateOn` */
    LIST(struct located) processes; /* the generator of each */
    LIST(struct attempt *) attempts;
    fit_list fits;
    struct chain *chain;
    LIST(struct copied_loop) copied_loops;
    struct map seams;
    struct map first_dividends; /* by the spot that a step of `equity` starts from */
    ir_node_list used_as_times;
    ir_node_list conditions; /* the Bools that the program's own operations make */
    bool has_own_times;      /* it uses `withTimes` or `iterateOn` */
    tie_list ties;
    struct hindsight *hindsight;
    struct filter *filter;
    struct ir_node *earlier_particles; /* their table, if any is picked */
    LIST(struct added_times) added_times;
    bool is_in_filter;
    struct map applied; /* in a filter, the functions that have been applied */

    struct ir_loop *loop; /* the innermost one whose step is being lowered */
    struct attempt *attempt;
    struct ir_node *stream; /* the generator that draws come from */
    size_t series;          /* that of the latest draw */
    size_t steps;
    unsigned depth;
};

/* lower.c */

/* It draws from `path`. */
struct lowering lowering_new(struct work *work, struct lower_request request,
                             struct ir_graph *graph, struct hindsight *hindsight,
                             struct ir_node *path);
/* Once the outputs are known. It returns false if all has to be lowered again, with what the
 * hindsight now holds. It counts its steps in `steps`. */
bool lowering_settle(struct lowering *lowering, size_t *steps);

/* value.c */

/* Counts a step, and a level of recursion, against the limits. */
void lower_enter(struct lowering *lowering);
struct value *lower_leave(struct lowering *lowering, struct value *result);

struct value *value_new(struct lowering *lowering, enum value_kind kind, struct value *const *parts,
                        size_t count);
struct value *value_scalar(struct lowering *lowering, struct ir_node *node);
/* A copy of `value` whose parts are yet to be filled in. */
struct value *value_like(struct lowering *lowering, const struct value *value);
bool value_is_data(const struct value *value);
/* For a value that came out of an empty vector, where its shape is needed. */
_Noreturn void value_fail_missing(struct lowering *lowering);
static inline void require_value(struct lowering *lowering, bool has_shape)
{
    if (!has_shape)
        value_fail_missing(lowering);
}
/* Fails if vectors in the same place differ in length. `whose` is such as "successive states". */
void value_match_shapes(struct lowering *lowering, struct value *a, struct value *b,
                        const char *whose);
struct value *value_field(const struct value *record, const char *name);
/* The part of `value` that corresponds to part `index` of `shape`: fields may be in any order. */
struct value *value_part_like(const struct value *shape, const struct value *value, size_t index);

/* Combines the scalars of two stored values of one shape, in the order and the shape of the first.
 */
typedef struct ir_node *leaf_function(struct lowering *lowering, struct ir_node *a,
                                      struct ir_node *b, void *data);
struct value *value_zip(struct lowering *lowering, const struct value *a, const struct value *b,
                        leaf_function *combine, void *data);

/* evaluate.c */

struct value *lower_definition(struct lowering *lowering, const struct definition *definition);
struct value *lower_apply(struct lowering *lowering, struct value *function,
                          struct value *argument);
/* Draws one sample. */
struct value *lower_sample(struct lowering *lowering, struct value *distribution);

/* lift.c */

struct value *lift_operate(struct lowering *lowering, struct operation operation,
                           struct value *const *operands, size_t count);
struct value *lift_apply(struct lowering *lowering, const struct value *pointwise,
                         struct value *argument);
struct value *lift_choice(struct lowering *lowering, struct value *condition, struct value *yes,
                          struct value *no);

/* builtins.c */

struct value *lower_builtin(struct lowering *lowering, enum builtin builtin);
struct value *lower_apply_builtin(struct lowering *lowering, const struct value *function,
                                  struct value *argument);
struct value *lower_with_times(struct lowering *lowering, struct value *times, struct value *value);
struct value *lower_sample_builtin(struct lowering *lowering, const struct value *distribution);

/* elements.c */

/* `point` is inside the vector, and is a constant if the vector is short or holds no data. */
struct value *value_element(struct lowering *lowering, struct value *vector, struct ir_node *point);
struct value *value_nth(struct lowering *lowering, struct value *vector, size_t index);
/* `vector[index]`, for any real. */
struct value *value_index(struct lowering *lowering, struct value *vector, struct ir_node *index);
/* The value, or NaN throughout if `point` is -1. */
struct value *value_if_found(struct lowering *lowering, struct value *value, struct ir_node *point);
/* A vector or a matrix over a table that holds its rows one after another. */
struct value *value_of_table(struct lowering *lowering, struct ir_node *table, struct shape shape);

/* storage.c */

/* The same data, in the one form that its shape has: each long vector is a view of whole tables. */
struct value *value_stored(struct lowering *lowering, struct value *value);
/* The same with its Bools as flags, since tables hold only reals. */
struct value *value_stored_as_reals(struct lowering *lowering, struct value *value);
/* Adds reals and tables that hold all the value's numbers, in the order that they are written. */
void value_flatten(struct lowering *lowering, struct value *value, ir_node_list *nodes);
/* The same as one table. */
struct ir_node *value_as_table(struct lowering *lowering, struct value *value);

/* traverse.c */

/* A map, a fold or a scan. Inputs that are not vectors are passed to every step as they are. */
struct traversal {
    /* With a state, it returns the next one. */
    struct value *(*step)(struct lowering *lowering, const struct traversal *traversal,
                          struct value *state, struct value *const *elements);
    struct value *const *inputs;
    size_t count;
    struct value *state;
    bool is_fold; /* it gives the last step's result, and not the vector of them all */
    bool draws, is_unrolled;
    const void *data;
};

struct value *lower_traverse(struct lowering *lowering, struct traversal traversal);
struct attempt *traverse_attempt(const struct lowering *lowering, const struct ir_loop *loop);
/* Gives up on a loop, and lowers its steps one by one. */
_Noreturn void traverse_unroll(struct attempt *attempt);

/* vectors.c */

struct value *vector_of(struct lowering *lowering, struct value *const *elements, size_t count);
struct value *vector_range(struct lowering *lowering, size_t length);
struct value *vector_map(struct lowering *lowering, struct value *function, struct value *vector);
struct value *vector_search(struct lowering *lowering, struct value *knots, struct ir_node *x);
struct value *vector_call(struct lowering *lowering, const struct value *call);
struct value *vector_draw(struct lowering *lowering, struct value *count,
                          struct value *distribution);

/* lengths.c */

size_t lengths_evaluate(struct lowering *lowering, struct ir_node *node);
void lengths_limit(struct lowering *lowering, double length);
/* `range length`, which is ragged if the length differs between the steps of a loop. */
struct value *lengths_range(struct lowering *lowering, struct ir_node *length);
struct ir_node *lengths_of(struct lowering *lowering, const struct value *vector);

/* ragged.c */

/* For a length that depends on the attempt's step. */
struct value *ragged_range(struct lowering *lowering, struct ir_node *length,
                           struct attempt *attempt);
/* What a fold over a vector of that extent ends with. */
struct value *ragged_last_state(struct lowering *lowering, const struct extent *extent,
                                const struct value *carried);
/* The real `value` at a point within the extent, and `padding` beyond. */
struct ir_node *ragged_mask(struct ir_graph *graph, const struct extent *extent,
                            struct ir_node *point, struct ir_node *value, double padding);
/* The time, or 0 in steps that are padding: that is on every grid. */
struct ir_node *ragged_mask_time(struct lowering *lowering, struct ir_node *time);
/* These unroll the loop that a length depends on: if there is an extent, if the two vectors differ
 * in theirs, and if the value holds a vector that is ragged in that attempt. */
void ragged_refuse(const struct extent *extent);
void ragged_require_same(const struct value *a, const struct value *b);
void ragged_refuse_within(const struct value *value, const struct attempt *attempt);
/* Has the next lowering unroll the loops whose padding could show in these nodes. Returns whether
 * there were any. */
bool ragged_unroll_for(struct lowering *lowering, ir_node_list nodes);

/* loops.c */

struct ir_node *lower_draw(struct lowering *lowering, enum ir_op op);
struct ir_loop *loop_open(struct lowering *lowering, enum ir_loop_kind kind);
void loop_close(struct lowering *lowering);
/* Has the open loop carry a state, and returns it as a step sees it. */
struct value *loop_carry(struct lowering *lowering, struct value *start);
void loop_set_next(struct lowering *lowering, struct value *carried, struct value *next);
/* Gives the open loop a generator of its own to draw from. Returns the stream to go back to. */
struct ir_node *loop_open_stream(struct lowering *lowering);
void loop_close_stream(struct lowering *lowering, struct ir_node *outer_stream);
/* The values at `point` of the variables in `carried`. With no point, it is a sequence's tables, or
 * what any other loop ends with. */
struct value *loop_read(struct lowering *lowering, const struct value *carried,
                        struct ir_node *point);
struct value *loop_while(struct lowering *lowering, struct value *condition, struct value *step,
                         struct value *start, bool step_draws);

/* arms.c */

/* Notes the values that a time takes by `min`, `max`, `if` or an index. */
void arms_note(struct lowering *lowering, struct ir_node *time);

/* times.c */

/* Whether all that is made from the node depends on more than constants and arguments. */
bool times_never_fixed(const struct ir_node *node);
void times_note(struct lowering *lowering, struct noted_time time);
/* Has the open loop keep a real or a table from each of its steps. */
void loop_collect(struct lowering *lowering, struct ir_node *node);
/* Has a run warn if a time, or a vector of them, looks like a date. It fixes no time. */
void times_note_years(struct lowering *lowering, struct value *times);
/* Closes the attempt's loop, and notes the times of all its steps. */
void times_close_loop(struct lowering *lowering, const struct attempt *attempt);
/* Once all loops are closed, it can be told which times are fixed. Returns false if the
 * entry has to be lowered again for that. */
bool times_settle(struct lowering *lowering);
/* The node with `to` in the place of `from`, as far as a short formula without loops goes. */
struct ir_node *times_replace(struct ir_graph *graph, struct ir_node *node,
                              struct ir_node *const from[2], struct ir_node *const to[2]);

/* time_flow.c */

/* By node id. Each of the first three includes the one before. */
struct time_flow {
    const bool *is_date;  /* it is used as a time, or is a term of one */
    const bool *is_time;  /* it is a copy or a sum of those, or of the grid's times */
    const bool *is_timed; /* it is made from times by arithmetic, as `t * 365` is */
    const bool *is_continuous;
};

struct time_flow times_flow(struct lowering *lowering);
/* Its value is one of its sources', whole. */
bool time_flow_copies(const struct ir_node *node);
/* The reals that may lie between the grid's points. */
const bool *times_off_grid(struct lowering *lowering, const bool *is_unfixed);

/* ties.c */

/* Adds one of the program's own operations. */
struct ir_node *ties_add(struct lowering *lowering, struct ir_node draft);
/* Returns false if the entry has to be lowered again. */
bool ties_settle(struct lowering *lowering);

/* tested_times.c */

/* Gives `lowered` its time tests and own switches. It adds nodes, for which no marks have room. */
void times_find_tests(struct lowering *lowering, const bool *live, const bool *is_unfixed);

/* probe.c */

/* The arrays are by node id. */
struct probe_request {
    ir_node_list roots;
    const bool *is_timed;
    const bool *is_hidden;           /* it becomes NaN */
    const enum ir_watch *conditions; /* 0 for a node that is none; it may be NULL */
    const struct ir_node *unknown;
};

struct time_probe probe_new(struct lowering *lowering, struct probe_request request);

/* unknown_dates.c */

/* The date without margins and changes of unit, where more can be told of that. */
struct ir_node *dates_source(struct lowering *lowering, struct ir_node *date,
                             const bool *is_unfixed);
/* A clock that counts down or is reset puts no date on the grid, so no step may wait for it to have
 * one value. */
void dates_refuse_counted(struct lowering *lowering, const bool *live, const bool *is_unfixed);
/* Gives each test its kind and values. */
void dates_describe(struct lowering *lowering, struct time_test *tests, size_t count,
                    const bool *is_unfixed);

/* mixed_times.c */

bool times_mix_here(struct lowering *lowering);
/* Has the next lowering unroll the loops at the attempt's site. Returns whether that is news. */
bool times_unroll_site(struct lowering *lowering, struct attempt *attempt);
/* The condition picks an element by its place, so only the one that it picks counts. */
void times_note_seam(struct lowering *lowering, struct ir_node *condition);
/* Returns whether it added any to `unrolled_sites`. */
bool times_find_mixed(struct lowering *lowering, const bool *is_unfixed);

/* traces.c */

struct value *trace_iterate(struct lowering *lowering, struct value *start, struct value *step,
                            enum ir_stepping stepping);
struct value *trace_scan(struct lowering *lowering, struct value *input, struct value *start,
                         struct value *fold);
struct value *trace_at(struct lowering *lowering, const struct value *trace, struct ir_node *time);
/* Notes the times at which an `iterateOn` reads on its dates. Its reads begin at `first_read`. */
void trace_note_lags(struct lowering *lowering, struct ir_loop *process, struct value *dates,
                     size_t first_read);
/* The time of the grid point at or before that time. */
struct ir_node *trace_grid_time(struct lowering *lowering, struct ir_node *time);
/* Once the outputs are known, notes what the processes that they need ask of the grid. */
void traces_settle(struct lowering *lowering, const bool *live, const bool *is_unfixed);
/* The process whose step has this as its `t` or `t - dt`, or NULL. */
struct ir_loop *trace_of_time(const struct ir_node *node);
/* The same, or a clock in the state that adds up `dt` from 0. The loop must be closed. */
struct ir_loop *trace_of_clock(const struct ir_node *node);
/* Whether it is a step's `dt`. */
bool trace_is_dt(const struct ir_node *node);
/* The time of the previous grid point if `a - b` is a step's `t - dt`, else NULL. */
struct ir_node *trace_previous_time(const struct ir_node *a, const struct ir_node *b);

/* fits.c */

struct value *fits_call(struct lowering *lowering, const struct value *call);
/* Before and after the attempt's loop is closed. The second takes what the first returns. */
size_t fits_collect(struct lowering *lowering, const struct attempt *attempt);
void fits_store(struct lowering *lowering, const struct attempt *attempt, size_t variable);
void fits_forbid(const struct lowering *lowering);
/* Lists the fits, once the outputs are known. */
void fits_settle(struct lowering *lowering, const bool *is_unfixed);

/* filter.c */

/* These take the arguments of `_filter` and `_particle`. */
struct value *filter_lower(struct lowering *lowering, struct value *const *arguments);
struct value *filter_particle(struct lowering *lowering, struct value *const *arguments);
void filter_settle(struct lowering *lowering, const bool *live);

/* fitted.c */

/* The function with that record, at a state. `payoff` is NULL for a forecast. */
struct value *fitted_value(struct lowering *lowering, const struct regressor *regressor,
                           struct value *record, struct value *state, struct ir_node *payoff);

/* state.c */

struct completed {
    struct value *value;      /* a rule's offers, or a forecast's state */
    struct ir_node *is_known; /* whether a forecast's target is known at its time */
    enum state_lack lack;
    bool is_partial; /* a forecast's state cannot be completed */
};

struct completed state_complete_offers(struct lowering *lowering, struct value *dates,
                                       struct value *offers);
/* The last `weights` numbers of the state are a contract's, and the others the program's. */
struct completed state_complete_forecast(struct lowering *lowering, struct ir_node *time,
                                         struct value *state, size_t weights, struct value *target);
/* Tells the chain what a fit's value is a function of. `payoff` is NULL for a forecast. */
void state_note_fit(struct lowering *lowering, const struct value *value, struct value *state,
                    struct ir_node *payoff);
_Noreturn void state_fail_missing(struct work *work, const struct fit *fit);

/* instances.c */

/* The sequences that the number depends on. */
struct ir_scope instance_scope(struct chain_number number);
/* `points` has a point of each of those, by depth. A variable of a process is read at `time`. */
struct ir_node *instance_of(struct lowering *lowering, struct chain_number number,
                            struct ir_node *const *points, struct ir_node *time);

/* lower_bounds.c */

void lower_bounds_mark(struct lowering *lowering);

/* outputs.c */

/* With `times`, traces in the result are read at each of them. */
void lower_outputs(struct lowering *lowering, struct value *result, struct value *times);

#endif
