/* Processes, scans and reads. Each trace is a loop over the grid; fusion decides where it runs. */
#include "ir/analysis.h"
#include "lower/lowering.h"

/* Up to this many reads that differ only in an element of a vector are worth writing out. */
enum { MOST_UNROLLED_READS = 128 };

static struct ir_node *time_at(struct ir_graph *graph, struct ir_node *point)
{
    return ir_binary(graph, IR_LOOKUP, ir_grid(graph, IR_GRID_FULL), point);
}

static struct ir_node *length_of_step(struct ir_graph *graph, struct ir_node *point)
{
    struct ir_node *now = time_at(graph, point);
    return ir_binary(graph, IR_SUBTRACT, now, time_at(graph, ir_unary(graph, IR_PREVIOUS, point)));
}

/* The grid point whose time this is, if the node shows it. */
static struct ir_node *point_of(const struct ir_node *time)
{
    return time->op == IR_LOOKUP && time->operands[0]->op == IR_GRID ? time->operands[1] : NULL;
}

struct ir_loop *trace_of_time(const struct ir_node *node)
{
    return point_of(node) ? ir_loop_of_point(point_of(node)) : NULL;
}

bool trace_is_dt(const struct ir_node *node)
{
    return node->op == IR_SUBTRACT && point_of(node->operands[1]) &&
           trace_previous_time(node->operands[0], node);
}

/* A part of the state that starts at 0 and adds up `dt`. */
static bool is_summed_clock(const struct ir_node *node)
{
    if (node->op != IR_CARRIED || node->loop->kind != IR_LOOP_PROCESS)
        return false;
    const struct ir_node *next = ir_variable_of(node)->next;
    if (!ir_is_constant(ir_variable_of(node)->initial, 0) || next->op != IR_ADD)
        return false;
    const struct ir_node *added = next->operands[next->operands[0] == node];
    return next->operands[next->operands[0] != node] == node && trace_is_dt(added) &&
           trace_of_time(added->operands[0]) == node->loop;
}

struct ir_loop *trace_of_clock(const struct ir_node *node)
{
    for (int i = 0; i < 2 && node->op == IR_ADD; i++)
        if (is_summed_clock(node->operands[i]) && ir_variable_of(node->operands[i])->next == node)
            return node->operands[i]->loop;
    return is_summed_clock(node) ? node->loop : trace_of_time(node);
}

/* The time of the last date on which an `iterateOn` stepped, as the prelude keeps it. */
static bool is_last_date(const struct ir_node *node)
{
    if (node->op != IR_CARRIED || node->loop->stepping != IR_STEPS_ON_DATES)
        return false;
    /* Only the generator follows it. */
    return node->variable + 2 == node->loop->variables.count;
}

struct ir_node *trace_previous_time(const struct ir_node *a, const struct ir_node *b)
{
    if (!point_of(a) || b->op != IR_SUBTRACT || ir_unsnapped(b->operands[0]) != a)
        return NULL;
    const struct ir_node *before = point_of(b->operands[1]);
    bool is_previous = before && before->op == IR_PREVIOUS && before->operands[0] == point_of(a);
    return is_previous || is_last_date(b->operands[1]) ? b->operands[1] : NULL;
}

static struct value *apply_to_times(struct lowering *lowering, struct value *function,
                                    struct ir_node *point)
{
    function =
        lower_apply(lowering, function, value_scalar(lowering, time_at(lowering->graph, point)));
    return lower_apply(lowering, function,
                       value_scalar(lowering, length_of_step(lowering->graph, point)));
}

/* Returns the trace, whose one part is the state that a step starts from. */
static struct value *open_trace(struct lowering *lowering, struct value *start)
{
    struct value *trace = value_new(lowering, VALUE_TRACE, NULL, 1);
    trace->loop = loop_open(lowering, IR_LOOP_PROCESS);
    trace->parts[0] = loop_carry(lowering, start);
    return trace;
}

static struct value *close_trace(struct lowering *lowering, struct value *trace, struct value *next)
{
    loop_set_next(lowering, trace->parts[0], next);
    loop_close(lowering);
    return trace;
}

struct value *trace_iterate(struct lowering *lowering, struct value *start, struct value *step,
                            enum ir_stepping stepping)
{
    struct value *trace = open_trace(lowering, start);
    trace->loop->stepping = stepping;
    trace->loop->may_skip_points = stepping == IR_STEPS_EXACT || stepping == IR_STEPS_ON_DATES;
    struct ir_node *outer_stream = loop_open_stream(lowering);
    PUSH(lowering->work, lowering->processes, {lowering->stream, lowering->graph->span});
    step = lower_apply(lowering, step, trace->parts[0]);
    struct value *next = lower_sample(
        lowering, apply_to_times(lowering, step, ir_step(lowering->graph, trace->loop)));
    loop_close_stream(lowering, outer_stream);
    return close_trace(lowering, trace, next);
}

struct lags {
    struct ir_node *own[2]; /* the step's `t` and `t - dt` */
    ir_node_list times;
};

