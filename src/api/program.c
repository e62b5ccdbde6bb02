/* Programs: source text, compiled as far as its types. */
#include <string.h>

#include "api/handles.h"
#include "syntax/classify.h"
#include "syntax/files.h"
#include "syntax/flatten.h"
#include "types/infer.h"

/* What a caller asked to compile. A file has no text. */
struct request {
    const spl_program *base;
    bool needs_base;
    const char *name, *text;
    bool is_expression, is_file;
};

static void release(void *program)
{
    spl_program_free(program);
}

/* Takes a reference to the one of the base's layers that the new program is built on. */
static spl_program *hold_layer(struct work *work, const spl_program *base,
                               const struct program *layer)
{
    spl_program *held = (spl_program *)base; /* only its count of references changes */
    while (held && held->program != layer)
        held = held->below;
    if (held) {
        atomic_fetch_add(&held->references, 1);
        work_defer(work, &work->arena, release, held);
    }
    return held;
}

static void compile(struct work *work, struct request request, spl_program **out)
{
    require_pointers(work, request.name && (request.text || request.is_file) &&
                               (request.base || !request.needs_base) && out);
    struct input input = {
        .source = request.is_file
                      ? file_read(work, request.name, NO_SPAN)
                      : source_new(work, request.name, request.text, strlen(request.text)),
        .is_expression = request.is_expression,
        .is_file = request.is_file,
    };
    struct program *checked =
        program_extend(work, request.base ? request.base->program : NULL, input);
    infer_program(work, checked);
    for (const spl_diagnostic *warning = work->diagnostics->first; warning; warning = warning->next)
        *map_place_of_name(work, &checked->warnings, warning->text) = checked;

    spl_program *program = NEW(work, spl_program);
    program->program = checked;
    program->below = hold_layer(work, request.base, checked->below);
    atomic_init(&program->references, 1);
    program->arena = work_take_arena(work);
    *out = program;
}

static spl_status try_compile(spl_context *context, struct request request, spl_program **program)
{
    RETURN_STATUS_OF(context, compile(&context->work, request, program));
}

static bool has_warned(const struct program *program, const char *text)
{
    while (program && !map_find_name(&program->warnings, text))
        program = program->below;
    return program;
}

static void drop_known_warnings(struct diagnostics *diagnostics, const struct program *base)
{
    diagnostics->last = NULL;
    for (spl_diagnostic **link = &diagnostics->first; *link;) {
        if (has_warned(base, (*link)->text)) {
            *link = (*link)->next;
            diagnostics->count--;
        } else {
            diagnostics->last = *link;
            link = &(*link)->next;
        }
    }
}

static spl_status extend(spl_context *context, const spl_program *base, struct request request,
                         spl_program **program)
{
    request.base = base;
    request.needs_base = true;
    spl_status status = try_compile(context, request, program);
    if (status != SPL_BAD_CALL)
        drop_known_warnings(&context->diagnostics, base->program);
    return status;
}

spl_status spl_program_from_file(spl_context *context, const char *path, spl_program **program)
{
    return try_compile(context, (struct request){.name = path, .is_file = true}, program);
}

spl_status spl_program_from_string(spl_context *context, const char *name, const char *source,
                                   spl_program **program)
{
    return try_compile(context, (struct request){.name = name, .text = source}, program);
}

spl_status spl_program_from_expression(spl_context *context, const char *name,
                                       const char *expression, spl_program **program)
{
    struct request request = {.name = name, .text = expression, .is_expression = true};
    return try_compile(context, request, program);
}

spl_status spl_program_with_file(spl_context *context, const spl_program *base, const char *path,
                                 spl_program **program)
{
    return extend(context, base, (struct request){.name = path, .is_file = true}, program);
}

spl_status spl_program_with_string(spl_context *context, const spl_program *base, const char *name,
                                   const char *source, spl_program **program)
{
    return extend(context, base, (struct request){.name = name, .text = source}, program);
}

spl_status spl_program_with_expression(spl_context *context, const spl_program *base,
                                       const char *name, const char *expression,
                                       spl_program **program)
{
    struct request request = {.name = name, .text = expression, .is_expression = true};
    return extend(context, base, request, program);
}

static void write_source(struct work *work, const spl_program *program, const char *path,
                         const char **text)
{
    require_pointers(work, program && path && text);
    *text = context_lend(work, flatten_module(work, program->program->main, path));
}

spl_status spl_program_source(spl_context *context, const spl_program *program, const char *path,
                              const char **text)
{
    RETURN_STATUS_OF(context, write_source(&context->work, program, path, text));
}

static void classify(struct work *work, const char *text, spl_text_kind *kind)
{
    require_pointers(work, text && kind);
    classify_source(work, source_new(work, "<text>", text, strlen(text)), kind);
}

spl_status spl_classify_text(spl_context *context, const char *text, spl_text_kind *kind)
{
    RETURN_STATUS_OF(context, classify(&context->work, text, kind));
}

void spl_program_free(spl_program *program)
{
    if (program && atomic_fetch_sub(&program->references, 1) == 1)
        arena_free(program->arena);
}
