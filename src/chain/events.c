/* Samples that may be the times of events. A holder who is paid if `tau > 3` knows at time 1
 * whether `tau > 1`, but one who is paid if `claim > 3` knows nothing yet, and the two are written
 * alike. So a sample that the future tests is in doubt, until the program shows what is known of
 * it. Where the future goes on from some of a vector's draws, and the listed state is made from
 * them, the rest are the shocks of later dates. */
#include <math.h>

#include "chain/terms.h"
#include "kernel/host.h"

static void note(struct events *events, struct chain_term *side, bool is_compared)
{
    size_t *mark = is_compared ? &side->tested : &side->clipped;
    if (!side->has_sample || side->is_toss || *mark == events->mark)
        return;
    *mark = events->mark;
    PUSH(events->chain->work, events->sides, side);
}

void events_note_term(struct events *events, const struct chain_term *term)
{
    bool compares = ir_compares(term->op) || term->variable;
    bool clips =
        term->op == IR_MIN || term->op == IR_MAX || term->op == IR_FLOOR || term->op == IR_ROUND;
    for (size_t i = 0; (compares || clips) && i < term->operands.count; i++)
        note(events, term->operands.items[i], compares);
}

void events_note_variable(struct events *events, const struct chain_variable *variable)
{
    for (size_t i = 0; i < variable->inputs.count; i++)
        if (variable->inputs.items[i]->is_threshold)
            note(events, variable->inputs.items[i], true);
}

/* A flag tells of the tests that set it, and a sampler's result of what went into it. A stock does
 * not tell which regime it is in. */
static void push_told_inputs(struct work *work, term_list *terms,
                             const struct chain_variable *variable)
{
    const struct chain_number origin = variable->origin;
    bool tells = origin.process->kind == IR_LOOP_WHILE ||
                 origin.process->variables.items[origin.variable].next->type == IR_BOOL;
    for (size_t i = 0; tells && i < variable->inputs.count; i++)
        PUSH(work, *terms, variable->inputs.items[i]);
}

static void push_operands(struct work *work, term_list *terms, const struct chain_term *term)
{
    for (size_t i = 0; i < term->operands.count; i++)
        PUSH(work, *terms, term->operands.items[i]);
}

/* Marks the pending terms as told of, and all that they are made from. */
static void tell(struct events *events, size_t mark)
{
    while (events->pending.count) {
        struct chain_term *term = events->pending.items[--events->pending.count];
        if (term->told == mark || term->told == events->mark)
            continue;
        term->told = mark;
        if (mark == events->mark && term->has_sample && (term->series || ir_compares(term->op)))
            PUSH(events->chain->work, events->listed, term);
        push_operands(events->chain->work, &events->pending, term);
        if (term->variable)
            push_told_inputs(events->chain->work, &events->pending, term->variable);
    }
}

static void push_values(struct events *events, const struct chain_value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_random(values[i]))
            PUSH(events->chain->work, events->pending, values[i].term);
}

static bool is_at(double time, double date)
{
    return fabs(time - date) <= 2 * GRID_RESOLUTION * date;
}

/* A weight is behind the times, unless it makes its test at the very date. */
static void push_current_tests(struct events *events, struct chain_sight sight)
{
    term_list tests = {0};
    size_t visit = ++events->chain->marks;
    push_values(events, sight.values + sight.listed, sight.count - sight.listed);
    while (events->pending.count) {
        struct chain_term *term = events->pending.items[--events->pending.count];
        if (term->visit == visit)
            continue;
        term->visit = visit;
        double date = term->date > 0 ? term->date : term->bound;
        if ((ir_compares(term->op) || term->variable) && is_at(date, sight.date))
            PUSH(events->chain->work, tests, term);
        push_operands(events->chain->work, &events->pending, term);
    }
    for (size_t i = 0; i < tests.count; i++)
        PUSH(events->chain->work, events->pending, tests.items[i]);
}

/* The one sample that a term is made from, if there is only one. */
static struct chain_term *source_of(struct chain_term *term)
{
    for (term = term->root; term->operands.count == 1;)
        term = term->operands.items[0]->root;
    return term;
}

/* Gives the mark to the pending terms and all that they are made from, up to those that have the
 * mark `stop`. */
static void visit_samples(struct events *events, size_t mark, size_t stop)
{
    while (events->pending.count) {
        struct chain_term *term = events->pending.items[--events->pending.count];
        if (term->visit == mark || term->visit == stop || !term->has_sample)
            continue;
        term->visit = mark;
        push_operands(events->chain->work, &events->pending, term);
        if (term->variable)
            push_told_inputs(events->chain->work, &events->pending, term->variable);
    }
}

