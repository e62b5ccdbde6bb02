/* What all loops share: their states, and their streams of random numbers. */
#include "lower/lowering.h"

/* A step keeps a table of all its samples, so a longer vector gets streams of its own. */
enum { MOST_INLINE_SAMPLES = 256 };

static struct ir_sites *sites_of(struct lowering *lowering, const struct ir_node *stream)
{
    return stream->loop ? &stream->loop->draws.sites : &lowering->graph->sites;
}

struct ir_node *lower_draw(struct lowering *lowering, enum ir_op op)
{
    struct ir_node *stream = lowering->stream;
    struct ir_sites *sites = sites_of(lowering, stream);
    size_t *count = op == IR_DRAW_STREAM    ? &sites->streams
                    : op == IR_DRAW_UNIFORM ? &sites->uniforms
                                            : &sites->normals;
    struct ir_node *draw = ir_add(
        lowering->graph, (struct ir_node){.op = op, .operands = {stream}, .site = (*count)++});
    draw->series = ++lowering->series;
    return draw;
}

struct ir_loop *loop_open(struct lowering *lowering, enum ir_loop_kind kind)
{
    return lowering->loop = ir_loop_open(lowering->graph, kind, lowering->loop);
}

void loop_close(struct lowering *lowering)
{
    ir_loop_close(lowering->loop);
    lowering->loop = lowering->loop->outer;
}

static struct ir_node *add_variable(struct lowering *lowering, struct ir_node *initial,
                                    struct ir_node *same, void *data)
{
    (void)same, (void)data;
    size_t index = ir_loop_add_variable(lowering->graph, lowering->loop,
                                        (struct ir_variable){.initial = initial});
    return ir_carried(lowering->graph, lowering->loop, index);
}

static struct ir_node *set_next(struct lowering *lowering, struct ir_node *carried,
                                struct ir_node *next, void *data)
{
    (void)lowering, (void)data;
    struct ir_variable *variable = &carried->loop->variables.items[carried->variable];
    variable->next = next;
    variable->name = carried->name;
    return carried;
}

struct value *loop_carry(struct lowering *lowering, struct value *start)
{
    start = value_stored(lowering, start);
    return value_zip(lowering, start, start, add_variable, NULL);
}

void loop_set_next(struct lowering *lowering, struct value *carried, struct value *next)
{
    value_match_shapes(lowering, carried, next, "successive states");
    value_zip(lowering, carried, value_stored(lowering, next), set_next, NULL);
}

struct ir_node *loop_open_stream(struct lowering *lowering)
{
    struct ir_node *outer_stream = lowering->stream, *seed = lower_draw(lowering, IR_DRAW_STREAM);
    lowering->stream = add_variable(lowering, seed, seed, NULL);
    lowering->stream->name = "generator";
    return outer_stream;
}

/* Replaces the one stream that opening the loop took by what it turned out to need. */
static void settle_sites(struct ir_loop *loop, struct ir_sites *outer, bool is_in_step)
{
    struct ir_sites own = loop->draws.sites;
    outer->streams--;
    loop->draws.first = *outer;
    loop->draws.is_inline = is_in_step && loop->kind == IR_LOOP_SEQUENCE && !own.streams &&
                            loop->length * (own.uniforms + own.normals) <= MOST_INLINE_SAMPLES;
    if (loop->draws.is_inline) {
        outer->uniforms += loop->length * own.uniforms;
        outer->normals += loop->length * own.normals;
    } else {
        outer->streams += (size_t)((own.streams > 0) + (own.uniforms > 0) + (own.normals > 0));
    }
}

void loop_close_stream(struct lowering *lowering, struct ir_node *outer_stream)
{
    settle_sites(lowering->stream->loop, sites_of(lowering, outer_stream), outer_stream->loop);
    set_next(lowering, lowering->stream, ir_unary(lowering->graph, IR_STREAM_END, lowering->stream),
             NULL);
    lowering->stream = outer_stream;
}

static struct ir_node *read_variable(struct lowering *lowering, struct ir_node *carried,
                                     struct ir_node *same, void *point)
{
    (void)same;
    enum ir_op op = point ? IR_READ : ir_is_recipe(carried->loop) ? IR_STORE : IR_RESULT;
    return ir_add(lowering->graph, (struct ir_node){.op = op,
                                                    .loop = carried->loop,
                                                    .variable = carried->variable,
                                                    .operands = {point}});
}

struct value *loop_read(struct lowering *lowering, const struct value *carried,
                        struct ir_node *point)
{
    return value_zip(lowering, carried, carried, read_variable, point);
}

static struct value *holds(struct lowering *lowering, struct value *condition, struct value *state)
{
    struct operation operation = {.kind = OPERATION_IR, .op = IR_HOLDS};
    struct value *answer = lower_apply(lowering, condition, state);
    return lift_operate(lowering, operation, &answer, 1);
}

/* A lane that is done keeps its state, and its extra draws come from a stream that nothing else
 * uses. So no path depends on its neighbours. */
struct value *loop_while(struct lowering *lowering, struct value *condition, struct value *step,
                         struct value *start, bool step_draws)
{
    struct value *starts = holds(lowering, condition, start);
    struct ir_loop *loop = loop_open(lowering, IR_LOOP_WHILE);
    struct value *is_going = loop_carry(lowering, starts);
    is_going->node->name = "going";
    loop->begin = ir_point(lowering->graph, 0);
    loop->end = is_going->node;

    struct value *state = loop_carry(lowering, start);
    struct ir_node *outer_stream = loop_open_stream(lowering);
    struct value *next = lower_apply(lowering, step, state);
    next = lift_choice(lowering, is_going, step_draws ? lower_sample(lowering, next) : next, state);
    loop_close_stream(lowering, outer_stream);
    loop_set_next(lowering, state, next);
    loop_set_next(lowering, is_going, holds(lowering, condition, next));
    loop_close(lowering);
    return loop_read(lowering, state, NULL);
}
