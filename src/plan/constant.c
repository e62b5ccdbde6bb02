#include "plan/constant.h"

#include <math.h>
#include <string.h>

#include "base/diagnostic.h"
#include "plan/plan.h"
#include "types/infer.h"

struct constant evaluate_constant(struct work *work, const char *name, const char *expression)
{
    struct source *source =
        source_new(work, text_format(work, "<%s>", name), expression, strlen(expression));
    const struct program *program =
        program_load(work, (struct input){source, .is_expression = true});
    infer_program(work, program);

    const struct definition *definition = program->expression;
    struct type *type = type_resolve(definition->scheme->type);
    if (type->kind != TYPE_REAL && type->kind != TYPE_BOOL)
        fail(work, ERROR_ARGUMENT, definition->span, NULL,
             "%s must be a number or a Bool, but this is `%s`", name, type_text(work, type));

    const struct plan *plan =
        plan_new(work, entry_new(work, program, definition), NULL, OPTIMISE_NOTHING);
    if (plan->lowered.reads_scan)
        fail(work, ERROR_ARGUMENT, definition->span, NULL,
             "%s must be a constant, but this depends on the time grid", name);
    struct ir_machine *machine =
        binding_machine(work, plan_bind(work, plan, (struct ir_environment){0}, INFINITY), 1);
    ir_machine_run(machine);
    double number = ir_machine_result(machine, 0)->number;
    if (isnan(number))
        fail(work, ERROR_ARGUMENT, definition->span, NULL, "%s must have a value, but this is NaN",
             name);
    return (struct constant){type_element(type), number};
}
