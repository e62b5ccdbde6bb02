#include "syntax/prelude.h"

#include "library/embedded_prelude.h"
#include "syntax/parse.h"

static const struct item {
    const char *name;
    uint32_t begin, end;
} items[] = {
#include "library/prelude_index.h"
};

struct module *prelude_new(struct work *work, const struct module *earlier)
{
    static const struct source source = {"the prelude", embedded_prelude,
                                         sizeof embedded_prelude - 1, .is_bundled = true};
    struct module *module = NEW(work, struct module);
    *module = (struct module){
        .name = source.name, .is_bundled = true, .is_prelude = true, .is_loaded = true};

    struct definition *definitions = NEW_ARRAY(work, struct definition, COUNT_OF(items));
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        struct definition *definition = earlier ? earlier->definitions.items[i] : NULL;
        /* Only one that has been parsed can be shared. */
        if (!definition || definition->unparsed.source) {
            definition = &definitions[i];
            definition->name = items[i].name;
            definition->module = module;
            definition->unparsed = (struct span){&source, items[i].begin, items[i].end};
        }
        PUSH(work, module->definitions, definition);
        *map_place_of_name(work, &module->by_name, definition->name) = definition;
    }
    return module;
}

void prelude_parse(struct work *work, struct definition *definition)
{
    const struct ast *parsed = parse_items(work, definition->unparsed);
    definition->unparsed = NO_SPAN;
    for (size_t i = 0; i < parsed->children.count; i++)
        definition_take(definition, ast_child(parsed, i));

    /* A signature on its own declares a built-in. */
    int builtin = definition->body ? 0 : builtin_named(definition->name);
    if (builtin < 0)
        fail(work, ERROR_INTERNAL, definition->span, NULL, "`%s` is no built-in", definition->name);
    definition->builtin = (enum builtin)builtin;
}
