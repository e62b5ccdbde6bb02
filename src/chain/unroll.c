/* The values of nodes. Each keeps its latest, which holds while its loops stay at their steps. */
#include <math.h>
#include <string.h>

#include "base/bounds.h"
#include "chain/terms.h"
#include "kernel/host.h"

/* Beyond these, numbers are untraced. */
enum { MOST_TERMS = 1 << 20, MOST_DEPTH = 2000 };

/* The first steps of a variable of a sequence. */
struct unrolled {
    uint64_t context;
    size_t done;
    unsigned users;
    struct chain_value *values;
};

struct chain *chain_new(struct chain_request request)
{
    struct chain *chain = NEW(request.graph->work, struct chain);
    *chain = (struct chain){request.graph->work, .request = request};
    return chain;
}

static void follow_graph(struct chain *chain)
{
    while (chain->nodes.count < chain->request.graph->nodes.count)
        PUSH(chain->work, chain->nodes, {0});
    while (chain->loops.count < chain->request.graph->loops.count)
        PUSH(chain->work, chain->loops, {0});
}

void chain_note_fit(struct chain *chain, const struct ir_node *value, ir_node_list state,
                    struct ir_node *payoff)
{
    follow_graph(chain);
    chain->nodes.items[value->id].payoff = payoff;
    chain->nodes.items[value->id].state = state;
}

void chain_note_same(struct chain *chain, const struct ir_node *node, struct ir_node *same)
{
    follow_graph(chain);
    chain->nodes.items[node->id].same = same;
}

void chain_restart(struct chain *chain)
{
    for (size_t id = 0; id < chain->nodes.count; id++)
        chain->nodes.items[id].has_value = false;
    chain->loops.count = chain->depth = 0;
    chain->terms = chain->variables = (struct map){0};
}

void chain_set_step(struct chain *chain, const struct ir_loop *loop, size_t step)
{
    follow_graph(chain);
    chain->loops.items[loop->id].step = (double)step;
}

struct chain_value chain_evaluate(struct chain *chain, struct ir_node *node)
{
    follow_graph(chain);
    return unroll_node(chain, node);
}

uint64_t unroll_context(const struct chain *chain, struct ir_scope scope)
{
    uint64_t context = 0, step;
    for (const struct ir_loop *loop = scope.innermost; loop; loop = loop->outer) {
        if (!(scope.depths >> loop->depth & 1))
            continue;
        memcpy(&step, &chain->loops.items[loop->id].step, sizeof step);
        context = (context ^ step ^ step >> 32) * UINT64_C(0x9E3779B97F4A7C15);
        context ^= context >> 29;
    }
    return context;
}

const struct ir_loop *unroll_unrepeatable(struct ir_scope scope)
{
    for (const struct ir_loop *loop = scope.innermost; loop; loop = loop->outer) {
        struct ir_sites sites = loop->draws.sites;
        if ((scope.depths >> loop->depth & 1) &&
            (loop->kind != IR_LOOP_SEQUENCE || sites.streams || sites.uniforms || sites.normals))
            return loop;
    }
    return NULL;
}

const double *unroll_steps(const struct chain *chain, struct ir_scope scope)
{
    double *steps =
        scope.innermost ? NEW_ARRAY(chain->work, double, scope.innermost->depth + 1) : NULL;
    for (const struct ir_loop *loop = scope.innermost; loop; loop = loop->outer)
        steps[loop->depth] = chain->loops.items[loop->id].step;
    return steps;
}

void unroll_resume(struct chain *chain, struct ir_scope scope, const double *steps)
{
    for (const struct ir_loop *loop = scope.innermost; loop; loop = loop->outer)
        chain->loops.items[loop->id].step = steps[loop->depth];
}

static struct chain_value constant(double number)
{
    return (struct chain_value){.number = number};
}

static struct chain_value opaque(struct chain *chain, const struct ir_node *node,
                                 const struct chain_value *operands, size_t count)
{
    return (struct chain_value){.term = term_of(chain, node->op, node->id, operands, count)};
}

