/* Peeling dates off a future, from the last. A term that is not yet known at a date gives way to
 * its operands, and a leaf to the variables that its process goes on from. What is left is the
 * state, less whatever the given numbers already tell. */
#include <math.h>
#include <stdlib.h>

#include "chain/terms.h"
#include "kernel/host.h"

struct chain_future {
    struct chain *chain;
    size_t mark, most;
    term_list terms;
    variable_list variables;
    struct events events;
    bool is_partial;
};

struct chain_future *chain_future_new(struct chain *chain, const struct chain_sight *sights,
                                      size_t count, size_t most)
{
    struct chain_future *future = NEW(chain->work, struct chain_future);
    *future = (struct chain_future){chain, ++chain->marks, .most = most};
    future->events = (struct events){chain, future->mark, sights, .sight_count = count};
    samples_show(chain, sights, count, future->mark);
    return future;
}

bool chain_is_known(const struct chain_future *future, struct chain_value value, double date)
{
    const struct chain_term *term = value.term;
    return !term ||
           (term->date <= fmax(date, 0) * (1 + 2 * GRID_RESOLUTION) &&
            (!term->has_sample || (term->shown == future->mark && term->shown_at <= date)));
}

static void add_term(struct chain_future *future, struct chain_term *term)
{
    if (term->seen != future->mark)
        PUSH(future->chain->work, future->terms, term);
    term->seen = future->mark;
}

void chain_future_add(struct chain_future *future, struct chain_value value)
{
    if (is_random(value))
        add_term(future, value.term);
}

void chain_future_set(struct chain_future *future, struct chain_value value, double date)
{
    chain_future_add(future, value);
    if (is_random(value) && date > 0)
        levels_cancel(future->chain, value.term, date, future->mark);
}

static void add_variable(struct chain_future *future, struct chain_variable *variable)
{
    if (variable->seen == future->mark)
        return;
    variable->seen = future->mark;
    events_note_variable(&future->events, variable);
    for (size_t i = 0; i < variable->inputs.count; i++)
        add_term(future, variable->inputs.items[i]);
    for (size_t i = 0; i < variable->state.count; i++) {
        struct chain_variable *carried = variable->state.items[i];
        if (carried->is_state != future->mark && carried->is_random &&
            carried->cancelled != future->mark)
            PUSH(future->chain->work, future->variables, carried);
        carried->is_state = future->mark;
        add_variable(future, carried);
    }
    for (size_t i = 0; i < variable->followed.count; i++)
        add_variable(future, variable->followed.items[i]);
}

/* A model comes before its scans. An average and its sum also tell the stock, but only by the small
 * difference of the two. */
static int compare_variables(const void *a, const void *b)
{
    const struct chain_variable *first = *(struct chain_variable *const *)a;
    const struct chain_variable *second = *(struct chain_variable *const *)b;
    const struct chain_number x = first->origin, y = second->origin;
    return x.process != y.process     ? (x.process->id > y.process->id ? 1 : -1)
           : x.variable != y.variable ? (x.variable > y.variable ? 1 : -1)
                                      : (first->id > second->id) - (first->id < second->id);
}

/* A term that no node has, such as a whole table, gives way to its operands too. */
static void peel(struct chain_future *future, double date)
{
    size_t kept = 0;
    for (size_t i = 0; i < future->terms.count; i++) {
        struct chain_term *term = future->terms.items[i];
        bool is_known = chain_is_known(future, (struct chain_value){.term = term}, date);
        bool is_cancelled = term->cancelled == future->mark;
        if (is_known && is_cancelled && term->variable)
            continue;
        if (is_known && term->origin.node && !is_cancelled) {
            future->terms.items[kept++] = term;
            continue;
        }
        events_note_term(&future->events, term);
        future->is_partial |=
            term->is_untraced || (!term->operands.count && (is_known || term->has_sample));
        for (size_t j = 0; j < term->operands.count; j++)
            add_term(future, term->operands.items[j]);
        if (term->variable)
            add_variable(future, term->variable);
    }
    future->terms.count = kept;
    terms_sort(future->terms);
    if (future->variables.count)
        qsort((void *)future->variables.items, future->variables.count,
              sizeof *future->variables.items, compare_variables);
}

static void add_current_value(const struct chain_future *future, struct chain_state *state,
                              struct knowledge *knowledge, struct chain_number number, double date)
{
    struct chain *chain = future->chain;
    const double *steps = unroll_steps(chain, number.process->scope);
    unroll_resume(chain, number.process->scope, number.steps);
    struct chain_value value =
        variable_read(chain, number.process, number.variable, (struct chain_value){.number = date});
    unroll_resume(chain, number.process->scope, steps);
    size_t width = ir_width(number.process->variables.items[number.variable].next);
    for (; number.element < width && state->numbers.count <= future->most; number.element++) {
        struct chain_value element = chain_element(value, number.element);
        if (date > 0 && !chain_is_known(future, element, date)) {
            state->is_partial = true;
        } else if (knowledge_learn(knowledge, element)) {
            const struct ir_loop *loop = unroll_unrepeatable(number.process->scope);
            if (loop && !loop->is_closed)
                chain->request.meets_open_loop(chain->request.data, loop);
            if (loop)
                state->is_partial = true;
            else
                PUSH(chain->work, state->numbers, number);
        }
    }
}

/* Terms that are made from one root, as a rising strike's are from its fixing, give way to it. */
static void add_past_values(const struct chain_future *future, struct chain_state *state,
                            struct knowledge *knowledge)
{
    for (size_t i = 0; i < future->terms.count; i++) {
        struct chain_term *root = future->terms.items[i]->root;
        root->is_shared = root->rooted == knowledge->mark;
        root->rooted = knowledge->mark;
    }
    for (size_t i = 0; i < future->terms.count && state->numbers.count <= future->most; i++) {
        struct chain_term *term = future->terms.items[i];
        if (knowledge_has(knowledge, term))
            continue;
        if (term->root->is_shared && term->root->origin.node)
            term = term->root;
        if (knowledge_learn(knowledge, (struct chain_value){.term = term}))
            PUSH(future->chain->work, state->numbers, term->origin);
    }
}

struct chain_state chain_state_at(struct chain_future *future, struct chain_sight sight)
{
    peel(future, sight.date);
    struct knowledge knowledge = {future->chain->work, .mark = ++future->chain->marks};
    for (size_t i = 0; i < sight.count - sight.ends_with_payoff; i++)
        knowledge_learn(&knowledge, sight.values[i]);
    if (sight.ends_with_payoff)
        knowledge_learn_nonzero(&knowledge, sight.values[sight.count - 1]);

    struct chain_state state = {.is_partial = future->is_partial};
    state.is_in_doubt =
        events_are_in_doubt(&future->events, future, future->terms, future->variables, sight);
    for (size_t i = 0; i < future->variables.count; i++)
        add_current_value(future, &state, &knowledge, future->variables.items[i]->origin,
                          sight.date);
    add_past_values(future, &state, &knowledge);
    return state;
}
