#include "base/bounds.h"
#include "base/diagnostic.h"
#include "lower/lowering.h"

/* A record's fields stand on their own, so `name` is NULL at the top. */
static void add_outputs(struct lowering *lowering, const struct value *value, const char *name)
{
    struct work *work = lowering->work;
    struct ir_graph *graph = lowering->graph;
    const char *base = name ? name : "value";
    for (size_t i = 0; i < value->count; i++) {
        const char *field = value->kind == VALUE_RECORD ? ast_child(value->ast, i)->name : NULL;
        add_outputs(lowering, value->parts[i],
                    !field ? text_format(work, "%s[%zu]", base, i)
                    : name ? text_format(work, "%s.%s", name, field)
                           : field);
    }
    if (value->kind != VALUE_SCALAR)
        return;
    if (graph->outputs.count == LIMIT_OUTPUTS)
        fail_limit(work, *graph->span, NULL, "this entry gives more than", LIMIT_OUTPUTS,
                   "outputs");
    PUSH(work, graph->outputs,
         value->node->type == IR_BOOL ? ir_unary(graph, IR_INDICATOR, value->node) : value->node);
    PUSH(work, lowering->lowered.output_names, base);
    PUSH(work, lowering->lowered.output_types, value->node->type);
}

struct lowered lower_entry(struct work *work, const struct entry *entry,
                           const enum element *arguments)
{
    struct ir_graph *graph = ir_graph_new(work);
    graph->span = &entry->definition->span;
    struct lowering lowering = {
        .work = work,
        .graph = graph,
        .lowered = {.graph = graph},
        .definitions = NEW_ARRAY(work, struct value *, entry->program->ordered.count),
        .stream = ir_add(graph, (struct ir_node){.op = IR_PATH}),
    };

    struct value *value = evaluate_definition(&lowering, entry->definition);
    for (size_t i = 0; i < entry->parameters.count; i++) {
        struct ir_node parameter = {
            .op = IR_PARAMETER,
            .type = arguments[i] == ELEMENT_BOOL ? IR_BOOL : IR_REAL,
            .index = i,
            .name = entry->parameters.items[i].name,
        };
        value = apply(&lowering, value, scalar(&lowering, ir_add(graph, parameter)));
    }
    add_outputs(&lowering, value_is_distribution(value) ? sample(&lowering, value) : value, NULL);
    return lowering.lowered;
}
