#include "plan/constant.h"

#include <math.h>
#include <string.h>

#include "base/diagnostic.h"
#include "plan/fragment.h"
#include "types/infer.h"

static bool is_argument_type(struct type *type)
{
    unsigned depth = 0;
    for (type = type_resolve(type); type->kind == TYPE_VECTOR; type = type_resolve(type->parts[0]))
        depth++;
    return depth <= MOST_ARGUMENT_LEVELS &&
           (type->kind == TYPE_REAL || type->kind == (depth ? TYPE_VARIABLE : TYPE_BOOL));
}

struct argument evaluate_constant(struct work *work, const char *name, const char *expression)
{
    struct source *source =
        source_new(work, text_format(work, "<%s>", name), expression, strlen(expression));
    const struct program *program =
        program_load(work, (struct input){source, .is_expression = true});
    infer_program(work, program);

    const struct definition *definition = program->expression;
    if (!is_argument_type(definition->scheme->type))
        fail(work, ERROR_ARGUMENT, definition->span, NULL,
             "%s must be a number, a Bool, a vector or a matrix, but this is `%s`", name,
             type_text(work, definition->scheme->type));

    const struct plan *plan =
        plan_new(work, entry_new(work, program, definition), NULL,
                 (struct lower_options){.is_argument = true}, (struct sampling){0});
    if (plan->lowered.reads_scan)
        fail(work, ERROR_ARGUMENT, definition->span, NULL,
             "%s must be a constant, but this depends on the time grid", name);
    const struct ir_graph *graph = plan->lowered.graph;
    struct shape shape = plan->lowered.shape;
    double *values = ir_table_new(work, shape_size(shape));
    fragment_evaluate(work, fragment_schedule(work, graph, graph->outputs), NULL, values);
    for (size_t i = 0; i < shape_size(shape); i++)
        if (isnan(values[i]))
            fail(work, ERROR_ARGUMENT, definition->span, NULL,
                 "%s must have a value, but this %s NaN", name, shape.depth ? "holds a" : "is");
    return (struct argument){true, shape,
                             shape.depth ? (union ir_cell){.table = values}
                                         : (union ir_cell){.number = *values}};
}