/* The state is the last date. One that has passed, or that comes again, makes no step. */
static struct value *note_lags_on(struct lowering *lowering, const struct traversal *traversal,
                                  struct value *state, struct value *const *date)
{
    struct ir_graph *graph = lowering->graph;
    const struct lags *lags = traversal->data;
    struct ir_node *last = state->node, *zero = ir_constant(graph, IR_REAL, 0);
    struct ir_node *now =
        ir_ternary(graph, IR_SNAP, date[0]->node, last, ir_constant(graph, IR_REAL, 1));
    for (size_t i = 0; i < lags->times.count; i++) {
        struct ir_node *time =
            times_replace(graph, lags->times.items[i], lags->own, (struct ir_node *[]){now, last});
        time = ir_ternary(graph, IR_CHOOSE, ir_binary(graph, IR_LESS, last, now), time, zero);
        times_note(lowering, (struct noted_time){.node = time});
    }
    return value_scalar(lowering, ir_binary(graph, IR_MAX, last, now));
}

void trace_note_lags(struct lowering *lowering, struct ir_loop *process, struct value *dates,
                     size_t first_read)
{
    struct ir_graph *graph = lowering->graph;
    struct ir_node *zero = ir_constant(graph, IR_REAL, 0);
    struct lags lags = {.own = {time_at(graph, ir_step(graph, process)),
                                ir_carried(graph, process, process->variables.count - 2)}};
    for (size_t i = first_read; i < lowering->reads.count; i++) {
        struct trace_read *read = &lowering->reads.items[i];
        struct ir_node *on_date =
            times_replace(graph, read->time, lags.own, (struct ir_node *[]){zero, zero});
        if (on_date == read->time || on_date->scope.depths >> process->depth)
            continue;
        read->on_date = on_date;
        if (read->time != lags.own[0] && read->time != lags.own[1])
            PUSH(lowering->work, lags.times, read->time);
    }
    if (!lags.times.count)
        return;
    struct value *sorting = value_new(lowering, VALUE_BUILTIN, &dates, 1);
    sorting->builtin = BUILTIN_SORT;
    dates = vector_call(lowering, sorting);
    lower_traverse(lowering,
                   (struct traversal){note_lags_on, &dates, 1, value_scalar(lowering, zero),
                                      .is_fold = true, .data = &lags});
}

static struct value *fold_at(struct lowering *lowering, struct value *input, struct value *state,
                             struct value *fold, struct ir_node *point)
{
    struct value *element =
        lower_apply(lowering, input, value_scalar(lowering, time_at(lowering->graph, point)));
    return apply_to_times(
        lowering, lower_apply(lowering, lower_apply(lowering, fold, state), element), point);
}

struct value *trace_scan(struct lowering *lowering, struct value *input, struct value *start,
                         struct value *fold)
{
    struct ir_graph *graph = lowering->graph;
    struct value *first = fold_at(lowering, input, start, fold, ir_point(graph, 0));
    value_match_shapes(lowering, start, first, "successive states");
    struct value *trace = open_trace(lowering, first);
    trace->is_scan = true;
    return close_trace(
        lowering, trace,
        fold_at(lowering, input, trace->parts[0], fold, ir_step(graph, trace->loop)));
}

static void unroll_if_short(const struct lowering *lowering, const struct ir_loop *loop)
{
    struct attempt *attempt = traverse_attempt(lowering, loop);
    if (attempt && !attempt->draws && attempt->loop->length <= MOST_UNROLLED_READS)
        traverse_unroll(attempt);
}

static struct ir_node *locate(struct ir_graph *graph, struct ir_node *time)
{
    return ir_binary(graph, IR_LOCATE, ir_grid(graph, IR_GRID_FULL), time);
}

struct ir_node *trace_grid_time(struct lowering *lowering, struct ir_node *time)
{
    return point_of(time) ? time : time_at(lowering->graph, locate(lowering->graph, time));
}

struct value *trace_at(struct lowering *lowering, const struct value *trace, struct ir_node *time)
{
    /* In a loop, each element's scan would replay the path; written out, they share one pass. */
    if (trace->is_scan && !time->scope.innermost)
        unroll_if_short(lowering, trace->loop->scope.innermost);
    /* `trace_note_lags` cannot see into a loop over the lags. */
    const struct ir_loop *process = ir_loop_around(time, IR_LOOP_PROCESS);
    if (process && process->stepping == IR_STEPS_ON_DATES)
        unroll_if_short(lowering, time->scope.innermost);
    lowering->lowered.reads_trace = true;
    lowering->lowered.reads_scan |= trace->is_scan;
    times_note(lowering, (struct noted_time){time, .is_scanned = trace->is_scan});
    arms_note(lowering, time);
    PUSH(lowering->work, lowering->reads, {trace->loop, .time = time});

