#include "syntax/builtins.h"

#include <string.h>

static const struct builtin_info builtins[] = {
#define X(name, spelling, arity, family) {spelling, arity, FAMILY_##family},
    BUILTINS(X)
#undef X
};

const struct builtin_info *builtin_info(enum builtin builtin)
{
    return &builtins[builtin];
}

int builtin_named(const char *name)
{
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++)
        if (strcmp(builtins[i].spelling, name) == 0)
            return (int)i;
    return -1;
}
