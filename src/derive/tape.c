#include "derive/tape.h"

enum {
    SHORT_TAPE_NUMBERS = 1 << 15,
    /* A year of trading days then needs no checkpoint. */
    SEGMENT_STEPS = 256,
    MOST_SEGMENT_NUMBERS = 1 << 17,
    /* A small state gets more. */
    CHECKPOINT_NUMBERS = 1 << 11,
    GENERATOR_PIECES = 3,
    WORTH_TAPING = 8,
};

struct recorder tape_recorder(const struct ir_graph *from, struct ir_graph *to)
{
    struct recorder recorder = {copier_new(from, to), ir_find_varying(to->work, from),
                                NEW_ARRAY(to->work, struct tape *, from->loops.count)};
    recorder.copier.draws_in_any_order = true;
    return recorder;
}

static struct ir_node *point_sum(struct ir_graph *graph, struct ir_node *a, struct ir_node *b)
{
    return ir_flatten(graph, a, 1, b);
}

static struct ir_node *point_difference(struct ir_graph *graph, struct ir_node *a,
                                        struct ir_node *b)
{
    return ir_is_constant(b, 0)
               ? a
               : ir_ternary(graph, IR_FLATTEN, b, ir_constant(graph, IR_POINT, -1), a);
}

static struct ir_node *point_before(struct ir_graph *graph, struct ir_node *point)
{
    return point_difference(graph, point, ir_point(graph, 1));
}

static struct ir_node *quotient_rounded_up(struct ir_graph *graph, struct ir_node *a,
                                           struct ir_node *b)
{
    return ir_binary(graph, IR_QUOTIENT, point_sum(graph, a, point_before(graph, b)), b);
}

static struct ir_node *earlier_of(struct ir_graph *graph, struct ir_node *a, struct ir_node *b)
{
    return ir_ternary(graph, IR_PICK, ir_binary(graph, IR_EARLIER, a, b), a, b);
}

/* A tape holds only reals. */
static struct ir_node *as_reals(struct ir_graph *graph, struct ir_node *value)
{
    if (value->type == IR_REAL)
        return value;
    if (value->type != IR_GENERATOR)
        return ir_unary(graph, value->type == IR_BOOL ? IR_INDICATOR : IR_POSITION, value);
    struct ir_node *pieces[GENERATOR_PIECES];
    for (size_t i = 0; i < GENERATOR_PIECES; i++)
        pieces[i] = ir_binary(graph, IR_PIECE, value, ir_point(graph, i));
    return ir_pack(graph, (ir_node_list){pieces, GENERATOR_PIECES});
}

static struct ir_node *read_tape(struct ir_graph *graph, struct ir_node *table,
                                 struct ir_node *slot, enum ir_type type, size_t size)
{
    if (type == IR_GENERATOR) {
        struct ir_node *pieces[GENERATOR_PIECES];
        for (size_t i = 0; i < GENERATOR_PIECES; i++)
            pieces[i] = ir_binary(graph, IR_LOOKUP, table,
                                  ir_flatten(graph, slot, GENERATOR_PIECES, ir_point(graph, i)));
        return ir_ternary(graph, IR_ASSEMBLE, pieces[0], pieces[1], pieces[2]);
    }
    struct ir_node *value = ir_slice(
        graph, table, size ? ir_flatten(graph, slot, size, ir_point(graph, 0)) : slot, size);
    if (type == IR_POINT)
        return ir_binary(graph, IR_INDEX, value, ir_constant(graph, IR_REAL, INT32_MAX));
    return type == IR_BOOL ? ir_binary(graph, IR_UNEQUAL, value, ir_constant(graph, IR_REAL, 0))
                           : value;
}

static struct ir_node **read_states(const struct copier *copier, const struct ir_loop *source,
                                    struct ir_node *const *tables, struct ir_node *slot)
{
    struct ir_node **states = NEW_ARRAY(copier->work, struct ir_node *, source->variables.count);
    for (size_t i = 0; i < source->variables.count; i++)
        if (tables[i])
            states[i] = read_tape(copier->graph, tables[i], slot, source->variables.items[i].type,
                                  source->variables.items[i].size);
    return states;
}

