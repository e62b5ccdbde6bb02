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

struct argument constant_argument(struct work *work, const char *name, const char *expression)
{
    work->diagnostics->blames_argument = true;
    struct source *source =
        source_new(work, text_format(work, "<%s>", name), expression, strlen(expression));
    struct program *program = program_load(work, (struct input){source, .is_expression = true});
    infer_program(work, program);

    const struct definition *definition = program->expression;
    if (!is_argument_type(definition->scheme->type))
        fail(work, ERROR_ARGUMENT, definition->span, NULL,
             "%s must be a number, a Bool, a vector or a matrix, but this is `%s`", name,
             type_text(work, definition->scheme->type));

    const struct model *model = model_new(work, entry_new(work, program, definition), NULL,
                                          (struct lower_options){.is_argument = true});
    if (model->lowered.reads_scan)
        fail(work, ERROR_ARGUMENT, definition->span, NULL,
             "%s must be a constant, but this depends on the time grid", name);
    const struct ir_graph *graph = model->lowered.graph;
    struct shape shape = model->lowered.shape;
    double *values = ir_table_new(work, shape_size(shape));
    fragment_evaluate(work, fragment_schedule(work, graph, graph->outputs), NULL, values);
    for (size_t i = 0; i < shape_size(shape); i++)
        if (isnan(values[i]))
            fail(work, ERROR_ARGUMENT, definition->span, NULL,
                 "%s must have a value, but this %s NaN", name, shape.depth ? "holds a" : "is");
    return (struct argument){true, shape,
                             .value = shape.depth ? (union ir_cell){.table = values}
                                                  : (union ir_cell){.number = *values}};
}

const char *constant_noun(struct shape shape)
{
    if (shape.depth)
        return shape.depth == 1 ? "a vector" : "a matrix";
    return shape.element == ELEMENT_BOOL ? "a Bool" : "a number";
}

double constant_real(struct work *work, const char *name, const char *expression)
{
    struct argument argument = constant_argument(work, name, expression);
    if (argument.shape.depth || argument.shape.element == ELEMENT_BOOL)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "%s must be a number, not %s", name,
             constant_noun(argument.shape));
    return argument.value.number;
}
