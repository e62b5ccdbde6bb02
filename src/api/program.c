/* Programs: source text, compiled as far as its types. */
#include <string.h>

#include "api/handles.h"
#include "types/infer.h"

static void compile(struct work *work, struct input input, spl_program **out)
{
    spl_program *program = NEW(work, spl_program);
    program->program = program_load(work, input);
    infer_program(work, program->program);
    atomic_init(&program->references, 1);
    program->arena = work_take_arena(work);
    *out = program;
}

static void compile_file(struct work *work, const char *path, spl_program **out)
{
    require_pointers(work, path && out);
    compile(work, (struct input){.source = program_read_file(work, path, NO_SPAN)}, out);
}

static void compile_text(struct work *work, const char *name, const char *text, bool is_expression,
                         spl_program **out)
{
    require_pointers(work, name && text && out);
    compile(work, (struct input){source_new(work, name, text, strlen(text)), is_expression}, out);
}

spl_status spl_program_from_file(spl_context *context, const char *path, spl_program **program)
{
    RETURN_STATUS_OF(context, compile_file(&context->work, path, program));
}

spl_status spl_program_from_string(spl_context *context, const char *name, const char *source,
                                   spl_program **program)
{
    RETURN_STATUS_OF(context, compile_text(&context->work, name, source, false, program));
}

spl_status spl_program_from_expression(spl_context *context, const char *name,
                                       const char *expression, spl_program **program)
{
    RETURN_STATUS_OF(context, compile_text(&context->work, name, expression, true, program));
}

void spl_program_free(spl_program *program)
{
    if (program && atomic_fetch_sub(&program->references, 1) == 1)
        arena_free(program->arena);
}
