/* The reverse sweep: from one output back to all the parameters, at a few times its own cost. */
#include "derive/adjoints.h"
#include "derive/derive.h"
#include "derive/tape.h"

struct reverse {
    struct recorder recorder;
    struct ir_graph *graph;
    const bool *active;
    struct adjoints *adjoints;
    /* By source loop and variable: the adjoints of its results, and of its states before a step. */
    struct adjoint **results, **states;
    struct ir_node **gradient; /* by parameter */
};

static struct ir_node *value_of(const struct reverse *reverse, const struct ir_node *node)
{
    return copy_of(&reverse->recorder.copier, node);
}

static void pass_to(struct reverse *reverse, const struct ir_node *node, struct ir_node *adjoint)
{
    if (reverse->active[node->id])
        adjoint_add(reverse->adjoints, node, adjoint);
}

static void unpack(struct reverse *reverse, const struct ir_node *list, struct ir_node *adjoint)
{
    for (size_t place = 0; list->op == IR_ITEM; list = list->operands[1]) {
        const struct ir_node *item = list->operands[0];
        if (reverse->active[item->id])
            pass_to(reverse, item,
                    ir_slice(reverse->graph, adjoint, ir_point(reverse->graph, place), item->size));
        place += ir_width(item);
    }
}

/* Sorting by the places that the elements came from takes each adjoint back there. */
static void unsort(struct reverse *reverse, const struct ir_node *table, struct ir_node *adjoint)
{
    struct ir_graph *graph = reverse->graph;
    struct ir_node *origins = derive_transform(graph, IR_SORT_BY, value_of(reverse, table),
                                               derive_places(graph, table->size, NULL));
    pass_to(reverse, table, derive_transform(graph, IR_SORT_BY, origins, adjoint));
}

static void unpick(struct reverse *reverse, const struct ir_node *node, struct ir_node *adjoint)
{
    struct ir_node *condition = value_of(reverse, node->operands[0]);
    struct ir_node *zeros = adjoint_sum(reverse->adjoints, (struct adjoint){0}, node->size);
    pass_to(reverse, node->operands[1],
            ir_ternary(reverse->graph, IR_PICK, condition, adjoint, zeros));
    pass_to(reverse, node->operands[2],
            ir_ternary(reverse->graph, IR_PICK, condition, zeros, adjoint));
}

static void reverse_operator(struct reverse *reverse, const struct ir_node *node,
                             struct ir_node *adjoint)
{
    struct application application = copier_application(&reverse->recorder.copier, node);
    for (unsigned i = 0; i < ir_arity(node); i++) {
        if (!reverse->active[node->operands[i]->id] || !derive_flows(node, i))
            continue;
        struct adjoint *target = adjoint_of(reverse->adjoints, node->operands[i]);
        target->sum = derive_add(reverse->graph, &application, i, adjoint, target->sum);
    }
}

static struct adjoint *of_variables(const struct reverse *reverse, struct adjoint **of_loops,
                                    const struct ir_loop *loop)
{
    if (!of_loops[loop->id])
        of_loops[loop->id] = NEW_ARRAY(reverse->graph->work, struct adjoint, loop->variables.count);
    return of_loops[loop->id];
}

static void reverse_node(struct reverse *reverse, const struct ir_node *node)
{
    struct adjoint adjoint = adjoint_take(reverse->adjoints, node);
    const struct ir_node *operand = node->operands[0];
    if (!adjoint.sum)
        return;
    reverse->graph->span = node->span;
    if (node->loop)
        of_variables(reverse, node->op == IR_RESULT ? reverse->results : reverse->states,
                     node->loop)[node->variable] = adjoint;
    else if (!operand)
        reverse->gradient[node->parameter] = adjoint.sum;
    else if (node->op == IR_LOOKUP)
        adjoint_add_at(reverse->adjoints, operand, value_of(reverse, node->operands[1]),
                       adjoint.sum);
    else if (node->op == IR_PACK)
        unpack(reverse, operand, adjoint.sum);
    else if (node->op == IR_SORT)
        unsort(reverse, operand, adjoint.sum);
    else if (node->op == IR_CHOLESKY)
        pass_to(reverse, operand,
                derive_transform(reverse->graph, IR_CHOLESKY_ADJOINT, value_of(reverse, node),
                                 adjoint.sum));
    else if (node->size)
        unpick(reverse, node, adjoint.sum);
    else
        reverse_operator(reverse, node, adjoint.sum);
}

