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
    struct ast *signature; /* NULL if there is none */
    struct ast *body;      /* NULL for a built-in */
    enum builtin builtin;
    LIST(struct definition *) uses;
    struct scheme *scheme;
};

typedef LIST(struct definition *) definition_list;

struct module {
    const char *name;
    bool is_bundled;
    bool is_loaded; /* false while its imports are being loaded */
    LIST(struct module *) imports;
    definition_list definitions;
    struct map by_name;
};

struct program {
    struct module *prelude, *main;
    struct definition *expression; /* if the program was given as one */
    definition_list ordered;       /* each after those it uses */
};

/* Text to compile. Its name is the path that its imports start from. */
struct input {
    const struct source *source;
    bool is_expression;
};

const struct source *program_read_file(struct work *work, const char *path, struct span asked_at);

/* Parses the input with all that it imports, and resolves every name. */
struct program *program_load(struct work *work, struct input input);

/* What `name` means in `module`, or NULL. Fails, at `span`, if two imports define it. */
struct definition *program_find(struct work *work, const struct program *program,
                                const struct module *module, const char *name, struct span span);

/* Offers every name that `module` can see. */
void program_suggest(const struct program *program, const struct module *module,
                     struct spelling *spelling);

#endif
