/* What it takes for a definition to be run: named plain parameters, and a result made of numbers.
 */
#ifndef SPL_TYPES_ENTRY_H
#define SPL_TYPES_ENTRY_H

#include "syntax/program.h"
#include "types/type.h"

struct parameter {
    const char *name;
    enum element element; /* ELEMENT_ANY if the definition accepts either */
};

struct entry {
    const struct program *program;
    const struct definition *definition;
    LIST(struct parameter) parameters;
};

/* Fails if a parameter is of a type that no argument can have. */
struct entry *entry_new(struct work *work, const struct program *program,
                        const struct definition *definition);

/* Applies the entry to arguments of these types, one for each parameter, and checks the result.
 * Returns whether it is a distribution. */
bool entry_check(struct work *work, const struct entry *entry, const enum element *arguments);

#endif