/* Has the current level carry each of `sums` that is not NULL, and replaces it by its variable. */
static struct ir_node **carry(const struct reverse *reverse, struct ir_node *const *sums,
                              size_t count)
{
    struct ir_graph *graph = reverse->graph;
    struct ir_loop *loop = reverse->adjoints->level->loop;
    struct ir_node **carried = NEW_ARRAY(graph->work, struct ir_node *, count);
    for (size_t i = 0; i < count; i++) {
        struct ir_variable variable = {.initial = sums[i], .name = "adjoint"};
        if (sums[i])
            carried[i] = ir_carried(graph, loop, ir_loop_add_variable(graph, loop, variable));
    }
    return carried;
}

/* Leaves the level with `sums` as the next values, and replaces them by its results. */
static void set_down(const struct reverse *reverse, struct ir_node *const *carried,
                     struct ir_node **sums, size_t count)
{
    struct ir_loop *loop = reverse->adjoints->level->loop;
    for (size_t i = 0; i < count; i++)
        if (carried[i])
            loop->variables.items[carried[i]->variable].next = sums[i];
    adjoints_leave(reverse->adjoints);
    for (size_t i = 0; i < count; i++)
        if (carried[i])
            sums[i] = ir_result(reverse->graph, loop, carried[i]->variable);
}

static void reverse_block(struct reverse *reverse, ir_block block);

/* `sums` are the adjoints of the states after the tape's steps, and become those before them. */
static void reverse_steps(struct reverse *reverse, const struct ir_statement *statement,
                          const struct tape *tape, const struct adjoint *results,
                          struct ir_node **sums)
{
    struct ir_graph *graph = reverse->graph;
    const struct ir_loop *source = statement->loop;
    size_t count = source->variables.count;
    adjoints_enter(
        reverse->adjoints,
        tape_open_reversal(&reverse->recorder, statement, tape, reverse->adjoints->level->loop),
        source);
    struct ir_node **carried = carry(reverse, sums, count);
    struct ir_node *step = reverse->recorder.copier.loops[source->id].step;
    for (size_t i = 0; i < count; i++) {
        const struct ir_node *next = source->variables.items[i].next;
        if (carried[i])
            pass_to(reverse, next, carried[i]);
        else if (results[i].sum)
            pass_to(reverse, next,
                    ir_slice(graph, results[i].sum,
                             next->size ? ir_flatten(graph, step, next->size, ir_point(graph, 0))
                                        : step,
                             next->size));
    }
    reverse->states[source->id] = NULL;
    reverse_block(reverse, statement->body);
    const struct adjoint *states = of_variables(reverse, reverse->states, source);
    for (size_t i = 0; i < count; i++)
        if (carried[i])
            sums[i] = adjoint_sum(reverse->adjoints, states[i], carried[i]->size);
    set_down(reverse, carried, sums, count);
}

static void reverse_segments(struct reverse *reverse, const struct ir_statement *statement,
                             const struct adjoint *results, struct ir_node **sums)
{
    size_t count = statement->loop->variables.count;
    struct ir_loop *outer = reverse->adjoints->level->loop;
    struct checkpoints checkpoints = tape_checkpoints(&reverse->recorder, statement, outer);
    struct ir_loop *segments = tape_open_count(reverse->graph, checkpoints.segments, outer);
    adjoints_enter(reverse->adjoints, segments, NULL);
    struct ir_node **carried = carry(reverse, sums, count);
    for (size_t i = 0; i < count; i++)
        sums[i] = carried[i];
    reverse_steps(reverse, statement,
                  tape_replay(&reverse->recorder, statement, &checkpoints, segments), results,
                  sums);
    set_down(reverse, carried, sums, count);
}

