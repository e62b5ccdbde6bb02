/* A definition's type, for people to read. */
#ifndef SPL_TYPES_DESCRIBE_H
#define SPL_TYPES_DESCRIBE_H

#include "syntax/program.h"

struct description {
    const char *type;
    bool is_lifted;
    spl_form form;
};

struct description describe_definition(struct work *work, const struct definition *definition);

#endif
