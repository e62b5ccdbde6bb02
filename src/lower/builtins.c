/* What each built-in does once it has all its arguments. */
#include <math.h>
#include <string.h>

#include "lower/lowering.h"

static ir_node_list fix_times(struct lowering *lowering, struct value *vector)
{
    ir_node_list times = {0};
    value_flatten(lowering, vector, &times);
    lowering->has_own_times = true;
    for (size_t i = 0; i < times.count; i++)
        times_note(lowering, (struct noted_time){.node = times.items[i]});
    return times;
}

static struct value *sample_with_times(struct lowering *lowering, struct value *times,
                                       struct value *distribution)
{
    PUSH(lowering->work, lowering->added_times, {fix_times(lowering, times), NULL});
    size_t place = lowering->added_times.count - 1;
    struct value *sample = lower_sample(lowering, distribution);
    lowering->added_times.items[place].times.count = 0;
    return sample;
}

/* A distribution takes its times to where it is sampled, which may be in a filter, and a function
 * hands them on to its results. Other uses of either have none, so they are copied. */
static struct value *carrying_times(struct lowering *lowering, struct value *times,
                                    struct value *value)
{
    if (value_is_distribution(value)) {
        struct value *draw = value_new(lowering, VALUE_DRAW, (struct value *[]){times, value}, 2);
        draw->builtin = BUILTIN_WITH_TIMES;
        return draw;
    }
    struct value copy = *value;
    if (value_is_function(value) && value->kind != VALUE_TRACE) {
        copy.times = times;
        copy.without_times = value;
    } else if (value->kind == VALUE_TUPLE || value->kind == VALUE_RECORD ||
               value->kind == VALUE_VECTOR) {
        copy.parts = NEW_ARRAY(lowering->work, struct value *, value->count);
        bool is_same = true;
        for (size_t i = 0; i < value->count; i++) {
            copy.parts[i] = carrying_times(lowering, times, value->parts[i]);
            is_same &= copy.parts[i] == value->parts[i];
        }
        if (is_same)
            return value;
    } else {
        return value;
    }
    return memcpy(NEW(lowering->work, struct value), &copy, sizeof copy);
}

struct value *lower_with_times(struct lowering *lowering, struct value *times, struct value *value)
{
    value = carrying_times(lowering, times, value);
    if (!value_is_distribution(value))
        PUSH(lowering->work, lowering->added_times, {fix_times(lowering, times), value});
    return value;
}

static struct value *make_process_on_dates(struct lowering *lowering, struct value **arguments)
{
    ir_node_list dates = fix_times(lowering, arguments[0]);
    for (size_t i = 0; i < dates.count; i++)
        PUSH(lowering->work, lowering->own_dates, {dates.items[i], lowering->graph->span});
    size_t first_read = lowering->reads.count;
    struct value *trace = trace_iterate(lowering, arguments[1], arguments[2], IR_STEPS_ON_DATES);
    trace_note_lags(lowering, trace->loop, arguments[0], first_read);
    return trace;
}

/* Equal constants are one node with one span. The serial keeps these apart, since each may be
 * blamed for a result. */
static struct value *infinity(struct lowering *lowering, size_t serial)
{
    struct ir_node draft = {
        .op = IR_CONSTANT, .type = IR_REAL, .number = INFINITY, .serial = serial};
    return value_scalar(lowering, ir_add(lowering->graph, draft));
}

static struct value *truth(struct lowering *lowering, bool holds)
{
    return value_scalar(lowering, ir_constant(lowering->graph, IR_BOOL, holds));
}

static struct value *lift_function(struct lowering *lowering, struct value *function,
                                   struct value *argument)
{
    const struct operation operation = {.kind = OPERATION_APPLY, .function = function};
    return lift_operate(lowering, operation, &argument, 1);
}

static void **first_dividend(struct lowering *lowering, const struct value *spot)
{
    return map_place_of_pair(lowering->work, &lowering->first_dividends, spot, NULL);
}