static void reverse_loop(struct reverse *reverse, const struct ir_statement *statement)
{
    const struct ir_loop *source = statement->loop;
    const struct ir_variable *variables = source->variables.items;
    const struct adjoint *results = reverse->results[source->id];
    reverse->results[source->id] = NULL;
    if (!results)
        return;
    struct ir_node **sums =
        NEW_ARRAY(reverse->graph->work, struct ir_node *, source->variables.count);
    for (size_t i = 0; i < source->variables.count; i++)
        if (is_state(&reverse->recorder.copier, source, i) &&
            is_active_variable(reverse->active, &variables[i]))
            sums[i] = results[i].sum
                          ? results[i].sum
                          : adjoint_sum(reverse->adjoints, results[i], variables[i].size);

    const struct tape *tape = reverse->recorder.tapes[source->id];
    if (tape)
        reverse_steps(reverse, statement, tape, results, sums);
    else
        reverse_segments(reverse, statement, results, sums);
    for (size_t i = 0; i < source->variables.count; i++)
        if (sums[i])
            pass_to(reverse, variables[i].initial, sums[i]);
}

static void reverse_block(struct reverse *reverse, ir_block block)
{
    for (size_t i = block.count; i-- > 0;) {
        if (block.items[i].node)
            reverse_node(reverse, block.items[i].node);
        else
            reverse_loop(reverse, &block.items[i]);
    }
}

static ir_node_list gradient_of(struct reverse *reverse, const struct ir_node *output,
                                size_t element, size_t parameters)
{
    struct ir_graph *graph = reverse->graph;
    struct ir_node *one = ir_constant(graph, IR_REAL, 1);
    reverse->gradient = NEW_ARRAY(graph->work, struct ir_node *, parameters);
    if (!output->size)
        pass_to(reverse, output, one);
    else if (reverse->active[output->id])
        adjoint_add_at(reverse->adjoints, output, ir_point(graph, element), one);
    reverse_block(reverse, reverse->recorder.copier.source->body);
    return (ir_node_list){reverse->gradient, parameters};
}

ir_node_list *derive_reverse(const struct ir_graph *from, struct ir_graph *to,
                             const bool *parameters, size_t count)
{
    struct work *work = to->work;
    struct reverse reverse = {
        .recorder = tape_recorder(from, to),
        .graph = to,
        .active = derive_active(work, from, parameters, count),
        .adjoints = adjoints_new(from, to),
        .results = NEW_ARRAY(work, struct adjoint *, from->loops.count),
        .states = NEW_ARRAY(work, struct adjoint *, from->loops.count),
    };
    tape_record(&reverse.recorder, reverse.recorder.copier.source->body, NULL);
    copier_outputs(&reverse.recorder.copier);

    LIST(ir_node_list) gradients = {0};
    for (size_t i = 0; i < from->outputs.count; i++)
        for (size_t element = 0; element < ir_width(from->outputs.items[i]); element++)
            PUSH(work, gradients, gradient_of(&reverse, from->outputs.items[i], element, count));
    return gradients.items;
}

static unsigned follow_slopes(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES],
                              const void *data)
{
    (void)data;
    return has_no_slope(node) ? 0 : ir_sources(node, sources);
}

bool derive_can_reverse(struct work *work, const struct ir_graph *graph, const bool *parameters,
                        size_t count)
{
    const bool *active = derive_active(work, graph, parameters, count);
    const bool *live = ir_mark_from_outputs(work, graph, follow_slopes, NULL);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (live[id] && active[id] && node->op == IR_RESULT && node->loop->kind == IR_LOOP_WHILE)
            return false;
    }
    return true;
}
