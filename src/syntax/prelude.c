#include "syntax/prelude.h"

#include <string.h>

#include "library/embedded_prelude.h"
#include "syntax/parse.h"

/* A name in column 1 starts an item, and a signature stands just above its definition. */
struct module *prelude_new(struct work *work, const struct module *earlier)
{
    static const struct source source = {"the prelude", embedded_prelude,
                                         sizeof embedded_prelude - 1, .is_bundled = true};
    struct module *module = NEW(work, struct module);
    *module = (struct module){
        .name = source.name, .is_bundled = true, .is_prelude = true, .is_loaded = true};

    struct definition *current = NULL;
    for (uint32_t begin = 0, end = 0; begin < source.length; begin = end + 1) {
        const char *line = source.text + begin;
        end = begin + (uint32_t)strcspn(line, "\n");
        if (*line == '-' || *line == '\n')
            continue;
        const char *name = *line == ' ' ? NULL : text_copy(work, line, strcspn(line, " \n"));
        if (!current || (name && strcmp(name, current->name) != 0)) {
            current = NEW(work, struct definition);
            *current =
                (struct definition){.name = name, .module = module, .unparsed = {&source, begin}};
            PUSH(work, module->definitions, current);
            *map_place_of_name(work, &module->by_name, name) = current;
        }
        current->unparsed.end = end;
    }
    for (size_t i = 0; earlier && i < module->definitions.count; i++) {
        struct definition *shared = earlier->definitions.items[i];
        if (!shared->unparsed.source)
            *map_place_of_name(work, &module->by_name, shared->name) =
                module->definitions.items[i] = shared;
    }
    return module;
}

void prelude_parse(struct work *work, struct definition *definition)
{
    const struct ast *items = parse_items(work, definition->unparsed);
    definition->unparsed = NO_SPAN;
    for (size_t i = 0; i < items->children.count; i++)
        definition_take(definition, ast_child(items, i));

    /* A signature on its own declares a built-in. */
    int builtin = definition->body ? 0 : builtin_named(definition->name);
    if (builtin < 0)
        fail(work, ERROR_INTERNAL, definition->span, NULL, "`%s` is no built-in", definition->name);
    definition->builtin = (enum builtin)builtin;
}
