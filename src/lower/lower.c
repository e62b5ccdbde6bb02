#include "lower/lowering.h"

static struct value *parameter(struct lowering *lowering, size_t index, const char *name,
                               struct shape shape)
{
    struct ir_node draft = {
        .op = IR_PARAMETER,
        .type = shape.element == ELEMENT_BOOL ? IR_BOOL : IR_REAL,
        .size = shape.depth ? shape_size(shape) : 0,
        .parameter = index,
        .name = name,
    };
    struct ir_node *node = ir_add(lowering->graph, draft);
    return shape.depth ? value_of_table(lowering, node, shape) : value_scalar(lowering, node);
}

/* A distribution is sampled, and so is each of a vector of them, independently of the others. */
static struct value *sample_result(struct lowering *lowering, struct value *value, bool *is_random)
{
    if (value_is_distribution(value)) {
        *is_random = true;
        return lower_sample(lowering, value);
    }
    if (value->kind != VALUE_VECTOR || value_is_data(value))
        return value;
    struct value **samples = NEW_ARRAY(lowering->work, struct value *, value->count);
    for (size_t i = 0; i < value->count; i++)
        samples[i] = sample_result(lowering, value->parts[i], is_random);
    return vector_of(lowering, samples, value->count);
}

struct lowering lowering_new(struct work *work, struct lower_request request,
                             struct ir_graph *graph, struct hindsight *hindsight,
                             struct ir_node *path)
{
    return (struct lowering){
        .work = work,
        .request = request,
        .graph = graph,
        .lowered = {.graph = graph},
        .definitions = NEW_ARRAY(work, struct value *, request.entry->program->definition_count),
        .hindsight = hindsight,
        .stream = path,
    };
}

bool lowering_settle(struct lowering *lowering, size_t *steps)
{
    /* Most entries are lowered twice for their ties, which should not halve the limit. */
    bool is_first_look = !lowering->hindsight->ties.count;
    bool are_ties_settled = ties_settle(lowering);
    if (are_ties_settled || !is_first_look)
        *steps = lowering->steps;
    return are_ties_settled && times_settle(lowering);
}

/* The result has no graph if the entry has to be lowered again. */
static struct lowered try_lowering(struct work *work, struct lower_request request,
                                   struct hindsight *hindsight, size_t *steps)
{
    const struct entry *entry = request.entry;
    struct ir_graph *graph = ir_graph_new(work);
    graph->span = &entry->definition->span;
    struct lowering lowering = lowering_new(work, request, graph, hindsight,
                                            ir_add(graph, (struct ir_node){.op = IR_PATH}));
    lowering.steps = *steps;

    struct value *value = lower_definition(&lowering, entry->definition);
    size_t count = entry->parameters.count;
    for (size_t i = 0; i < count; i++)
        value = lower_apply(
            &lowering, value,
            parameter(&lowering, i, entry->parameters.items[i].name, request.arguments[i]));
    bool is_random = false;
    value = sample_result(&lowering, value, &is_random);

    struct shape times = {ELEMENT_REAL, 1, {request.options.sample_times}};
    lower_outputs(&lowering, value,
                  times.lengths[0] ? parameter(&lowering, count, "times", times) : NULL);
    if (!is_random)
        fits_forbid(&lowering);
    return lowering_settle(&lowering, steps) ? lowering.lowered : (struct lowered){0};
}

struct lowered lower_entry(struct work *work, struct lower_request request)
{
    struct hindsight hindsight = {0};
    struct lowered lowered = {0};
    for (size_t steps = 0; !lowered.graph;)
        lowered = try_lowering(work, request, &hindsight, &steps);
    return lowered;
}
