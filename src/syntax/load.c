/* Reads and parses a program's modules, and pairs their signatures with their definitions. */
#include <string.h>

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "library/embedded_calendars.h"
#include "library/embedded_contracts.h"
#include "syntax/files.h"
#include "syntax/layers.h"
#include "syntax/parse.h"
#include "syntax/prelude.h"
#include "syntax/program.h"
#include "syntax/resolve.h"

struct loader {
    struct work *work;
    struct program *program;
    const struct map *already_read; /* the base's imported files; NULL to read them again */
    struct map modules_by_path, libraries_by_name;
    LIST(struct module *) loading;
    definition_list definitions;
    size_t imports, imported_bytes;
};

static struct module *load_module(struct loader *loader, const struct source *source, void **place);

static void **place_of_file(struct loader *loader, const char *path)
{
    return map_place_of_name(loader->work, &loader->modules_by_path,
                             file_real_path(loader->work, path));
}

static _Noreturn void fail_cycle(struct loader *loader, const struct module *again,
                                 struct span span)
{
    struct text cycle = {.work = loader->work};
    for (size_t i = 0; i < loader->loading.count; i++)
        if (cycle.length || loader->loading.items[i] == again)
            text_add(&cycle, "%s -> ", loader->loading.items[i]->name);
    fail(loader->work, ERROR_IMPORT, span, "move what they share into a file of its own",
         "the imports form a cycle: %s%s", text_string(&cycle), again->name);
}

static struct module *import_library(struct loader *loader, const struct ast *item)
{
    static const struct source libraries[] = {
        {"calendars", embedded_calendars, sizeof embedded_calendars - 1, .is_bundled = true},
        {"contracts", embedded_contracts, sizeof embedded_contracts - 1, .is_bundled = true},
    };
    struct work *work = loader->work;
    struct spelling spelling = {.written = item->name};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        if (strcmp(libraries[i].name, item->name) == 0) {
            void **place = map_place_of_name(work, &loader->libraries_by_name, item->name);
            return *place ? *place : load_module(loader, &libraries[i], place);
        }
        spelling_consider(&spelling, libraries[i].name);
    }
    const char *quote =
        text_format(work, "a file of your own is named in quotes: import \"%s.spl\"", item->name);
    fail(work, ERROR_IMPORT, item->span, spelling_hint(work, &spelling, quote),
         "there is no bundled library named `%s`", item->name);
}

static struct module *import(struct loader *loader, const struct ast *item)
{
    struct work *work = loader->work;
    if (++loader->imports > LIMIT_IMPORTS)
        fail_limit(work, item->span, NULL, "the program has more than", LIMIT_IMPORTS, "imports");
    if (item->kind == AST_IMPORT_LIBRARY)
        return import_library(loader, item);
    if (loader->loading.count > LIMIT_IMPORT_DEPTH)
        fail_limit(work, item->span, NULL, "imports nest deeper than", LIMIT_IMPORT_DEPTH, "files");

    const char *path = file_beside(work, item->span.source->name, item->name);
    const struct source *known =
        loader->already_read ? map_find_name(loader->already_read, path) : NULL;
    void **place = place_of_file(loader, known ? known->name : path);
    struct module *module = *place;
    if (module && !module->is_loaded)
        fail_cycle(loader, module, item->span);
    if (!module) {
        const struct source *source =
            known ? source_copy(work, known) : file_read(work, path, item->span);
        if ((loader->imported_bytes += source->length) > LIMIT_IMPORTED_BYTES)
            fail_limit(work, item->span, NULL, "together, the imported files are longer than",
                       LIMIT_IMPORTED_BYTES, "bytes");
        module = load_module(loader, source, place);
    }
    *map_place_of_name(work, &loader->program->imported, path) =
        (void *)module->pieces.items[0].source;
    return module;
}

static struct definition *new_definition(struct loader *loader, const struct module *module,
                                         const char *name, struct span span)
{
    struct definition *definition = NEW(loader->work, struct definition);
    *definition = (struct definition){.name = name, .span = span, .module = module};
    PUSH(loader->work, loader->definitions, definition);
    return definition;
}

static void declare(struct loader *loader, struct module *module, const struct ast *item)
{
    const struct ast *name = ast_child(item, 0);
    void **place = map_place_of_name(loader->work, &module->by_name, name->name);
    if (!*place) {
        *place = new_definition(loader, module, name->name, name->span);
        PUSH(loader->work, module->definitions, *place);
    }
    struct definition *definition = *place;
    const struct ast *part = item->kind == AST_SIGNATURE ? definition->signature : definition->body;
    if (part && part->span.source == item->span.source)
        fail(loader->work, ERROR_NAME, name->span,
             text_format(loader->work, "the first is on line %u", span_position(part->span).line),
             item->kind == AST_SIGNATURE ? "`%s` has two signatures" : "`%s` is defined twice",
             name->name);
    definition_take(definition, item);
}

bool program_keeps(const struct module *module, const struct ast *item)
{
    if (ast_is_import(item))
        return true;
    const struct definition *definition = map_find_name(&module->by_name, ast_child(item, 0)->name);
    return item == definition->signature_item || item == definition->body_item;
}

