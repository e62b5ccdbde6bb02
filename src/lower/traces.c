/* Processes, scans and reads. Each trace is a loop over the grid; fusion decides where it runs. */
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

struct ir_node *previous_time(const struct ir_node *a, const struct ir_node *b)
{
    if (!point_of(a) || b->op != IR_SUBTRACT || b->operands[0] != a)
        return NULL;
    const struct ir_node *before = point_of(b->operands[1]);
    return before && before->op == IR_PREVIOUS && before->operands[0] == point_of(a)
               ? b->operands[1]
               : NULL;
}

static struct value *apply_to_times(struct lowering *lowering, struct value *function,
                                    struct ir_node *point)
{
    function = apply(lowering, function, scalar(lowering, time_at(lowering->graph, point)));
    return apply(lowering, function, scalar(lowering, length_of_step(lowering->graph, point)));
}

/* Returns the trace, whose one part is the state that a step starts from. */
static struct value *open_trace(struct lowering *lowering, struct value *start)
{
    struct value *trace = value_new(lowering, VALUE_TRACE, NULL, 1);
    trace->loop = open_loop(lowering, IR_LOOP_PROCESS);
    trace->parts[0] = carry_state(lowering, start);
    return trace;
}

static struct value *close_trace(struct lowering *lowering, struct value *trace, struct value *next)
{
    set_next_state(lowering, trace->parts[0], next);
    close_loop(lowering);
    return trace;
}

struct value *make_process(struct lowering *lowering, struct value *start, struct value *step,
                           bool is_exact)
{
    struct value *trace = open_trace(lowering, start);
    trace->loop->may_skip_points = is_exact;
    struct ir_node *outer_stream = open_stream(lowering);
    step = apply(lowering, step, trace->parts[0]);
    struct value *next =
        sample(lowering, apply_to_times(lowering, step, ir_step(lowering->graph, trace->loop)));
    close_stream(lowering, outer_stream);
    return close_trace(lowering, trace, next);
}

static struct value *fold_at(struct lowering *lowering, struct value *input, struct value *state,
                             struct value *fold, struct ir_node *point)
{
    struct value *element =
        apply(lowering, input, scalar(lowering, time_at(lowering->graph, point)));
    return apply_to_times(lowering, apply(lowering, apply(lowering, fold, state), element), point);
}

struct value *make_scan(struct lowering *lowering, struct value *input, struct value *start,
                        struct value *fold)
{
    struct ir_graph *graph = lowering->graph;
    struct value *first = fold_at(lowering, input, start, fold, ir_point(graph, 0));
    require_same_shape(lowering, start, first, "successive states");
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
    struct attempt *attempt = attempt_of(lowering, scan->scope.innermost);
    if (attempt && !attempt->draws && attempt->loop->length <= MOST_UNROLLED_SCANS &&
        !time->scope.innermost)
        unroll(attempt);
}

struct value *read_trace(struct lowering *lowering, const struct value *trace, struct ir_node *time)
{
    if (trace->is_scan)
        unroll_around_scan(lowering, trace->loop, time);
    lowering->lowered.reads_trace = true;
    lowering->lowered.reads_scan |= trace->is_scan;
    note_time(lowering, (struct noted_time){time, trace->is_scan});
    PUSH(lowering->work, lowering->reads, {trace->loop, time});

    struct ir_node *point = point_of(time);
    if (point && ir_loop_of_point(point))
        ir_loop_of_point(point)->may_skip_points = false; /* the two traces must share points */
    if (point)
        return read_variables(lowering, trace->parts[0], point);
    point = ir_binary(lowering->graph, IR_LOCATE, ir_grid(lowering->graph, IR_GRID_FULL), time);
    return if_found(lowering, read_variables(lowering, trace->parts[0], point), point);
}
