/* Which part of a program an extension can keep, so that a prompt does not compile all its
 * definitions again for each new one. */
#include "syntax/layers.h"

/* Each layer is this many times as long as the next. So there are few, and a text is compiled again
 * only when its layer has grown by half. */
enum { LEAST_RATIO = 2 };

static size_t length_of_layer(const struct module *module)
{
    size_t length = 0;
    for (size_t i = 0; i < module->pieces.count; i++)
        length += module->pieces.items[i].source->length;
    return length;
}

static bool is_from_outside(const struct program *program, const char *name)
{
    for (size_t i = 0; i < program->main->imports.count; i++)
        if (module_find(program->main->imports.items[i], name))
            return true;
    return module_find(program->prelude, name);
}

/* The highest layer in which the item changes the meaning of no name, or NULL. */
static const struct program *unaffected_by(const struct program *program, const struct ast *item)
{
    if (ast_is_import(item))
        return NULL;
    const char *name = ast_child(item, 0)->name;
    if (is_from_outside(program, name))
        return NULL;
    while (program && module_find(program->main, name))
        program = program->below;
    return program;
}

const struct program *layers_keep(const struct program *base, const struct piece *added)
{
    const struct program *kept = base && base->expression ? base->below : base;
    if (!added)
        return kept;
    for (size_t i = 0; kept && i < added->items->children.count; i++)
        kept = unaffected_by(kept, ast_child(added->items, i));
    if (!kept || added->is_file)
        return NULL;
    size_t length = added->source->length;
    for (; base != kept; base = base->below)
        length += length_of_layer(base->main);
    for (; kept && length_of_layer(kept->main) <= LEAST_RATIO * length; kept = kept->below)
        length += length_of_layer(kept->main);
    return kept;
}