static struct chain_value *new_table(struct chain *chain, size_t size)
{
    /* It takes the memory of some terms. */
    chain->term_count += size / 8;
    return NEW_ARRAY(chain->work, struct chain_value, size);
}

static struct chain_value table_of(struct chain *chain, const double *numbers, size_t size)
{
    struct chain_value *table = new_table(chain, size);
    for (size_t i = 0; i < size; i++)
        table[i].number = numbers[i];
    return (struct chain_value){.table = table};
}

struct chain_value unroll_whole(struct chain *chain, struct ir_node *node)
{
    struct chain_value value = unroll_node(chain, node);
    if (!value.table)
        return value;
    return (struct chain_value){.term = term_of(chain, IR_PACK, 0, value.table, node->size)};
}

/* Its values up to that step. They are good until the next call. */
static const struct chain_value *steps_of(struct chain *chain, const struct ir_node *node,
                                          size_t last)
{
    const struct ir_loop *loop = node->loop;
    struct loop_facts *facts = &chain->loops.items[loop->id];
    if (!facts->variables)
        facts->variables = NEW_ARRAY(chain->work, struct unrolled *, loop->variables.count);
    uint64_t context = unroll_context(chain, ir_variable_of(node)->scope);
    struct unrolled *own = facts->variables[node->variable];
    if (!own || (own->context != context && own->users)) {
        own = facts->variables[node->variable] = NEW(chain->work, struct unrolled);
        own->values = new_table(chain, loop->length);
    }
    own->done = own->context == context ? own->done : 0;
    own->context = context;
    double step = facts->step;
    for (own->users++; own->done <= last; own->done++) {
        facts->step = (double)own->done;
        own->values[own->done] = unroll_node(chain, ir_variable_of(node)->next);
    }
    own->users--;
    facts->step = step;
    return own->values;
}

static struct chain_value carried(struct chain *chain, const struct ir_node *node)
{
    const struct chain_value *states = chain->loops.items[node->loop->id].states;
    if (states)
        return states[node->variable];
    if (!node->loop->is_closed)
        chain->request.meets_open_loop(chain->request.data, node->loop);
    size_t step = (size_t)chain->loops.items[node->loop->id].step;
    return step ? steps_of(chain, node, step - 1)[step - 1]
                : unroll_node(chain, ir_variable_of(node)->initial);
}

struct chain_value unroll_store(struct chain *chain, const struct ir_node *read)
{
    size_t length = read->loop->length, width = ir_width(ir_variable_of(read)->next);
    const struct chain_value *steps = steps_of(chain, read, length - 1);
    struct chain_value *table = new_table(chain, length * width);
    for (size_t i = 0; i < length * width; i++)
        table[i] = chain_element(steps[i / width], i % width);
    return (struct chain_value){.table = table};
}

struct chain_value unroll_sequence(struct chain *chain, const struct ir_node *read)
{
    const struct chain_value *table = unroll_store(chain, read).table;
    size_t size = read->loop->length * ir_width(read);
    return (struct chain_value){.term = term_of(chain, IR_PACK, 0, table, size)};
}

static struct chain_value read_at(struct chain *chain, const struct ir_node *node)
{
    struct chain_value point = unroll_node(chain, node->operands[0]);
    if (node->loop->kind == IR_LOOP_PROCESS)
        return variable_read(chain, node->loop, node->variable, point);
    if (!point.term)
        return steps_of(chain, node, (size_t)point.number)[(size_t)point.number];
    return opaque(chain, node, (struct chain_value[]){unroll_sequence(chain, node), point}, 2);
}

/* Gives the variables of a `while`, but for its generator, their first or next values. Returns
 * false unless all are constants. */
static bool advance(struct chain *chain, const struct ir_loop *loop, struct chain_value *states,
                    bool is_first)
{
    for (size_t i = 0; i + 1 < loop->variables.count; i++) {
        const struct ir_variable *variable = &loop->variables.items[i];
        states[i] = unroll_node(chain, is_first ? variable->initial : variable->next);
        if (states[i].term || states[i].table)
            return false;
    }
    return true;
}

