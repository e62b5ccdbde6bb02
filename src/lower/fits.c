/* Exercise rules and forecasts. A fit's coefficients are a hidden parameter, and its inputs a table
 * that only a training run computes. In a loop over a vector, both have a part for each step. */
#include "base/bounds.h"
#include "base/diagnostic.h"
#include "ir/analysis.h"
#include "lower/lowering.h"

static struct regressor choose_model(struct lowering *lowering, enum fit_kind kind,
                                     const struct value *state)
{
    require_value(lowering, value_is_vector(state));
    struct regressor regressor;
    unsigned degree = lowering->request.options.degree;
    if (!basis_choose(lowering->work, kind, state->length, degree, &regressor))
        fail_limit(lowering->work, *lowering->graph->span,
                   degree > 1 ? "use a lower degree, or a shorter state" : "use a shorter state",
                   text_format(lowering->work,
                               "a regression on a state of length %zu has more than",
                               state->length),
                   MOST_TERMS_OF_BASIS, "terms");
    return regressor;
}

static void require_no_step(const struct lowering *lowering)
{
    /* Padding would be trained too. */
    for (const struct attempt *attempt = lowering->attempt; attempt; attempt = attempt->outer)
        ragged_refuse(attempt->extent);
    for (const struct ir_loop *loop = lowering->loop; loop; loop = loop->outer)
        if (loop->kind != IR_LOOP_SEQUENCE)
            fail(lowering->work, ERROR_FIT, *lowering->graph->span,
                 "call it once for each date instead, with `map` or `foldl` over the dates",
                 "`bermudan`, `exerciseTime` and `forecast` cannot be used inside a step of a "
                 "process, a scan or a `compound`");
}

/* The loops whose steps the inputs may differ between, as far as can be told before they close. */
static uint64_t loops_around(const struct lowering *lowering, const struct fit *fit)
{
    uint64_t depths = fit->inputs->scope.depths | (fit->dates ? fit->dates->scope.depths : 0);
    for (const struct ir_loop *loop = lowering->loop; loop; loop = loop->outer)
        for (size_t i = 0; (depths >> loop->depth & 1) && i < loop->variables.count; i++)
            depths |= loop->variables.items[i].initial->scope.depths;
    return depths;
}

/* Which instance the steps of those loops are at. It also counts the instances. */
static struct ir_node *instance_in_hand(struct lowering *lowering, struct ir_loop *loop,
                                        struct fit *fit)
{
    if (!loop)
        return ir_point(lowering->graph, 0);
    struct ir_node *outer = instance_in_hand(lowering, loop->outer, fit);
    if (!(fit->open_loops >> loop->depth & 1))
        return outer;
    fit->instances *= loop->length;
    lengths_limit(lowering, (double)fit->instances);
    return ir_flatten(lowering->graph, outer, loop->length, ir_step(lowering->graph, loop));
}

static void hand_to_next_loop(struct lowering *lowering, struct fit *fit)
{
    struct attempt *attempt = lowering->attempt;
    while (attempt && !(fit->open_loops >> attempt->loop->depth & 1))
        attempt = attempt->outer;
    if (attempt)
        PUSH(lowering->work, attempt->fits, fit);
}

/* Returns the record of each date of the instance in hand. */
static struct value *add_fit(struct lowering *lowering, struct fit draft)
{
    require_no_step(lowering);
    struct fit *fit = NEW(lowering->work, struct fit);
    *fit = draft;
    fit->span = lowering->graph->span;
    fit->instances = 1;
    fit->open_loops = loops_around(lowering, fit);
    struct ir_node *instance = instance_in_hand(lowering, lowering->loop, fit);
    const size_t lengths[] = {regressor_size(&fit->regressor), fit->date_count, fit->instances};
    fit->records = ir_add(lowering->graph,
                          (struct ir_node){.op = IR_PARAMETER,
                                           .type = IR_REAL,
                                           .size = lengths[0] * lengths[1] * lengths[2],
                                           .parameter = lowering->request.entry->parameters.count +
                                                        HIDDEN_PARAMETERS + lowering->fits.count,
                                           .is_fitted = true,
                                           .name = fit->kind == FIT_RULE ? "rule" : "forecast"});
    PUSH(lowering->work, lowering->fits, fit);
    hand_to_next_loop(lowering, fit);

    struct value *view = value_scalar(lowering, fit->records);
    for (size_t level = 0; level < COUNT_OF(lengths); level++) {
        view = value_new(lowering, VALUE_VIEW, &view, 1);
        view->length = lengths[level];
    }
    view->node = ir_point(lowering->graph, 0);
    return value_element(lowering, view, instance);
}

