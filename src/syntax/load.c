/* Reads and parses a program's modules, and pairs their signatures with their definitions. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "library/embedded_prelude.h"
#include "syntax/parse.h"
#include "syntax/program.h"
#include "syntax/resolve.h"

struct loader {
    struct work *work;
    struct map modules_by_path;
    LIST(struct module *) loading;
    definition_list definitions;
};

/* Returns an errno value. Nothing in here may escape, as a file is open. */
static int read_up_to(const char *path, char *bytes, size_t capacity, size_t *length)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return errno;
    *length = fread(bytes, 1, capacity, file);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    return error;
}

const struct source *program_read_file(struct work *work, const char *path, struct span asked_at)
{
    char *bytes = NEW_ARRAY(work, char, LIMIT_SOURCE_BYTES + 1);
    size_t length = 0;
    int error = read_up_to(path, bytes, LIMIT_SOURCE_BYTES + 1, &length);
    if (error == ENOMEM)
        work_stop(work, SPL_NO_MEMORY);
    if (error) {
        char reason[128] = "";
        strerror_r(error, reason, sizeof reason);
        fail(work, asked_at.source ? ERROR_IMPORT : ERROR_FILE, asked_at, NULL,
             "cannot read %s: %s", path, reason);
    }
    return source_new(work, path, bytes, length);
}

static struct module *load_module(struct loader *loader, const struct source *source, void **place);

static const char *beside(struct work *work, const char *file, const char *path)
{
    const char *slash = strrchr(file, '/');
    if (path[0] == '/' || !slash)
        return path;
    return text_format(work, "%.*s%s", (int)(slash + 1 - file), file, path);
}

static void **place_of_file(struct loader *loader, const char *path)
{
    char real[PATH_MAX];
    return map_place_of_name(loader->work, &loader->modules_by_path,
                             realpath(path, real) ? real : path);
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

static struct module *import(struct loader *loader, const struct ast *item)
{
    struct work *work = loader->work;
    if (item->kind == AST_IMPORT_LIBRARY)
        fail(work, ERROR_IMPORT, item->span,
             text_format(work, "a file of your own is named in quotes: import \"%s.spl\"",
                         item->name),
             "there is no bundled library named `%s`", item->name);
    if (loader->loading.count > LIMIT_IMPORT_DEPTH)
        fail_limit(work, item->span, NULL, "imports nest deeper than", LIMIT_IMPORT_DEPTH, "files");

    const char *path = beside(work, item->span.source->name, item->name);
    void **place = place_of_file(loader, path);
    struct module *module = *place;
    if (module && !module->is_loaded)
        fail_cycle(loader, module, item->span);
    return module ? module : load_module(loader, program_read_file(work, path, item->span), place);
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
    struct ast **part = item->kind == AST_SIGNATURE ? &definition->signature : &definition->body;
    if (*part)
        fail(
            loader->work, ERROR_NAME, name->span,
            text_format(loader->work, "the first is on line %u", span_position((*part)->span).line),
            item->kind == AST_SIGNATURE ? "`%s` has two signatures" : "`%s` is defined twice",
            name->name);
    *part = ast_child(item, 1);
    if (item->kind == AST_BINDING)
        definition->span = name->span;
}

/* In the prelude, a signature on its own declares a built-in. */
static void require_body(struct work *work, struct definition *definition,
                         const struct ast *last_item)
{
    int builtin = definition->module->is_bundled ? builtin_named(definition->name) : -1;
    if (builtin >= 0) {
        definition->builtin = (enum builtin)builtin;
        return;
    }
    struct spelling spelling = {.written = definition->name};
    for (size_t i = 0; i < definition->module->definitions.count; i++)
        if (definition->module->definitions.items[i]->body)
            spelling_consider(&spelling, definition->module->definitions.items[i]->name);
    bool is_last = last_item->span.end == definition->signature->span.end;
    fail(work, is_last ? ERROR_UNFINISHED : ERROR_NAME, definition->span,
         spelling_hint(work, &spelling, NULL), "`%s` has a signature but no definition",
         definition->name);
}

static void check_size(struct work *work, const struct source *source)
{
    if (source->length > LIMIT_SOURCE_BYTES)
        fail_limit(work, NO_SPAN, NULL, text_format(work, "%s is longer than", source->name),
                   LIMIT_SOURCE_BYTES, "bytes");
}

static struct module *load_module(struct loader *loader, const struct source *source, void **place)
{
    struct work *work = loader->work;
    check_size(work, source);
    struct module *module = NEW(work, struct module);
    *module = (struct module){.name = source->name, .is_bundled = source->is_bundled};
    *place = module;

    const struct ast *items = parse_file(work, source);
    PUSH(work, loader->loading, module);
    for (size_t i = 0; i < items->children.count; i++) {
        const struct ast *item = ast_child(items, i);
        if (item->kind == AST_IMPORT_FILE || item->kind == AST_IMPORT_LIBRARY)
            PUSH(work, module->imports, import(loader, item));
        else
            declare(loader, module, item);
    }
    loader->loading.count--;

    for (size_t i = 0; i < module->definitions.count; i++)
        if (!module->definitions.items[i]->body)
            require_body(work, module->definitions.items[i], LAST(items->children));
    module->is_loaded = true;
    return module;
}

struct program *program_load(struct work *work, struct input input)
{
    struct loader loader = {.work = work};
    struct program *program = NEW(work, struct program);

    struct source *prelude =
        source_new(work, "the prelude", embedded_prelude, strlen(embedded_prelude));
    prelude->is_bundled = true;
    void *unnamed = NULL;
    program->prelude = load_module(&loader, prelude, &unnamed);

    if (input.is_expression) {
        check_size(work, input.source);
        struct ast *body = parse_expression(work, input.source);
        program->main = NEW(work, struct module);
        program->main->name = input.source->name;
        program->expression = new_definition(&loader, program->main, "expression", body->span);
        program->expression->body = body;
    } else {
        program->main =
            load_module(&loader, input.source, place_of_file(&loader, input.source->name));
    }
    resolve_program(work, program, loader.definitions);
    return program;
}