/* Has the loop collect each of `values` that is not NULL, and returns the first such variable. */
static size_t collect(struct ir_graph *graph, struct ir_loop *loop, struct ir_node *const *values,
                      size_t count)
{
    size_t first = loop->variables.count;
    for (size_t i = 0; i < count; i++) {
        if (!values[i])
            continue;
        struct ir_node *reals = as_reals(graph, values[i]);
        struct ir_node *blank = ir_blank(graph, IR_REAL, loop->length * ir_width(reals));
        ir_loop_add_variable(
            graph, loop,
            (struct ir_variable){
                .initial = blank, .next = reals, .collects = true, .name = "tape"});
    }
    return first;
}

/* Once the loop is closed, replaces those values by their tables. */
static void take_tables(struct ir_graph *graph, struct ir_loop *loop, size_t variable,
                        struct ir_node **values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (values[i])
            values[i] = ir_result(graph, loop, variable++);
}

static bool is_worth_taping(const struct recorder *recorder, const struct ir_node *node)
{
    return node && node->type == IR_REAL && !node->size && recorder->varying[node->id] &&
           (node->op == IR_RESULT || ir_op_cost(node->op) >= WORTH_TAPING);
}

static size_t width_of_states(const struct copier *copier, const struct ir_loop *loop)
{
    size_t width = 1;
    for (size_t i = 0; i < loop->variables.count; i++)
        width += is_state(copier, loop, i) ? 1 + loop->variables.items[i].size : 0;
    return width;
}

static size_t width_of_tape(const struct recorder *recorder, const struct ir_statement *statement)
{
    size_t width = width_of_states(&recorder->copier, statement->loop);
    for (size_t i = 0; i < statement->body.count; i++)
        width += is_worth_taping(recorder, statement->body.items[i].node);
    return width;
}

static size_t steps_of_segment(const struct recorder *recorder,
                               const struct ir_statement *statement)
{
    size_t steps = 1 + MOST_SEGMENT_NUMBERS / width_of_tape(recorder, statement);
    return steps < SEGMENT_STEPS ? steps : SEGMENT_STEPS;
}

static bool is_short(const struct recorder *recorder, const struct ir_statement *statement)
{
    size_t length = statement->loop->length;
    return length && (length <= steps_of_segment(recorder, statement) ||
                      length * width_of_tape(recorder, statement) <= SHORT_TAPE_NUMBERS);
}

/* Whether a short loop has room for the dear values of those directly inside it, in all its steps.
 */
static bool can_keep_inner_values(const struct recorder *recorder,
                                  const struct ir_statement *statement)
{
    size_t width = width_of_tape(recorder, statement);
    for (size_t i = 0; i < statement->body.count; i++) {
        const struct ir_statement *inner = &statement->body.items[i];
        for (size_t j = 0; j < inner->body.count; j++)
            width += inner->loop->length * is_worth_taping(recorder, inner->body.items[j].node);
    }
    return is_short(recorder, statement) && statement->loop->length * width <= SHORT_TAPE_NUMBERS;
}

/* Fills in and closes an open copy. */
static struct tape *record_loop(struct recorder *recorder, const struct ir_statement *statement,
                                struct ir_loop *loop)
{
    struct copier *copier = &recorder->copier;
    struct ir_graph *graph = copier->graph;
    const struct ir_loop *source = statement->loop;
    size_t variables = source->variables.count, statements = statement->body.count;
    struct tape *tape = NEW(copier->work, struct tape);
    *tape = (struct tape){loop->begin,
                          loop->end,
                          ir_point(graph, 0),
                          NEW_ARRAY(copier->work, struct ir_node *, variables),
                          NEW_ARRAY(copier->work, struct ir_node *, statements),
                          NEW_ARRAY(copier->work, struct ir_node **, statements)};
    tape_record(recorder, statement->body, loop);
    for (size_t i = 0; i < variables; i++)
        tape->states[i] = is_state(copier, source, i) ? ir_carried(graph, loop, i) : NULL;
    for (size_t i = 0; i < statements; i++)
        if (is_worth_taping(recorder, statement->body.items[i].node))
            tape->values[i] = copy_of(copier, statement->body.items[i].node);

