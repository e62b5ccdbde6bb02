/* What it takes for a definition to be run: named plain parameters, and a result made of numbers.
 */
#ifndef SPL_TYPES_ENTRY_H
#define SPL_TYPES_ENTRY_H

#include "syntax/dates.h"
#include "syntax/program.h"
#include "types/type.h"

enum { MOST_ARGUMENT_LEVELS = 2 };

/* What an argument is, apart from its values. */
struct shape {
    enum element element;
    unsigned depth; /* 1 for a vector, and 2 for a matrix */
    size_t lengths[MOST_ARGUMENT_LEVELS];
};

/* How many numbers it holds. */
static inline size_t shape_size(struct shape shape)
{
    return (shape.depth > 0 ? shape.lengths[0] : 1) * (shape.depth > 1 ? shape.lengths[1] : 1);
}

struct parameter {
    const char *name;
    enum element element; /* ELEMENT_ANY if the definition accepts either */
    unsigned least_depth, most_depth;
    unsigned usual_depth; /* what it has when all that is open defaults to plain */
};

struct entry {
    const struct program *program;
    const struct definition *definition;
    LIST(struct parameter) parameters;
    enum date_use *date_uses; /* of each */
};

/* Fails if a parameter is of a type that no argument can have. */
struct entry *entry_new(struct work *work, const struct program *program,
                        const struct definition *definition);

/* Applies the entry to arguments of these shapes, one for each parameter, and checks the result.
 * Returns whether it is a distribution. */
bool entry_check(struct work *work, const struct entry *entry, const struct shape *arguments,
                 bool may_give_traces);

#endif
