/* An entry's result as outputs, each with its name. */
#include "base/bounds.h"
#include "base/diagnostic.h"
#include "lower/lowering.h"

static struct value *read_traces(struct lowering *lowering, struct value *value,
                                 struct value *times)
{
    if (value_is_data(value))
        return value;
    if (value_is_function(value)) {
        struct value *series = vector_map(lowering, value, times);
        series->is_series = true;
        return series;
    }
    lower_enter(lowering);
    struct value *result = value_like(lowering, value);
    for (size_t i = 0; i < value->count; i++)
        result->parts[i] = read_traces(lowering, value->parts[i], times);
    return lower_leave(lowering, result);
}

/* A record's fields stand on their own, so `name` is NULL at the top. */
static const char *name_of_part(struct work *work, const struct value *value, size_t index,
                                const char *name)
{
    if (value->is_series)
        return name;
    if (value->kind != VALUE_RECORD)
        return text_format(work, "%s[%zu]", name ? name : "value", index);
    const char *field = ast_child(value->ast, index)->name;
    return name ? text_format(work, "%s.%s", name, field) : field;
}

static const char *vector_of_part(struct work *work, const struct value *value, size_t index,
                                  struct output whole)
{
    if (value_is_vector(value) && !value->is_series)
        return text_format(work, "%s[]", whole.name ? whole.name : "value");
    return whole.vector ? name_of_part(work, value, index, whole.vector) : NULL;
}

static void name_outputs(struct lowering *lowering, struct value *value, struct output output)
{
    struct work *work = lowering->work;
    if (value->kind == VALUE_SCALAR) {
        if (lowering->lowered.outputs.count == LIMIT_OUTPUTS)
            fail_limit(work, *lowering->graph->span, NULL, "this entry gives more than",
                       LIMIT_OUTPUTS, "outputs");
        PUSH(work, lowering->lowered.outputs,
             {output.name ? output.name : "value", value->node->type,
              .sample_time = output.sample_time, .vector = output.vector});
        return;
    }
    lower_enter(lowering);
    bool is_long = value_is_vector(value) && value->kind != VALUE_VECTOR;
    struct value *any_element = is_long ? value_nth(lowering, value, 0) : NULL;
    for (size_t i = 0; i < value->length; i++)
        name_outputs(lowering, is_long ? any_element : value->parts[i],
                     (struct output){.name = name_of_part(work, value, i, output.name),
                                     .sample_time = value->is_series ? i : output.sample_time,
                                     .vector = vector_of_part(work, value, i, output)});
    lower_leave(lowering, value);
}

static struct shape shape_of(struct lowering *lowering, struct value *value)
{
    struct shape shape = {0};
    while (value && value_is_vector(value) && shape.depth < MOST_ARGUMENT_LEVELS) {
        shape.lengths[shape.depth++] = value->length;
        value = value->length ? value_nth(lowering, value, 0) : NULL;
    }
    bool is_bool = value && value->kind == VALUE_SCALAR && value->node->type == IR_BOOL;
    shape.element = is_bool ? ELEMENT_BOOL : ELEMENT_REAL;
    return shape;
}

void lower_outputs(struct lowering *lowering, struct value *result, struct value *times)
{
    if (times)
        result = read_traces(lowering, result, times);
    lowering->lowered.shape = shape_of(lowering, result);
    if (!lowering->request.options.is_argument) {
        name_outputs(lowering, result, (struct output){.sample_time = NO_SAMPLE_TIME});
        if (!lowering->lowered.outputs.count)
            fail(lowering->work, ERROR_LENGTH, *lowering->graph->span, NULL,
                 "the result is an empty vector, so there is nothing to give");
    }
    value_flatten(lowering, result, &lowering->graph->outputs);
}