static struct value *fit_rule(struct lowering *lowering, struct value *dates, struct value *offers)
{
    if (!offers->length)
        return value_new(lowering, VALUE_TUPLE, (struct value *[]){offers, offers}, 2);
    require_no_step(lowering);
    require_value(lowering, value_is_vector(value_nth(lowering, offers, 0)->parts[0]));
    ragged_refuse(value_nth(lowering, offers, 0)->parts[0]->extent);
    struct completed completed = state_complete_offers(lowering, dates, offers);
    offers = completed.value;
    struct fit fit = {FIT_RULE, .date_count = offers->length, .lack = completed.lack};
    fit.regressor = choose_model(lowering, FIT_RULE, value_nth(lowering, offers, 0)->parts[0]);
    fit.inputs = value_as_table(lowering, offers);
    fit.dates = value_as_table(lowering, dates);
    return value_new(lowering, VALUE_TUPLE, (struct value *[]){offers, add_fit(lowering, fit)}, 2);
}

static struct value *estimate(struct lowering *lowering, const struct regressor *regressor,
                              struct value *record, struct value *state, struct ir_node *payoff)
{
    struct value *value = fitted_value(lowering, regressor, record, state, payoff);
    state_note_fit(lowering, value, state, payoff);
    return value;
}

static struct value *forecast(struct lowering *lowering, struct value *const *arguments,
                              enum state_lack lack)
{
    struct fit fit = {FIT_FORECAST, .date_count = 1, .lack = lack};
    fit.regressor = choose_model(lowering, FIT_FORECAST, arguments[0]);
    fit.inputs = value_as_table(lowering, value_new(lowering, VALUE_TUPLE, arguments, 2));
    struct value *record = value_nth(lowering, add_fit(lowering, fit), 0);
    return estimate(lowering, &fit.regressor, record, arguments[0], NULL);
}

static bool has_drawn(const struct lowering *lowering)
{
    struct ir_sites drawn = lowering->graph->sites;
    return drawn.streams || drawn.uniforms || drawn.normals;
}

static struct value *forecast_at(struct lowering *lowering, struct value *const *arguments)
{
    struct ir_node *time = arguments[0]->node;
    struct value *state = arguments[1], *fuller = arguments[2], *target = arguments[3];
    if (!has_drawn(lowering))
        return target;
    require_no_step(lowering);
    require_value(lowering, value_is_vector(state));
    struct completed completed = state_complete_forecast(lowering, time, state, 0, target);
    if (completed.is_partial && state->length && fuller->length > state->length)
        completed =
            state_complete_forecast(lowering, time, fuller, fuller->length - state->length, target);
    /* It may still read later times where they make no difference, as in `if c then 0 else 0`. */
    struct value *known =
        value_scalar(lowering, ir_binary(lowering->graph, IR_KNOWN_AT, target->node, time));
    if (completed.is_known->is_known && completed.is_known->known != 0)
        return known;
    struct value *fitted =
        forecast(lowering, (struct value *[]){completed.value, target}, completed.lack);
    return completed.is_known->is_known
               ? fitted
               : lift_choice(lowering, value_scalar(lowering, completed.is_known), known, fitted);
}

/* Finite differences work the expectation out, so it needs no fit. */
static struct value *expectation(struct lowering *lowering, const struct value *call)
{
    struct value *given = call->parts[0], *target = call->parts[call->count - 1];
    require_no_step(lowering);
    struct ir_node *condition = given->node;
    if (call->builtin == BUILTIN_FORECAST) {
        require_value(lowering, value_is_vector(given));
        condition = given->length ? value_as_table(lowering, given)
                                  : ir_constant(lowering->graph, IR_REAL, 0);
    } else {
        times_note(lowering, (struct noted_time){.node = condition});
    }
    return value_scalar(lowering, ir_binary(lowering->graph, IR_EXPECTED, target->node, condition));
}

