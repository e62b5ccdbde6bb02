/* Top-level names: a module's own shadow its imports', and those shadow the prelude's. */
#include "base/diagnostic.h"
#include "syntax/program.h"

static bool is_exported(const struct definition *definition)
{
    return !definition->module->is_bundled || definition->name[0] != '_';
}

struct definition *module_find(const struct module *module, const char *name)
{
    struct definition *found = NULL;
    for (; module && !found; module = module->below)
        found = map_find_name(&module->by_name, name);
    return found;
}

definition_list module_definitions(struct work *work, const struct module *module)
{
    definition_list all =
        module->below ? module_definitions(work, module->below) : (definition_list){0};
    for (size_t i = 0; i < module->definitions.count; i++)
        PUSH(work, all, module->definitions.items[i]);
    return all;
}

static struct definition *find_exported(const struct module *module, const char *name)
{
    struct definition *definition = map_find_name(&module->by_name, name);
    return definition && is_exported(definition) ? definition : NULL;
}

struct definition *program_find(struct work *work, const struct program *program,
                                const struct module *module, const char *name, struct span span)
{
    struct definition *found = module_find(module, name);
    if (found)
        return found;
    for (size_t i = 0; i < module->imports.count; i++) {
        struct definition *imported = find_exported(module->imports.items[i], name);
        if (found && imported && found != imported)
            fail(work, ERROR_NAME, span, "rename one of them, or define the name in this file",
                 "`%s` is ambiguous: both %s and %s define it", name, found->module->name,
                 imported->module->name);
        found = found ? found : imported;
    }
    if (found)
        return found;
    return module->is_bundled ? map_find_name(&program->prelude->by_name, name)
                              : find_exported(program->prelude, name);
}

static void add_new_names(struct work *work, definition_list *visible, const struct module *module,
                          struct map *added)
{
    definition_list definitions = module_definitions(work, module);
    for (size_t i = 0; i < definitions.count; i++) {
        struct definition *definition = definitions.items[i];
        if (!is_exported(definition) || map_find_name(added, definition->name))
            continue;
        *map_place_of_name(work, added, definition->name) = definition;
        PUSH(work, *visible, definition);
    }
}

definition_list program_visible(struct work *work, const struct module *main_module,
                                const struct module *prelude)
{
    definition_list visible = {0};
    struct map added = {0};
    add_new_names(work, &visible, main_module, &added);
    for (size_t i = 0; i < main_module->imports.count; i++)
        add_new_names(work, &visible, main_module->imports.items[i], &added);
    add_new_names(work, &visible, prelude, &added);
    return visible;
}

static void suggest_from(const struct module *module, struct spelling *spelling)
{
    if (module->below)
        suggest_from(module->below, spelling);
    for (size_t i = 0; i < module->definitions.count; i++)
        if (is_exported(module->definitions.items[i]))
            spelling_consider(spelling, module->definitions.items[i]->name);
}

void program_suggest(const struct program *program, const struct module *module,
                     struct spelling *spelling)
{
    suggest_from(module, spelling);
    for (size_t i = 0; i < module->imports.count; i++)
        suggest_from(module->imports.items[i], spelling);
    suggest_from(program->prelude, spelling);
}