    struct ir_node *point = point_of(time);
    struct ir_loop *reader = point ? ir_loop_of_point(point) : NULL;
    /* The two traces must share points, so the reader can skip none. Nor can it add any to a trace
     * that keeps to dt, which may be a fresh shock at each of its points. */
    if (reader && reader->stepping != IR_STEPS_ON_DATES)
        reader->may_skip_points = false;
    if (reader && reader->stepping == IR_STEPS_EXACT && trace->loop->stepping == IR_STEPS_OF_DT)
        reader->stepping = IR_STEPS_OF_DT;
    if (point)
        return loop_read(lowering, trace->parts[0], point);
    point = locate(lowering->graph, time);
    return value_if_found(lowering, loop_read(lowering, trace->parts[0], point), point);
}

static void need_own_steps(struct lowered *lowered, const struct ir_loop *process)
{
    lowered->needs_own_steps = true;
    lowered->halves_stray |= process->draws.sites.uniforms || process->draws.sites.streams;
}

/* An `iterateOn` looks at other traces on its dates alone, so they need no more points for it. But
 * it walks beside any that has more. */
static void settle_skipping(const struct lowering *lowering, const bool *is_unfixed, bool *is_dated)
{
    for (size_t i = 0; i < lowering->reads.count; i++) {
        struct trace_read read = lowering->reads.items[i];
        is_dated[read.time->id] |= read.on_date && !is_unfixed[read.on_date->id];
        if (is_unfixed[read.time->id] && !is_dated[read.time->id])
            read.process->may_skip_points = false;
    }
    for (size_t i = 0; i < lowering->reads.count; i++) {
        struct trace_read read = lowering->reads.items[i];
        if (trace_of_time(read.time) && !read.process->may_skip_points)
            trace_of_time(read.time)->may_skip_points = false;
    }
}

/* A read between two points gives the earlier one's value, which is stale by half a step. */
static void settle_reads_off_grid(struct lowering *lowering, const bool *live,
                                  const bool *is_unfixed, const bool *is_dated)
{
    const struct ir_graph *graph = lowering->graph;
    const bool *is_off_grid = times_off_grid(lowering, is_unfixed),
               *is_random = ir_find_varying(lowering->work, graph),
               *is_continuous = ir_find_continuous(lowering->work, graph);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *read = graph->nodes.items[id];
        if (!live[id] || read->op != IR_READ || read->operands[0]->op != IR_LOCATE)
            continue;
        struct ir_node *time = read->operands[0]->operands[1];
        if (!is_off_grid[time->id] || is_dated[time->id])
            continue;
        if (read->loop->stepping == IR_STEPS_EXACT && is_random[ir_variable_of(read)->next->id])
            need_own_steps(&lowering->lowered, read->loop);
        struct lowered *lowered = &lowering->lowered;
        struct late_reads *reads = read->loop->stepping == IR_STEPS_ON_DATES ? NULL
                                   : !is_continuous[time->id] ? &lowered->discrete_reads
                                   : read->loop->stepping == IR_STEPS_OF_DT ? &lowered->stale_reads
                                   : read->loop->may_pause                  ? &lowered->paused_reads
                                                                            : NULL;
        if (reads)
            reads->span = read->span;
        if (reads && !time->scope.depths)
            PUSH(lowering->work, reads->times, time);
    }
}

static void settle_rough_states(struct lowered *lowered, const bool *live, const bool *is_unfixed)
{
    size_t kept = 0;
    for (size_t i = 0; i < lowered->rough_states.count; i++) {
        struct rough_state state = lowered->rough_states.items[i];
        if (is_unfixed[state.condition->id] || state.condition->scope.depths)
            state.condition = NULL;
        if (live[state.value->id])
            lowered->rough_states.items[kept++] = state;
    }
    lowered->rough_states.count = kept;
    lowered->halves_stray |= kept > 0;
}

void traces_settle(struct lowering *lowering, const bool *live, const bool *is_unfixed)
{
    struct work *work = lowering->work;
    const struct ir_graph *graph = lowering->graph;
    struct lowered *lowered = &lowering->lowered;
    bool *uses_time = NEW_ARRAY(work, bool, graph->loops.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        if (live[id] && graph->nodes.items[id]->op == IR_STEP)
            uses_time[graph->nodes.items[id]->loop->id] = true;

    /* The times that are fixed whenever an `iterateOn` steps. */
    bool *is_dated = NEW_ARRAY(work, bool, graph->nodes.count);
    settle_skipping(lowering, is_unfixed, is_dated);
    for (size_t i = 0; i < lowering->copied_loops.count; i++) {
        struct copied_loop loops = lowering->copied_loops.items[i];
        loops.copy->may_skip_points = loops.original->may_skip_points;
    }
    for (size_t i = 0; i < lowering->processes.count; i++) {
        struct located generator = lowering->processes.items[i];
        const struct ir_loop *process = generator.node->loop;
        bool draws = live[generator.node->id];
        if (draws && !uses_time[process->id] && !process->may_skip_points &&
            !lowered->timeless_step)
            lowered->timeless_step = generator.span;
        if (draws && process->stepping == IR_STEPS_OWN)
            need_own_steps(lowered, process);
    }
    settle_reads_off_grid(lowering, live, is_unfixed, is_dated);
    settle_rough_states(lowered, live, is_unfixed);
}
