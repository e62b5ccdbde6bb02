/* The leaves: what each variable of a process goes on from. */
#include <math.h>

#include "chain/terms.h"

/* How far a sum is taken apart. */
enum { MOST_SUMMANDS = 16 };

/* What one variable's next value reaches in its step. */
struct reach {
    LIST(size_t) carried;
    ir_node_list inputs, thresholds; /* the second are those of the first that it compares */
    ir_node_list reads;              /* of other processes, at either end of the step */
    bool draws, is_untraced;
    bool looks_back; /* to the previous point, in any way */
};

static size_t setter_among(const struct ir_loop *loop, const bool *is_derived,
                           const struct ir_node *node)
{
    for (size_t i = 0; is_derived && i < loop->variables.count; i++)
        if (loop->variables.items[i].next == node && !is_derived[i])
            return i;
    return SIZE_MAX;
}

size_t variable_set_by(const struct chain *chain, const struct ir_node *node)
{
    const struct ir_loop *loop = node->scope.innermost;
    return loop ? setter_among(loop, chain->loops.items[loop->id].is_derived, node) : SIZE_MAX;
}

static void note_side(struct work *work, struct reach *reach, const struct ir_loop *loop,
                      struct ir_node *side)
{
    ir_node_list sides = {0};
    PUSH(work, sides, side);
    for (size_t i = 0; i < sides.count && i < MOST_SUMMANDS; i++) {
        side = sides.items[i];
        if (is_outside(side->scope, loop))
            PUSH(work, reach->thresholds, side);
        else
            for (unsigned j = 0; (side->op == IR_SNAP || side->op == IR_SUBTRACT) && j < 2; j++)
                PUSH(work, sides, side->operands[j]);
    }
}

/* Returns whether to go on to the node's sources. */
static bool note(struct work *work, struct reach *reach, const struct ir_loop *loop,
                 struct ir_node *node)
{
    if (node->type == IR_GENERATOR) {
        reach->draws = true;
        return false;
    }
    if (is_outside(node->scope, loop) && node->type != IR_LIST) {
        if (node->op != IR_GRID && node->op != IR_BLANK)
            PUSH(work, reach->inputs, node);
        return false;
    }
    for (unsigned i = 0; ir_compares(node->op) && i < ir_arity(node); i++)
        note_side(work, reach, loop, node->operands[i]);
    bool is_own = node->op == IR_CARRIED && node->loop == loop;
    reach->looks_back |= is_own || node->op == IR_PREVIOUS;
    if (is_own)
        PUSH(work, reach->carried, node->variable);
    if (node->op != IR_READ || !is_outside(ir_variable_of(node)->scope, loop))
        return true;
    if (node->loop->kind == IR_LOOP_PROCESS && ir_loop_of_point(node->operands[0]) != loop)
        reach->is_untraced = true;
    PUSH(work, reach->reads, node);
    return false;
}

/* With `is_derived`, it stops at the next values of the variables that are not. */
static struct reach reach_of(struct chain *chain, const struct ir_loop *loop, struct ir_node *start,
                             const bool *is_derived)
{
    struct reach reach = {0};
    ir_node_list pending = {0};
    size_t visit = ++chain->marks;
    PUSH(chain->work, pending, start);
    while (pending.count) {
        struct ir_node *node = pending.items[--pending.count], *sources[IR_MOST_SOURCES];
        if (chain->nodes.items[node->id].visit == visit ||
            (node->scope.innermost == loop && setter_among(loop, is_derived, node) != SIZE_MAX))
            continue;
        chain->nodes.items[node->id].visit = visit;
        if (!note(chain->work, &reach, loop, node)) {
            if (node->op == IR_READ && !is_outside(node->scope, loop))
                PUSH(chain->work, pending, node->operands[0]);
        } else if (node->loop == loop && node->op == IR_CARRIED && loop->kind == IR_LOOP_PROCESS) {
            PUSH(chain->work, pending, ir_variable_of(node)->next);
        } else {
            for (unsigned i = ir_sources(node, sources); i-- > 0;)
                PUSH(chain->work, pending, sources[i]);
        }
    }
    return reach;
}

