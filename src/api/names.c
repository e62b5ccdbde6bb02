/* Lists of names, with their types and comments. */
#include "api/handles.h"
#include "syntax/comments.h"
#include "types/describe.h"
#include "types/infer.h"

struct name {
    const char *name, *comment, *heading, *usage, *file;
    struct description description;
    spl_origin origin;
    unsigned line;
};

/* It holds copies, so it outlives its program. */
struct spl_names {
    struct arena arena;
    LIST(struct name) names;
};

static struct name name_of(struct work *work, const struct program *program,
                           const struct definition *definition, const char *heading)
{
    bool is_expression = definition == program->expression;
    return (struct name){
        .name = is_expression ? "" : text_format(work, "%s", definition->name),
        .comment = definition_comment(work, definition),
        .heading = heading,
        .usage = is_expression ? "" : definition_usage(work, definition),
        .file = text_format(work, "%s", definition->span.source->name),
        .description = describe_definition(work, definition),
        .origin = definition->module->is_main      ? SPL_ORIGIN_PROGRAM
                  : definition->module->is_prelude ? SPL_ORIGIN_PRELUDE
                  : definition->module->is_bundled ? SPL_ORIGIN_LIBRARY
                                                   : SPL_ORIGIN_IMPORT,
        .line = span_position(definition->span).line,
    };
}

static void make_list(struct work *work, const struct program *program, definition_list definitions,
                      spl_names **out)
{
    spl_names *list = NEW(work, spl_names);
    struct heading heading = {0};
    for (size_t i = 0; i < definitions.count; i++) {
        heading = comment_heading(work, definitions.items[i]->span, heading);
        PUSH(work, list->names, name_of(work, program, definitions.items[i], heading.text));
    }
    list->arena = work_take_arena(work);
    *out = list;
}

static void list_names(struct work *work, const spl_program *program, spl_names **out)
{
    require_pointers(work, program && out);
    struct program *library = program_of_prelude(work);
    infer_program(work, library);
    make_list(work, program->program,
              program_visible(work, program->program->main, library->prelude), out);
}

spl_status spl_program_list_names(spl_context *context, const spl_program *program,
                                  spl_names **names)
{
    RETURN_STATUS_OF(context, list_names(&context->work, program, names));
}

static void describe_expression(struct work *work, const spl_program *program, spl_names **out)
{
    require_pointers(work, program && out);
    struct definition *expression = program->program->expression;
    if (!expression)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "this program has no expression");
    struct definition *named = expression->body->definition;
    make_list(work, program->program, (definition_list){named ? &named : &expression, 1}, out);
}

spl_status spl_program_describe_expression(spl_context *context, const spl_program *program,
                                           spl_names **names)
{
    RETURN_STATUS_OF(context, describe_expression(&context->work, program, names));
}

void spl_names_free(spl_names *names)
{
    if (names)
        arena_free(names->arena);
}

size_t spl_names_count(const spl_names *names)
{
    return names ? names->names.count : 0;
}

#define NAME_GETTER(result, getter, field, absent) \
    result spl_names_##getter(const spl_names *names, size_t index) \
    { \
        return index < spl_names_count(names) ? names->names.items[index].field : (absent); \
    }

NAME_GETTER(const char *, name, name, NULL)
NAME_GETTER(const char *, type, description.type, NULL)
NAME_GETTER(bool, is_lifted, description.is_lifted, false)
NAME_GETTER(spl_form, form, description.form, SPL_FORM_NONE)
NAME_GETTER(const char *, comment, comment, NULL)
NAME_GETTER(const char *, heading, heading, NULL)
NAME_GETTER(const char *, usage, usage, NULL)
NAME_GETTER(spl_origin, origin, origin, SPL_ORIGIN_NONE)
NAME_GETTER(const char *, file, file, NULL)
NAME_GETTER(unsigned, line, line, 0)

const char *spl_closest_name(const char *name, const char *const *candidates)
{
    struct spelling spelling = {.written = name};
    for (; name && candidates && *candidates; candidates++)
        spelling_consider(&spelling, *candidates);
    return spelling.closest;
}