/* Those that tell the compiler something about a value or a time. */
static struct value *annotate(struct lowering *lowering, struct value *call)
{
    struct value **arguments = call->parts;
    switch (call->builtin) {
    case BUILTIN_WITH_TIMES:
        return lower_with_times(lowering, arguments[0], arguments[1]);
    case BUILTIN_WITH_LIMIT:
        return arguments[lowering->request.options.takes_limits];
    case BUILTIN_RESIDUAL:
        return lowering->request.options.takes_limits
                   ? value_scalar(lowering,
                                  ir_unary(lowering->graph, IR_RESIDUAL, arguments[0]->node))
                   : arguments[0];
    case BUILTIN_KNOWN_AT:
        return value_scalar(lowering, ir_binary(lowering->graph, IR_KNOWN_AT, arguments[1]->node,
                                                arguments[0]->node));
    case BUILTIN_ROUGH_IF:
        PUSH(lowering->work, lowering->lowered.rough_states,
             {ir_unary(lowering->graph, IR_INDICATOR, arguments[0]->node), arguments[1]->node});
        return arguments[1];
    case BUILTIN_PAYS_FROM:
        *first_dividend(lowering, arguments[1]) = arguments[0];
        return arguments[1];
    case BUILTIN_FIRST_DIVIDEND: {
        struct value *date = *first_dividend(lowering, arguments[0]);
        return date ? date : value_scalar(lowering, ir_constant(lowering->graph, IR_REAL, 0));
    }
    case BUILTIN_GRID_TIME:
        return value_scalar(lowering, trace_grid_time(lowering, arguments[0]->node));
    case BUILTIN_AS_TIMES:
        value_flatten(lowering, arguments[0], &lowering->used_as_times);
        return arguments[0];
    default:
        times_note_years(lowering, arguments[0]);
        return arguments[0];
    }
}

static struct value *run(struct lowering *lowering, struct value *call)
{
    struct value **arguments = call->parts;
    struct operation operation = {.kind = OPERATION_IR};
    switch (call->builtin) {
#define X(name, ...) \
    case BUILTIN_##name: \
        operation.op = IR_##name; \
        break;
        LIFTED_BUILTINS(X)
#undef X
    case BUILTIN_FIRST:
    case BUILTIN_SECOND:
        operation = (struct operation){.kind = OPERATION_COMPONENT,
                                       .component = call->builtin == BUILTIN_SECOND};
        break;
    case BUILTIN_INF:
        return infinity(lowering, lowering->graph->span->begin);
    case BUILTIN_MISSING:
        return infinity(lowering, SERIAL_OF_MISSING);
    case BUILTIN_TRUE:
    case BUILTIN_FALSE:
        return truth(lowering, call->builtin == BUILTIN_TRUE);
    case BUILTIN_SCAN_TIMED:
        return trace_scan(lowering, arguments[0], arguments[1], arguments[2]);
    case BUILTIN_WITH_TIMES:
    case BUILTIN_WITH_LIMIT:
    case BUILTIN_RESIDUAL:
    case BUILTIN_KNOWN_AT:
    case BUILTIN_ROUGH_IF:
    case BUILTIN_GRID_TIME:
    case BUILTIN_AS_TIMES:
    case BUILTIN_IN_YEARS:
    case BUILTIN_PAYS_FROM:
    case BUILTIN_FIRST_DIVIDEND:
        return annotate(lowering, call);
    case BUILTIN_WITHIN:
        operation.op = IR_WITHIN;
        break;
    case BUILTIN_LIFT:
        return lift_function(lowering, arguments[0], arguments[1]);
    case BUILTIN_REPEAT:
        return loop_while(lowering, arguments[0], arguments[1], arguments[2], false);
    case BUILTIN_LENGTH:
    case BUILTIN_RANGE:
    case BUILTIN_MAP:
    case BUILTIN_ZIP_WITH:
    case BUILTIN_FOLDL:
    case BUILTIN_SCANL:
    case BUILTIN_APPEND:
    case BUILTIN_SORT:
    case BUILTIN_CHOLESKY:
        return vector_call(lowering, call);
    case BUILTIN_SEARCH:
        return vector_search(lowering, arguments[0], arguments[1]->node);
    case BUILTIN_FORECAST:
    case BUILTIN_FORECAST_AT:
    case BUILTIN_MAY_BE_RANDOM:
    case BUILTIN_FIT_RULE:
    case BUILTIN_CONTINUATION:
    case BUILTIN_PAYMENT:
    case BUILTIN_LOWER_BOUND:
        return fits_call(lowering, call);
    case BUILTIN_PARTICLE:
        return filter_particle(lowering, arguments);
    case BUILTIN_FILTER:
    case BUILTIN_DRAWS:
    case BUILTIN_WHILE:
    case BUILTIN_RETURN:
    case BUILTIN_UNIFORM:
    case BUILTIN_TOSS:
    case BUILTIN_IN_FILTER:
    case BUILTIN_NORMAL:
    case BUILTIN_ITERATE:
    case BUILTIN_ITERATE_EXACT:
    case BUILTIN_ITERATE_FINELY:
    case BUILTIN_ITERATE_ON:
        call->kind = VALUE_DRAW;
        return call;
    }
    return lift_operate(lowering, operation, arguments, call->count);
}