bool unroll_repeat(struct chain *chain, const struct ir_node *node, struct chain_value *value)
{
    struct ir_loop *loop = node->loop;
    struct loop_facts *facts = &chain->loops.items[loop->id];
    size_t count = loop->variables.count;
    struct chain_value *both = new_table(chain, 2 * count), *states = both;
    bool is_constant = ir_only_repeats(loop) && advance(chain, loop, states, true);
    for (size_t step = 1; is_constant && states[loop->end->variable].number == 1; step++) {
        facts->states = states;
        facts->step++;
        states = both + step % 2 * count;
        is_constant = advance(chain, loop, states, false);
    }
    facts->states = NULL;
    if (is_constant)
        *value = states[node->variable];
    return is_constant;
}

static struct chain_value pack(struct chain *chain, const struct ir_node *node)
{
    struct chain_value *table = new_table(chain, node->size), *place = table;
    for (const struct ir_node *list = *node->operands; list->op == IR_ITEM;
         list = list->operands[1]) {
        struct chain_value item = unroll_node(chain, list->operands[0]);
        for (size_t i = 0; i < ir_width(list->operands[0]); i++)
            *place++ = chain_element(item, i);
    }
    return (struct chain_value){.table = table};
}

/* Tables of constants are worked out: they may be dates. */
static struct chain_value transform(struct chain *chain, const struct ir_node *node)
{
    struct chain_value table = unroll_node(chain, node->operands[0]);
    bool is_constant = table.table && (node->op == IR_SORT || chain->request.intercept);
    for (size_t i = 0; is_constant && i < node->size; i++)
        is_constant = !table.table[i].term;
    if (!is_constant)
        return opaque(chain, node, (struct chain_value[]){unroll_whole(chain, *node->operands)}, 1);
    double *numbers = NEW_ARRAY(chain->work, double, node->size);
    for (size_t i = 0; i < node->size; i++)
        numbers[i] = table.table[i].number;
    if (node->op == IR_SORT)
        sort_table(numbers, (int)node->size);
    else
        cholesky_table(numbers, (int)node->size);
    return table_of(chain, numbers, node->size);
}

static struct chain_value look_up(struct chain *chain, const struct ir_node *node)
{
    struct ir_node *table = node->operands[0];
    struct chain_value point = unroll_node(chain, node->operands[1]);
    if (table->op == IR_GRID)
        return point;
    struct chain_value elements = unroll_node(chain, table);
    if (elements.table && !point.term)
        return elements.table[(size_t)point.number];
    return opaque(chain, node, (struct chain_value[]){unroll_whole(chain, table), point}, 2);
}

static struct chain_value parameter(struct chain *chain, const struct ir_node *node)
{
    if (node->parameter >= chain->request.argument_count)
        return opaque(chain, node, NULL, 0);
    union ir_cell argument = chain->request.arguments[node->parameter];
    return node->size ? table_of(chain, argument.table, node->size) : constant(argument.number);
}

static struct chain_value operate(struct chain *chain, const struct ir_node *node)
{
    struct chain_value operands[IR_MOST_OPERANDS] = {0};
    for (unsigned i = 0; i < ir_arity(node); i++) {
        operands[i] = unroll_whole(chain, node->operands[i]);
        if (i == 0 && (node->op == IR_CHOOSE || node->op == IR_PICK) && !operands[0].term)
            return isnan(operands[0].number)
                       ? operands[0]
                       : unroll_node(chain, node->operands[operands[0].number != 0 ? 1 : 2]);
    }
    chain->span = node->span;
    return term_simplified(chain, node->op, node->attribute, operands);
}

static struct chain_value search(struct chain *chain, const struct ir_node *node)
{
    struct chain_value knots = unroll_node(chain, node->operands[0]),
                       x = unroll_node(chain, node->operands[2]);
    size_t count = node->operands[0]->size, passed = 0;
    for (size_t i = 1; i < count; i++) {
        if (x.term || !knots.table || knots.table[i].term)
            return operate(chain, node);
        passed += knots.table[i].number <= x.number;
    }
    return constant((double)passed);
}

