/* Processes, scans and reads. Each trace is a loop over the grid; fusion decides where it runs. */
#include "ir/analysis.h"
#include "lower/lowering.h"

/* Up to this many scans that differ only in an element of a vector are worth writing out. */
enum { MOST_UNROLLED_SCANS = 128 };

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

/* In a loop, each element's scan would replay the path; written out, they share one pass. */
static void unroll_around_scan(const struct lowering *lowering, const struct ir_loop *scan,
                               const struct ir_node *time)
{
    struct attempt *attempt = traverse_attempt(lowering, scan->scope.innermost);
    if (attempt && !attempt->draws && attempt->loop->length <= MOST_UNROLLED_SCANS &&
        !time->scope.innermost)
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
    if (trace->is_scan)
        unroll_around_scan(lowering, trace->loop, time);
    lowering->lowered.reads_trace = true;
    lowering->lowered.reads_scan |= trace->is_scan;
    times_note(lowering, (struct noted_time){time, trace->is_scan});
    PUSH(lowering->work, lowering->reads, {trace->loop, time});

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
    lowered->own_steps_take_uniforms |=
        process->draws.sites.uniforms || process->draws.sites.streams;
}

/* An `iterateOn` looks at other traces on its dates alone, so they need no more points for it. But
 * it walks beside any that has more. */
static void settle_skipping(const struct lowering *lowering, const bool *is_unfixed)
{
    for (size_t i = 0; i < lowering->reads.count; i++) {
        struct trace_read read = lowering->reads.items[i];
        const struct ir_loop *reader = trace_of_time(read.time);
        bool is_on_date =
            is_last_date(read.time) || (reader && reader->stepping == IR_STEPS_ON_DATES);
        if (is_unfixed[read.time->id] && !is_on_date)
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
                                  const bool *is_unfixed)
{
    const struct ir_graph *graph = lowering->graph;
    const bool *is_off_grid = times_off_grid(lowering, is_unfixed),
               *is_random = ir_find_varying(lowering->work, graph),
               *is_continuous = ir_find_continuous(lowering->work, graph);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *read = graph->nodes.items[id];
        if (!live[id] || read->op != IR_READ || read->operands[0]->op != IR_LOCATE)
            continue;
        size_t time = read->operands[0]->operands[1]->id;
        if (is_off_grid[time] && read->loop->stepping == IR_STEPS_EXACT &&
            is_random[ir_variable_of(read)->next->id])
            need_own_steps(&lowering->lowered, read->loop);
        if (is_off_grid[time] && is_continuous[time] && read->loop->stepping == IR_STEPS_OF_DT)
            lowering->lowered.stale_read = read->span;
    }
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

    settle_skipping(lowering, is_unfixed);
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
    settle_reads_off_grid(lowering, live, is_unfixed);
}
