/* Processes, scans and reads. Each trace is a loop over the grid; fusion decides where it runs. */
#include "lower/lowering.h"

struct ir_node *draw(struct lowering *lowering, enum ir_op op)
{
    struct ir_loop *process = lowering->stream->loop;
    struct ir_sites *sites = process ? &process->sites : &lowering->graph->sites;
    size_t *count = op == IR_DRAW_STREAM    ? &sites->streams
                    : op == IR_DRAW_UNIFORM ? &sites->uniforms
                                            : &sites->normals;
    return ir_add(lowering->graph,
                  (struct ir_node){.op = op, .operands = {lowering->stream}, .index = (*count)++});
}

static struct ir_node *time_at(struct ir_graph *graph, struct ir_node *point)
{
    return ir_add(graph, (struct ir_node){.op = IR_LOOKUP,
                                          .type = IR_REAL,
                                          .operands = {ir_grid(graph, IR_GRID_FULL), point}});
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

static struct ir_node *add_variable(struct lowering *lowering, struct ir_node *initial,
                                    struct ir_node *same, void *process)
{
    (void)same;
    size_t index =
        ir_loop_add_variable(lowering->graph, process, (struct ir_variable){.initial = initial});
    return ir_carried(lowering->graph, process, index);
}

static struct ir_node *set_next(struct lowering *lowering, struct ir_node *carried,
                                struct ir_node *next, void *data)
{
    (void)lowering, (void)data;
    struct ir_variable *variable = &carried->loop->variables.items[carried->index];
    variable->next = next;
    variable->name = carried->name;
    return carried;
}

/* Returns the trace, whose one part is the state that a step starts from. */
static struct value *open_trace(struct lowering *lowering, const struct value *start)
{
    struct value *trace = value_new(lowering, VALUE_TRACE, NULL, 1);
    trace->process = lowering->loop =
        ir_loop_open(lowering->graph, IR_LOOP_PROCESS, lowering->loop);
    trace->parts[0] = zip_leaves(lowering, start, start, add_variable, trace->process);
    return trace;
}

static struct value *close_trace(struct lowering *lowering, struct value *trace,
                                 const struct value *next)
{
    zip_leaves(lowering, trace->parts[0], next, set_next, NULL);
    ir_loop_close(trace->process);
    lowering->loop = trace->process->outer;
    return trace;
}

struct value *make_process(struct lowering *lowering, struct value *start, struct value *step,
                           bool is_exact)
{
    struct ir_graph *graph = lowering->graph;
    struct ir_node *outer_stream = lowering->stream, *seed = draw(lowering, IR_DRAW_STREAM);
    struct value *trace = open_trace(lowering, start);
    trace->process->may_skip_points = is_exact;

    struct ir_node *stream = lowering->stream = add_variable(lowering, seed, seed, trace->process);
    stream->name = "generator";
    step = apply(lowering, step, trace->parts[0]);
    struct value *next =
        sample(lowering, apply_to_times(lowering, step, ir_step(graph, trace->process)));
    set_next(lowering, stream, ir_unary(graph, IR_STREAM_END, stream), NULL);
    lowering->stream = outer_stream;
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
    struct value *trace = open_trace(
        lowering, fold_at(lowering, input, start, fold, ir_constant(graph, IR_POINT, 0)));
    trace->is_scan = true;
    return close_trace(
        lowering, trace,
        fold_at(lowering, input, trace->parts[0], fold, ir_step(graph, trace->process)));
}

static void note_once(struct lowering *lowering, ir_node_list *list, struct ir_node *time)
{
    void **place = map_place_of_pair(lowering->work, &lowering->times, list, time);
    if (!*place)
        PUSH(lowering->work, *list, time);
    *place = time;
}

static struct ir_node *read_variable(struct lowering *lowering, struct ir_node *carried,
                                     struct ir_node *same, void *point)
{
    (void)same;
    return ir_add(lowering->graph, (struct ir_node){.op = IR_READ,
                                                    .loop = carried->loop,
                                                    .index = carried->index,
                                                    .operands = {point}});
}

struct value *read_trace(struct lowering *lowering, const struct value *trace, struct ir_node *time)
{
    lowering->lowered.reads_scan |= trace->is_scan;
    if (time->is_fixed)
        note_once(lowering, &lowering->lowered.fixed_times, time);
    if (time->is_fixed && trace->is_scan)
        note_once(lowering, &lowering->lowered.scan_times, time);
    trace->process->may_skip_points &= time->is_fixed;

    struct ir_node *point = point_of(time);
    if (!point)
        point = ir_binary(lowering->graph, IR_LOCATE, ir_grid(lowering->graph, IR_GRID_FULL), time);
    else if (ir_loop_of_point(point))
        ir_loop_of_point(point)->may_skip_points = false; /* the two traces must share points */
    return zip_leaves(lowering, trace->parts[0], trace->parts[0], read_variable, point);
}