    size_t first_state = collect(graph, loop, tape->states, variables);
    size_t first_value = collect(graph, loop, tape->values, statements);
    size_t *first_inner = NEW_ARRAY(copier->work, size_t, statements);
    bool keeps_inner = can_keep_inner_values(recorder, statement);
    for (size_t i = 0; keeps_inner && i < statements; i++) {
        const struct ir_statement *inner = &statement->body.items[i];
        if (!inner->loop || !recorder->tapes[inner->loop->id])
            continue;
        tape->inner[i] = recorder->tapes[inner->loop->id]->values;
        first_inner[i] = collect(graph, loop, tape->inner[i], inner->body.count);
    }
    copier_close(copier, source, loop);
    take_tables(graph, loop, first_state, tape->states, variables);
    take_tables(graph, loop, first_value, tape->values, statements);
    for (size_t i = 0; i < statements; i++)
        if (tape->inner[i])
            take_tables(graph, loop, first_inner[i], tape->inner[i],
                        statement->body.items[i].body.count);
    return tape;
}

static void record_statement(struct recorder *recorder, const struct ir_statement *statement,
                             struct ir_loop *outer)
{
    if (statement->node) {
        copier_node(&recorder->copier, statement->node);
        return;
    }
    struct ir_loop *loop = copier_open(&recorder->copier, statement->loop, outer, NULL);
    if (is_short(recorder, statement)) {
        recorder->tapes[statement->loop->id] = record_loop(recorder, statement, loop);
        return;
    }
    tape_record(recorder, statement->body, loop);
    copier_close(&recorder->copier, statement->loop, loop);
}

void tape_record(struct recorder *recorder, ir_block block, struct ir_loop *outer)
{
    for (size_t i = 0; i < block.count; i++)
        record_statement(recorder, &block.items[i], outer);
}

struct ir_loop *tape_open_count(struct ir_graph *graph, struct ir_node *count,
                                struct ir_loop *outer)
{
    struct ir_loop *loop = ir_loop_open(graph, IR_LOOP_WALK, outer);
    loop->begin = ir_point(graph, 0);
    loop->end = count;
    return loop;
}

/* Segments start at multiples of their length. `segment` counts from the loop's first. */
static struct ir_node *edge_of(struct ir_graph *graph, const struct checkpoints *checkpoints,
                               struct ir_node *segment)
{
    return ir_flatten(graph, point_sum(graph, checkpoints->first_segment, segment),
                      checkpoints->segment_steps, ir_point(graph, 0));
}

static struct ir_node *step_of_checkpoint(const struct copier *copier, const struct ir_loop *source,
                                          const struct checkpoints *checkpoints,
                                          struct ir_node *checkpoint)
{
    struct ir_graph *graph = copier->graph;
    struct ir_node *segment =
        ir_ternary(graph, IR_FLATTEN, checkpoint, checkpoints->spacing, ir_point(graph, 0));
    return ir_binary(graph, IR_LATER, edge_of(graph, checkpoints, segment),
                     copy_of(copier, source->begin));
}

/* Returns how many checkpoints there is room for. */
static size_t divide_steps(const struct recorder *recorder, const struct ir_statement *statement,
                           struct checkpoints *checkpoints)
{
    const struct copier *copier = &recorder->copier;
    struct ir_graph *graph = copier->graph;
    size_t steps = steps_of_segment(recorder, statement);
    size_t room = CHECKPOINT_NUMBERS / width_of_states(copier, statement->loop);
    room = room > steps / 2 ? room : steps / 2;

    struct ir_node *length = ir_point(graph, steps);
    struct ir_node *first =
        ir_binary(graph, IR_QUOTIENT, copy_of(copier, statement->loop->begin), length);
    struct ir_node *end = quotient_rounded_up(graph, copy_of(copier, statement->loop->end), length);
    struct ir_node *segments = point_difference(graph, end, first);
    *checkpoints = (struct checkpoints){
        steps, first, segments,
        .spacing =
            ir_binary(graph, IR_LATER, quotient_rounded_up(graph, segments, ir_point(graph, room)),
                      ir_point(graph, 1))};
    return room;
}