static struct chain_value fitted(struct chain *chain, const struct ir_node *node)
{
    struct node_facts fit = chain->nodes.items[node->id];
    size_t count = fit.state.count;
    struct chain_value *operands = new_table(chain, count + 1);
    for (size_t i = 0; i < count; i++)
        operands[i] = unroll_whole(chain, fit.state.items[i]);
    if (fit.payoff)
        operands[count] = unroll_node(chain, fit.payoff);
    /* Each step of a loop has coefficients of its own. */
    uint64_t tag = node->id + unroll_context(chain, node->scope);
    struct chain_term *term = term_of(chain, IR_PARAMETER, tag, operands, count + 1);
    term->is_continuation = is_random(operands[count]);
    return (struct chain_value){.term = term};
}

/* Its generator only tells it from other samples. */
static struct chain_value sample(struct chain *chain, const struct ir_node *node)
{
    struct chain_value generator = unroll_node(chain, node->operands[0]);
    struct chain_term *term = term_of(chain, node->op, node->site, &generator, 1);
    if (!term->is_random)
        term_set_sample(chain, term, node);
    return (struct chain_value){.term = term};
}

static struct chain_value compute(struct chain *chain, const struct ir_node *node)
{
    struct chain_value given = {0};
    if (chain->request.intercept && chain->request.intercept(chain->request.data, node, &given))
        return given;
    size_t variable = variable_set_by(chain, node);
    if (variable != SIZE_MAX) {
        struct ir_loop *process = node->scope.innermost;
        return variable_read(chain, process, variable,
                             constant(chain->loops.items[process->id].step));
    }
    if (chain->nodes.items[node->id].state.count || chain->nodes.items[node->id].payoff)
        return fitted(chain, node);
    if (chain->nodes.items[node->id].same)
        return unroll_node(chain, chain->nodes.items[node->id].same);
    /* A filter's particle is one more sample. */
    if (node->op == IR_LOOKUP && node->operands[0]->is_fitted &&
        node->operands[0]->size == IR_GRID_SIZED)
        return sample(chain, node);
    switch (node->op) {
    case IR_DRAW_UNIFORM:
    case IR_DRAW_NORMAL:
        return sample(chain, node);
    case IR_PARAMETER:
        return parameter(chain, node);
    case IR_STEP:
        return constant(chain->loops.items[node->loop->id].step);
    case IR_CARRIED:
        return carried(chain, node);
    case IR_RESULT:
        return unroll_repeat(chain, node, &given)
                   ? given
                   : variable_read(chain, node->loop, node->variable, constant(0));
    case IR_READ:
        return read_at(chain, node);
    case IR_STORE:
        return unroll_store(chain, node);
    case IR_PACK:
        return pack(chain, node);
    case IR_SORT:
    case IR_CHOLESKY:
        return transform(chain, node);
    case IR_LOOKUP:
        return look_up(chain, node);
    case IR_SEARCH:
        return search(chain, node);
    case IR_LOCATE:
        return unroll_node(chain, node->operands[1]);
    default:
        return operate(chain, node);
    }
}

struct chain_value unroll_node(struct chain *chain, struct ir_node *node)
{
    if (node->is_known)
        return constant(node->known);
    struct node_facts *facts = &chain->nodes.items[node->id];
    uint64_t context = unroll_context(chain, ir_scope_with_state(node->scope));
    if (facts->has_value && facts->context == context)
        return facts->value;
    if (++chain->operations > LIMIT_CONSTANT_OPERATIONS || chain->term_count > MOST_TERMS ||
        chain->depth == MOST_DEPTH)
        return (struct chain_value){.term = term_untraced(chain)};

    chain->depth++;
    struct chain_value value = compute(chain, node);
    chain->depth--;
    if (is_random(value) && !value.term->origin.node && !node->size &&
        !unroll_unrepeatable(ir_scope_with_state(node->scope)))
        value.term->origin = (struct chain_number){node, .steps = unroll_steps(chain, node->scope)};
    facts->has_value = true;
    facts->context = context;
    return facts->value = value;
}