/* A derived variable is a function of the others at the same point, as a shifted rate is. */
static const bool *find_derived(struct chain *chain, const struct ir_loop *loop)
{
    size_t count = loop->variables.count;
    bool *is_derived = NEW_ARRAY(chain->work, bool, count);
    for (size_t i = 0; i < count; i++)
        is_derived[i] = true;
    /* Each can be made only from those whose next values come before its own. */
    bool *is_done = NEW_ARRAY(chain->work, bool, count);
    const struct ir_variable *variables = loop->variables.items;
    for (size_t round = 0; round < count; round++) {
        size_t first = SIZE_MAX;
        for (size_t i = 0; i < count; i++)
            if (!is_done[i] &&
                (first == SIZE_MAX || variables[i].next->id < variables[first].next->id))
                first = i;
        struct reach reach = reach_of(chain, loop, variables[first].next, is_derived);
        is_derived[first] = !reach.draws && !reach.looks_back && !reach.is_untraced;
        is_done[first] = true;
    }
    return is_derived;
}

static bool uses(struct chain *chain, const struct ir_loop *loop, struct ir_node *node,
                 size_t index)
{
    struct reach reach = reach_of(chain, loop, node, NULL);
    for (size_t i = 0; i < reach.carried.count; i++)
        if (reach.carried.items[i] == index)
            return true;
    return false;
}

/* Whether a step adds to the variable what does not depend on it. */
static bool only_adds(struct chain *chain, const struct ir_loop *loop, size_t index)
{
    const struct ir_node *sum = loop->variables.items[index].next;
    for (size_t i = 0; i < MOST_SUMMANDS && (sum->op == IR_ADD || sum->op == IR_SUBTRACT); i++) {
        bool is_right = uses(chain, loop, sum->operands[1], index);
        if (is_right && (sum->op == IR_SUBTRACT || uses(chain, loop, sum->operands[0], index)))
            return false;
        sum = sum->operands[is_right];
    }
    return sum->op == IR_CARRIED && sum->loop == loop && sum->variable == index;
}

static struct chain_variable *variable_of(struct chain *chain, struct ir_loop *loop, size_t index);

/* What only the initial value uses is no input of the steps. */
static void use(struct chain *chain, struct chain_variable *variable, struct chain_value value,
                bool is_input)
{
    if (!is_random(value))
        return;
    variable->is_random = true;
    variable->date = fmax(variable->date, value.term->date);
    if (is_input)
        PUSH(chain->work, variable->inputs, value.term);
}

static void use_read(struct chain *chain, struct chain_variable *variable, struct ir_node *read)
{
    if (read->loop->kind != IR_LOOP_PROCESS) {
        use(chain, variable, unroll_sequence(chain, read), true);
        return;
    }
    struct chain_variable *other = variable_of(chain, read->loop, read->variable);
    other->is_cumulative = false;
    variable->is_random |= other->is_random;
    variable->is_untraced |= other->is_untraced;
    variable->date = fmax(variable->date, other->date);
    PUSH(chain->work, variable->followed, other);
    if (read->operands[0]->op == IR_PREVIOUS)
        PUSH(chain->work, variable->state, other);
}

/* A default time that a process tests for is none of its parameters. */
static void show_parameters(struct chain *chain, const struct chain_variable *variable,
                            ir_node_list thresholds)
{
    for (size_t i = 0; i < thresholds.count; i++) {
        struct chain_value value = unroll_node(chain, thresholds.items[i]);
        if (is_random(value) && value.term->has_sample)
            value.term->is_threshold = true;
    }
    bool has_sample = false;
    for (size_t i = 0; i < variable->inputs.count; i++)
        has_sample |= variable->inputs.items[i]->has_sample;
    /* A sampler's result is a mixture, which does not tell its parameters. */
    if (has_sample && variable->origin.process->kind != IR_LOOP_WHILE)
        parameters_show(chain, variable->origin.process, variable->origin.variable);
}

