/* A program: its modules, their definitions, and what each name means. */
#ifndef SPL_SYNTAX_PROGRAM_H
#define SPL_SYNTAX_PROGRAM_H

#include "base/map.h"
#include "base/spelling.h"
#include "syntax/ast.h"

struct definition {
    const char *name;
    struct span span;
    size_t index; /* in the program's order */
    const struct module *module;
    struct span unparsed;  /* the text of one of the prelude's, until the program reaches it */
    struct ast *signature; /* NULL if there is none */
    struct ast *body;      /* NULL for a built-in */
    const struct ast *signature_item, *body_item;
    enum builtin builtin;
    LIST(struct definition *) uses;
    struct scheme *scheme;
};

typedef LIST(struct definition *) definition_list;

/* One text of a module. A file is one piece, and each extension of a program adds another. */
struct piece {
    const struct source *source;
    const struct ast *items;
    bool is_file;
};

/* A program is in layers, so that extending it need not compile it all again. A layer never changes
 * once it is checked, and gives no name of those below it a new meaning. Only the lowest imports.
 */
struct module {
    const char *name;
    const struct module *below; /* the main module's earlier pieces and definitions, or NULL */
    bool is_main;
    bool is_bundled; /* the prelude, or a library that is imported by its name */
    bool is_prelude;
    bool is_loaded; /* false while its imports are being loaded */
    LIST(struct piece) pieces;
    LIST(struct module *) imports;
    definition_list definitions;
    struct map by_name;
};

struct program {
    const struct program *below; /* it must outlive this one */
    struct module *prelude, *main;
    struct definition *expression;               /* if the program was given as one */
    definition_list ordered;                     /* this layer's, each after those it uses */
    size_t definition_count, tokens, type_steps; /* with those of the layers below */
    struct map imported; /* each imported file's source, by the path that named it */
    struct map warnings; /* the texts of those that compiling this layer gave */
};

/* Text to compile. Its name is the path that its imports start from. */
struct input {
    const struct source *source;
    bool is_expression;
    bool is_file;
};

/* Parses the input with all that it imports, and resolves every name. */
struct program *program_load(struct work *work, struct input input);

/* The same, for the input on top of `base`, which may be NULL. The result may have a layer of it
 * below. A definition replaces the base's one of that name, and a file replaces its earlier self.
 */
struct program *program_extend(struct work *work, const struct program *base, struct input input);

/* A program of all the prelude's definitions. Any other has parsed only those that it reaches. */
struct program *program_of_prelude(struct work *work);

/* Its own definition of that name in any layer, or NULL. */
struct definition *module_find(const struct module *module, const char *name);
/* Those of all its layers. */
definition_list module_definitions(struct work *work, const struct module *module);

/* Whether the item, of one of the module's pieces, has not been replaced. */
bool program_keeps(const struct module *module, const struct ast *item);

/* What `name` means in `module`, or NULL. Fails, at `span`, if two imports define it. */
struct definition *program_find(struct work *work, const struct program *program,
                                const struct module *module, const char *name, struct span span);

/* What the main module can see: its own definitions, then its imports', then the prelude's. */
definition_list program_visible(struct work *work, const struct module *main_module,
                                const struct module *prelude);

/* Offers every name that `module` can see. */
void program_suggest(const struct program *program, const struct module *module,
                     struct spelling *spelling);

/* Makes the item its signature or its body. */
void definition_take(struct definition *definition, const struct ast *item);

/* Its name and parameters, as they are written. */
const char *definition_usage(struct work *work, const struct definition *definition);
const char *definition_comment(struct work *work, const struct definition *definition);
/* Both of those on one line, for a hint. */
const char *definition_manual(struct work *work, const struct definition *definition);

/* What the expression that owns the span `site` names or calls, or NULL. */
const struct definition *definition_called_at(const struct program *program,
                                              const struct span *site);

#endif