/* A listed sample says nothing of the rest of its vector if it is a time, as one of several lives
 * is: if it is compared with the date, or tested again by itself. A bare uniform has no unit. */
static size_t mark_times(struct events *events, double date)
{
    size_t timed = ++events->chain->marks;
    for (size_t i = 0; i < events->listed.count; i++) {
        const struct chain_term *term = events->listed.items[i];
        if (term->operands.count == 1 && is_at(term->bound, date) &&
            term->operands.items[0]->op != IR_DRAW_UNIFORM)
            PUSH(events->chain->work, events->pending, term->operands.items[0]);
    }
    visit_samples(events, timed, timed);
    for (size_t i = 0; i < events->sides.count; i++) {
        struct chain_term *source = source_of(events->sides.items[i]);
        if (source->is_threshold)
            source->visit = timed;
    }
    return timed;
}

/* How many of a vector's draws a side is made from, apart from those that it only compares. */
static size_t count_draws(struct events *events, struct chain_term *side,
                          const struct chain_term *series)
{
    size_t count = 0, visit = ++events->chain->marks;
    PUSH(events->chain->work, events->pending, side);
    while (events->pending.count) {
        struct chain_term *term = events->pending.items[--events->pending.count];
        if (term->visit == visit || !term->has_sample || ir_compares(term->op))
            continue;
        term->visit = visit;
        count += term->series == series;
        push_operands(events->chain->work, &events->pending, term);
    }
    return count;
}

/* A tree compares its draws one by one. A mixture of them may be a name's place in a copula. */
static bool is_compared_mixed(struct events *events, const struct chain_term *series)
{
    for (size_t i = 0; i < events->sides.count; i++) {
        struct chain_term *side = events->sides.items[i];
        if (side->tested == events->mark && count_draws(events, side, series) > 1)
            return true;
    }
    return false;
}

/* A path goes on from its listed draws. One life does not go on from another. */
static void tell_series(struct events *events, term_list past, double date, size_t told)
{
    size_t timed = mark_times(events, date), used = ++events->chain->marks;
    for (size_t i = 0; i < past.count; i++)
        PUSH(events->chain->work, events->pending, past.items[i]);
    visit_samples(events, used, timed);
    term_list vectors = {0};
    for (size_t i = 0; i < events->listed.count; i++) {
        const struct chain_term *draw = events->listed.items[i];
        if (draw->series && draw->visit == used && draw->series->told != told) {
            draw->series->told = told;
            PUSH(events->chain->work, vectors, draw->series);
        }
    }
    for (size_t i = 0; i < vectors.count; i++)
        if (is_compared_mixed(events, vectors.items[i]))
            vectors.items[i]->told = 0;
}

/* A path that is built from shocks is clipped too, as `max 0` does. So a clipped side is in doubt
 * only if none of it has been seen, and no later date shows it. */
static bool is_in_doubt(struct events *events, const struct chain_future *future,
                        struct chain_term *side, double date, size_t told)
{
    bool has_seen = side->shown == events->mark && side->shown_at < INFINITY, has_unseen = false;
    size_t visit = ++events->chain->marks;
    PUSH(events->chain->work, events->pending, side);
    while (events->pending.count) {
        struct chain_term *term = events->pending.items[--events->pending.count];
        if (term->visit == visit || !term->has_sample)
            continue;
        term->visit = visit;
        if (term->told == told || term->told == events->mark ||
            chain_is_known(future, (struct chain_value){.term = term}, date))
            has_seen = true;
        else if (term->operands.count)
            push_operands(events->chain->work, &events->pending, term);
        else if (!term->series || term->series->told != told)
            has_unseen = true;
    }
    return has_unseen && (side->tested == events->mark || !has_seen);
}

bool events_are_in_doubt(struct events *events, const struct chain_future *future, term_list past,
                         variable_list carried, struct chain_sight sight)
{
    const struct chain_value *payoff = sight.values + sight.listed;
    bool offers_nothing = sight.ends_with_payoff && !payoff->term && payoff->number <= 0;
    if (!events->sides.count || sight.date <= 0 || offers_nothing)
        return false;
    for (; events->sight_count; events->sight_count--, events->sights++)
        push_values(events, events->sights->values, events->sights->listed);
    tell(events, events->mark);

    size_t told = ++events->chain->marks;
    if (sight.ends_with_payoff)
        push_values(events, payoff, 1);
    else
        push_current_tests(events, sight);
    for (size_t i = 0; i < carried.count; i++)
        push_told_inputs(events->chain->work, &events->pending, carried.items[i]);
    tell(events, told);
    tell_series(events, past, sight.date, told);

    for (size_t i = 0; i < events->sides.count; i++)
        if (is_in_doubt(events, future, events->sides.items[i], sight.date, told))
            return true;
    return false;
}
