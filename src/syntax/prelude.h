/* The prelude is parsed a definition at a time, so a program pays only for those that it reaches.
 */
#ifndef SPL_SYNTAX_PRELUDE_H
#define SPL_SYNTAX_PRELUDE_H

#include "syntax/program.h"

/* A module whose definitions have their names and their `unparsed` text, and nothing more. */
/* It shares those definitions that `earlier`, which may be NULL, has parsed. */
struct module *prelude_new(struct work *work, const struct module *earlier);

void prelude_parse(struct work *work, struct definition *definition);

#endif
