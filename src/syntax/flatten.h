/* A module of several pieces, written as one file. */
#ifndef SPL_SYNTAX_FLATTEN_H
#define SPL_SYNTAX_FLATTEN_H

#include "syntax/program.h"

/* The pieces as they were written, less the items that were replaced, for a file at `path`. */
const char *flatten_module(struct work *work, const struct module *module, const char *path);

#endif