static struct value *run_if_complete(struct lowering *lowering, struct value *call,
                                     enum builtin builtin)
{
    call->builtin = builtin;
    return call->count == builtin_info(builtin)->arity ? run(lowering, call) : call;
}

struct value *lower_builtin(struct lowering *lowering, enum builtin builtin)
{
    void **place = map_place(lowering->work, &lowering->builtins, &builtin, sizeof builtin);
    if (!*place || builtin == BUILTIN_INF)
        *place = run_if_complete(lowering, value_new(lowering, VALUE_BUILTIN, NULL, 0), builtin);
    return *place;
}

struct value *lower_apply_builtin(struct lowering *lowering, const struct value *function,
                                  struct value *argument)
{
    struct value *call = value_new(lowering, VALUE_BUILTIN, NULL, function->count + 1);
    for (size_t i = 0; i < function->count; i++)
        call->parts[i] = function->parts[i];
    call->parts[function->count] = argument;
    return run_if_complete(lowering, call, function->builtin);
}

struct value *lower_sample_builtin(struct lowering *lowering, const struct value *distribution)
{
    struct value **arguments = distribution->parts;
    switch (distribution->builtin) {
    case BUILTIN_RETURN:
        return arguments[0];
    case BUILTIN_UNIFORM:
    case BUILTIN_TOSS: {
        struct ir_node *draw = lower_draw(lowering, IR_DRAW_UNIFORM);
        draw->is_toss = distribution->builtin == BUILTIN_TOSS;
        return value_scalar(lowering, draw);
    }
    case BUILTIN_NORMAL:
        return value_scalar(lowering, lower_draw(lowering, IR_DRAW_NORMAL));
    case BUILTIN_DRAWS:
        return vector_draw(lowering, arguments[0], arguments[1]);
    case BUILTIN_WITH_TIMES:
        return sample_with_times(lowering, arguments[0], arguments[1]);
    case BUILTIN_IN_FILTER:
        return lower_sample(lowering, arguments[!lowering->is_in_filter]);
    case BUILTIN_FILTER:
        return filter_lower(lowering, arguments);
    case BUILTIN_WHILE:
        return loop_while(lowering, arguments[0], arguments[1], arguments[2], true);
    case BUILTIN_ITERATE_ON:
        return make_process_on_dates(lowering, arguments);
    case BUILTIN_ITERATE_EXACT:
        return trace_iterate(lowering, arguments[0], arguments[1], IR_STEPS_EXACT);
    case BUILTIN_ITERATE_FINELY:
        return trace_iterate(lowering, arguments[0], arguments[1], IR_STEPS_OWN);
    default:
        return trace_iterate(lowering, arguments[0], arguments[1], IR_STEPS_OF_DT);
    }
}