struct checkpoints tape_checkpoints(struct recorder *recorder, const struct ir_statement *statement,
                                    struct ir_loop *outer)
{
    struct copier *copier = &recorder->copier;
    struct ir_graph *graph = copier->graph;
    const struct ir_loop *source = statement->loop;
    size_t variables = source->variables.count;
    struct checkpoints checkpoints;
    size_t room = divide_steps(recorder, statement, &checkpoints);
    struct ir_node *count = quotient_rounded_up(graph, checkpoints.segments, checkpoints.spacing);
    struct ir_loop *taking = tape_open_count(graph, count, outer);
    taking->length = room;
    struct ir_node **states = NEW_ARRAY(copier->work, struct ir_node *, variables);
    for (size_t i = 0; i < variables; i++) {
        if (!is_state(copier, source, i))
            continue;
        struct ir_variable state = source->variables.items[i];
        state.initial = copy_of(copier, state.initial);
        states[i] = ir_carried(graph, taking, ir_loop_add_variable(graph, taking, state));
    }

    /* Nothing after the last checkpoint is needed, so a loop of one segment is not run here. */
    struct ir_node *own = ir_step(graph, taking);
    struct ir_node *next =
        earlier_of(graph, ir_unary(graph, IR_NEXT, own), point_before(graph, count));
    struct ir_loop *stretch = copier_open(copier, source, taking, states);
    stretch->begin = step_of_checkpoint(copier, source, &checkpoints, own);
    stretch->end = step_of_checkpoint(copier, source, &checkpoints, next);
    tape_record(recorder, statement->body, stretch);
    copier_close(copier, source, stretch);
    for (size_t i = 0; i < variables; i++)
        if (states[i])
            taking->variables.items[states[i]->variable].next = ir_result(graph, stretch, i);

    size_t first = collect(graph, taking, states, variables);
    ir_loop_close(taking);
    take_tables(graph, taking, first, states, variables);
    checkpoints.states = states;
    return checkpoints;
}

const struct tape *tape_replay(struct recorder *recorder, const struct ir_statement *statement,
                               const struct checkpoints *checkpoints, struct ir_loop *outer)
{
    struct copier *copier = &recorder->copier;
    struct ir_graph *graph = copier->graph;
    const struct ir_loop *source = statement->loop;
    struct ir_node *after = point_difference(graph, checkpoints->segments, ir_step(graph, outer));
    struct ir_node *segment = point_before(graph, after);
    struct ir_node *checkpoint = ir_binary(graph, IR_QUOTIENT, segment, checkpoints->spacing);

    struct ir_loop *loop = copier_open(
        copier, source, outer, read_states(copier, source, checkpoints->states, checkpoint));
    loop->begin = step_of_checkpoint(copier, source, checkpoints, checkpoint);
    loop->end = earlier_of(graph, edge_of(graph, checkpoints, after), loop->end);
    loop->length = checkpoints->segment_steps;
    loop->wraps = true;
    struct tape *tape = record_loop(recorder, statement, loop);
    tape->offset = edge_of(graph, checkpoints, segment);
    tape->begin = ir_binary(graph, IR_LATER, tape->begin, tape->offset);
    return tape;
}

struct ir_loop *tape_open_reversal(struct recorder *recorder, const struct ir_statement *statement,
                                   const struct tape *tape, struct ir_loop *outer)
{
    struct copier *copier = &recorder->copier;
    struct ir_graph *graph = copier->graph;
    struct ir_loop *loop =
        tape_open_count(graph, point_difference(graph, tape->end, tape->begin), outer);
    struct ir_node *step =
        point_difference(graph, point_before(graph, tape->end), ir_step(graph, loop));
    struct ir_node *slot = point_difference(graph, step, tape->offset);
    copier->loops[statement->loop->id] = (struct loop_copy){
        .step = step, .states = read_states(copier, statement->loop, tape->states, slot)};

    for (size_t i = 0; i < statement->body.count; i++) {
        const struct ir_statement *own = &statement->body.items[i];
        if (tape->values[i])
            copier->nodes[own->node->id] = ir_binary(graph, IR_LOOKUP, tape->values[i], slot);
        else
            record_statement(recorder, own, loop);
        /* That copy of an inner loop is then run only if its states are needed. */
        for (size_t j = 0; tape->inner[i] && j < own->body.count; j++)
            if (tape->inner[i][j])
                recorder->tapes[own->loop->id]->values[j] =
                    read_tape(graph, tape->inner[i][j], slot, IR_REAL, own->loop->length);
    }
    return loop;
}