static _Noreturn void fail_no_body(struct work *work, const struct definition *definition)
{
    struct spelling spelling = {.written = definition->name};
    definition_list others = module_definitions(work, definition->module);
    for (size_t i = 0; i < others.count; i++)
        if (others.items[i]->body)
            spelling_consider(&spelling, others.items[i]->name);
    const struct ast *items = LAST(definition->module->pieces).items;
    bool is_last = items->children.count && LAST(items->children) == definition->signature_item;
    fail(work, is_last ? ERROR_UNFINISHED : ERROR_NAME, definition->span,
         spelling_hint(work, &spelling, NULL), "`%s` has a signature but no definition",
         definition->name);
}

static struct piece parse_piece(struct work *work, const struct source *source, bool is_file)
{
    file_check_size(work, source);
    return (struct piece){source, parse_file(work, source), is_file};
}

/* Loads the imports and declares the definitions of all the module's pieces. */
static void fill_module(struct loader *loader, struct module *module)
{
    struct work *work = loader->work;
    PUSH(work, loader->loading, module);
    for (size_t piece = 0; piece < module->pieces.count; piece++) {
        const struct ast *items = module->pieces.items[piece].items;
        for (size_t i = 0; i < items->children.count; i++) {
            if (ast_is_import(ast_child(items, i)))
                PUSH(work, module->imports, import(loader, ast_child(items, i)));
            else
                declare(loader, module, ast_child(items, i));
        }
    }
    loader->loading.count--;

    for (size_t i = 0; i < module->definitions.count; i++)
        if (!module->definitions.items[i]->body)
            fail_no_body(work, module->definitions.items[i]);
    module->is_loaded = true;
}

static struct module *load_module(struct loader *loader, const struct source *source, void **place)
{
    struct module *module = NEW(loader->work, struct module);
    *module = (struct module){.name = source->name, .is_bundled = source->is_bundled};
    *place = module;
    PUSH(loader->work, module->pieces, parse_piece(loader->work, source, true));
    fill_module(loader, module);
    return module;
}

static bool is_superseded(struct work *work, const struct module *module, struct piece piece,
                          struct input input)
{
    if (piece.is_file && input.is_file &&
        strcmp(file_real_path(work, piece.source->name),
               file_real_path(work, input.source->name)) == 0)
        return true;
    for (size_t i = 0; i < piece.items->children.count; i++)
        if (program_keeps(module, ast_child(piece.items, i)))
            return false;
    return !piece.is_file;
}

/* Checking writes into the tree, so the texts of the layers that are not kept are parsed anew. */
static void inherit_pieces(struct work *work, struct module *module, const struct module *base,
                           struct input input)
{
    if (!base || base == module->below)
        return;
    inherit_pieces(work, module, base->below, input);
    for (size_t i = 0; i < base->pieces.count; i++) {
        struct piece piece = base->pieces.items[i];
        if (!is_superseded(work, base, piece, input))
            PUSH(work, module->pieces,
                 parse_piece(work, source_copy(work, piece.source), piece.is_file));
    }
}

static bool has_import(const struct ast *items)
{
    for (size_t i = 0; i < items->children.count; i++)
        if (ast_is_import(ast_child(items, i)))
            return true;
    return false;
}

/* Starts the program where the layer below it ends. */
static void build_on(struct work *work, struct program *program, const struct program *below)
{
    program->below = below;
    program->main->below = below->main;
    program->main->imports = below->main->imports;
    program->imported = below->imported;
    program->definition_count = below->definition_count;
    program->type_steps = below->type_steps;
    work->tokens += below->tokens;
}

static void load_main(struct loader *loader, const struct program *base, struct input input)
{
    struct work *work = loader->work;
    struct program *program = loader->program;
    struct module *module = program->main = NEW(work, struct module);
    *module = (struct module){.name = input.source->name, .is_main = true};
    struct piece added = {0};
    if (!input.is_expression) {
        *place_of_file(loader, module->name) = module;
        added = parse_piece(work, input.source, input.is_file);
    }
    const struct program *below = layers_keep(base, added.items ? &added : NULL);
    if (below)
        build_on(work, program, below);
    program->prelude = prelude_new(work, below ? below->prelude : NULL);
    inherit_pieces(work, module, base ? base->main : NULL, input);
    if (added.items)
        PUSH(work, module->pieces, added);
    /* Editing a file must not change what the next expression means until that is asked for. */
    if (base && !input.is_file && (!added.items || !has_import(added.items)))
        loader->already_read = &base->imported;
    fill_module(loader, module);
    program->tokens = work->tokens;
}

struct program *program_extend(struct work *work, const struct program *base, struct input input)
{
    struct program *program = NEW(work, struct program);
    struct loader loader = {.work = work, .program = program};
    load_main(&loader, base, input);
    if (input.is_expression) {
        file_check_size(work, input.source);
        struct ast *body = parse_expression(work, input.source);
        program->expression = new_definition(&loader, program->main, "expression", body->span);
        program->expression->body = body;
    }
    resolve_program(work, program, loader.definitions);
    return program;
}

struct program *program_load(struct work *work, struct input input)
{
    return program_extend(work, NULL, input);
}

struct program *program_of_prelude(struct work *work)
{
    struct program *program = NEW(work, struct program);
    program->main = program->prelude = prelude_new(work, NULL);
    for (size_t i = 0; i < program->prelude->definitions.count; i++)
        prelude_parse(work, program->prelude->definitions.items[i]);
    resolve_program(work, program, program->prelude->definitions);
    return program;
}