struct value *fits_call(struct lowering *lowering, const struct value *call)
{
    struct value **arguments = call->parts;
    for (size_t i = 0; i < call->count; i++)
        ragged_refuse(arguments[i]->extent);
    if (lowering->request.options.takes_limits) {
        if (call->builtin == BUILTIN_FORECAST || call->builtin == BUILTIN_FORECAST_AT)
            return expectation(lowering, call);
        if (call->builtin == BUILTIN_LOWER_BOUND)
            return value_scalar(lowering,
                                ir_unary(lowering->graph, IR_PAYMENT, arguments[0]->node));
    }
    if (call->builtin == BUILTIN_FORECAST)
        return forecast(lowering, arguments, STATE_LACKS_NOTHING);
    if (call->builtin == BUILTIN_FORECAST_AT)
        return forecast_at(lowering, arguments);
    if (call->builtin == BUILTIN_MAY_BE_RANDOM)
        return value_scalar(lowering, ir_constant(lowering->graph, IR_BOOL, has_drawn(lowering)));
    if (call->builtin == BUILTIN_FIT_RULE)
        return fit_rule(lowering, arguments[0], arguments[1]);
    if (call->builtin == BUILTIN_LOWER_BOUND)
        PUSH(lowering->work, lowering->lowered.bounds, arguments[0]->node);
    if (call->builtin == BUILTIN_LOWER_BOUND || call->builtin == BUILTIN_PAYMENT) {
        PUSH(lowering->work, lowering->lowered.payments, arguments[0]->node);
        return arguments[0];
    }
    struct regressor regressor = choose_model(lowering, FIT_RULE, arguments[1]);
    return estimate(lowering, &regressor, arguments[0], arguments[1], arguments[2]->node);
}

size_t fits_collect(struct lowering *lowering, const struct attempt *attempt)
{
    size_t first = attempt->loop->variables.count;
    for (size_t i = 0; i < attempt->fits.count; i++) {
        const struct fit *fit = attempt->fits.items[i];
        loop_collect(lowering, fit->inputs);
        if (fit->dates)
            loop_collect(lowering, fit->dates);
    }
    return first;
}

static struct ir_node *store_for(struct lowering *lowering, const struct fit *fit,
                                 struct ir_loop *loop, size_t variable)
{
    struct ir_node *table = ir_store(lowering->graph, loop, variable);
    /* A later part of a fold's step can bring in a loop that the fit has no instances for. */
    for (struct attempt *outer = lowering->attempt; outer; outer = outer->outer)
        if ((table->scope.depths & ~fit->open_loops) >> outer->loop->depth & 1)
            traverse_unroll(outer);
    return table;
}

void fits_store(struct lowering *lowering, const struct attempt *attempt, size_t variable)
{
    for (size_t i = 0; i < attempt->fits.count; i++) {
        struct fit *fit = attempt->fits.items[i];
        fit->open_loops &= ~(UINT64_C(1) << attempt->loop->depth);
        fit->inputs = store_for(lowering, fit, attempt->loop, variable++);
        if (fit->dates)
            fit->dates = store_for(lowering, fit, attempt->loop, variable++);
        hand_to_next_loop(lowering, fit);
    }
}

void fits_forbid(const struct lowering *lowering)
{
    if (lowering->fits.count)
        fail(lowering->work, ERROR_FIT, *lowering->fits.items[0]->span,
             "use it in a `do` block that draws samples and ends with `return`",
             "`bermudan`, `exerciseTime` and `forecast` are fitted on simulated paths, so they "
             "cannot be used in a formula");
}

/* A fit's coefficients need what it is trained on. */
static unsigned follow_fits(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES],
                            const void *data)
{
    struct fit *const *fits = ((const struct lowering *)data)->fits.items;
    if (!node->is_fitted || node->parameter < fits[0]->records->parameter)
        return ir_sources(node, sources);
    sources[0] = fits[node->parameter - fits[0]->records->parameter]->inputs;
    return 1;
}

void fits_settle(struct lowering *lowering, const bool *is_unfixed)
{
    struct lowered *lowered = &lowering->lowered;
    lowered->parameter_count =
        lowering->request.entry->parameters.count + HIDDEN_PARAMETERS + lowering->fits.count;
    if (!lowering->fits.count)
        return;
    const bool *needed =
        ir_mark_from_outputs(lowering->work, lowering->graph, follow_fits, lowering);
    size_t numbers = 0;
    for (size_t i = 0; i < lowering->fits.count; i++) {
        const struct fit *fit = lowering->fits.items[i];
        if (!needed[fit->records->id])
            continue;
        if (fit->dates && is_unfixed[fit->dates->id])
            fail(lowering->work, ERROR_FIT, *fit->span,
                 "list all the dates, and make the payoff 0 where exercise is not allowed",
                 "exercise dates cannot depend on a sample: only on constants and the entry's "
                 "arguments");
        if (fit->lack != STATE_LACKS_NOTHING)
            state_fail_missing(lowering->work, fit);
        numbers += fit->inputs->size;
        if (numbers > LIMIT_OUTPUTS)
            fail_limit(lowering->work, *fit->span, "use fewer dates, or a shorter state",
                       "the states and payoffs of a training path are more than", LIMIT_OUTPUTS,
                       "numbers");
        PUSH(lowering->work, lowered->fits, *fit);
    }
    lower_bounds_mark(lowering);
}