static struct chain_variable *variable_of(struct chain *chain, struct ir_loop *loop, size_t index)
{
    struct work *work = chain->work;
    const uint64_t key[] = {loop->id, index, unroll_context(chain, loop->scope)};
    void **place = map_place(work, &chain->variables, key, sizeof key);
    if (*place)
        return *place;
    struct chain_variable *variable = *place = NEW(work, struct chain_variable);
    variable->id = ++chain->marks;
    variable->origin = (struct chain_number){
        .process = loop, .variable = index, .steps = unroll_steps(chain, loop->scope)};
    struct reach reach = reach_of(chain, loop, loop->variables.items[index].next, NULL);
    variable->is_random = reach.draws;
    variable->is_untraced = reach.is_untraced;
    bool is_while = loop->kind == IR_LOOP_WHILE;
    variable->is_cumulative = !is_while && only_adds(chain, loop, index);
    use(chain, variable, unroll_whole(chain, loop->variables.items[index].initial), is_while);
    for (size_t i = 0; i < reach.inputs.count; i++)
        use(chain, variable, unroll_whole(chain, reach.inputs.items[i]), true);
    for (size_t i = 0; i < reach.reads.count; i++)
        use_read(chain, variable, reach.reads.items[i]);
    for (size_t i = 0; i < reach.carried.count; i++) {
        size_t carried = reach.carried.items[i];
        use(chain, variable, unroll_whole(chain, loop->variables.items[carried].initial), is_while);
        if (is_while)
            continue;
        struct chain_variable *other = variable_of(chain, loop, carried);
        other->is_cumulative &= other == variable;
        PUSH(work, variable->state, other);
    }
    if (!is_while)
        show_parameters(chain, variable, reach.thresholds);
    return variable;
}

/* Times that differ by a rounding error share their leaves. */
static struct chain_value leaf(struct chain *chain, struct chain_variable *variable,
                               struct chain_value time, size_t element)
{
    const struct chain_value operands[] = {{time.term, .number = round(time.number * 1e10)},
                                           {.number = (double)element}};
    struct chain_term *term = term_of(chain, IR_READ, variable->id, operands, 2);
    if (!term->variable && variable->is_random) {
        term->variable = variable;
        term->is_random = true;
        const struct ir_loop *loop = variable->origin.process;
        if (loop->kind == IR_LOOP_WHILE) /* Its last variable is its generator. */
            term_set_sample(chain, term, loop->variables.items[loop->variables.count - 1].initial);
        term->is_untraced = time.term || variable->is_untraced;
        term->date = term->is_untraced ? INFINITY : fmax(time.number, variable->date);
    }
    return (struct chain_value){.term = term};
}

/* What a `while` that draws nothing gives is a function of its inputs. */
static struct chain_value function_of(struct chain *chain, const struct chain_variable *variable)
{
    if (variable->is_untraced || variable->followed.count)
        return (struct chain_value){.term = term_untraced(chain)};
    size_t count = variable->inputs.count;
    struct chain_value *inputs = NEW_ARRAY(chain->work, struct chain_value, count);
    for (size_t i = 0; i < count; i++)
        inputs[i].term = variable->inputs.items[i];
    return (struct chain_value){.term = term_of(chain, IR_RESULT, variable->id, inputs, count)};
}

struct chain_value variable_read(struct chain *chain, struct ir_loop *loop, size_t index,
                                 struct chain_value time)
{
    const struct ir_variable *own = &loop->variables.items[index];
    if (loop->kind == IR_LOOP_PROCESS && !time.term) {
        struct loop_facts *facts = &chain->loops.items[loop->id];
        if (!(time.number > 0))
            return unroll_node(chain, own->initial);
        if (!facts->is_derived)
            facts->is_derived = find_derived(chain, loop);
        if (facts->is_derived[index]) {
            facts->step = time.number;
            return unroll_node(chain, own->next);
        }
    }
    struct chain_variable *variable = variable_of(chain, loop, index);
    if (!own->size && ir_only_repeats(loop))
        return function_of(chain, variable);
    if (!own->size)
        return leaf(chain, variable, time, 0);
    struct chain_value *table = NEW_ARRAY(chain->work, struct chain_value, own->size);
    for (size_t i = 0; i < own->size; i++)
        table[i] = leaf(chain, variable, time, i);
    return (struct chain_value){.table = table};
}
