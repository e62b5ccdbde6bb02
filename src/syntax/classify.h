/* Tells what kind of text was typed, and whether all of it has been. */
#ifndef SPL_SYNTAX_CLASSIFY_H
#define SPL_SYNTAX_CLASSIFY_H

#include "base/source.h"

/* Sets `*kind`, and then fails if the syntax is wrong or unfinished. */
void classify_source(struct work *work, const struct source *source, spl_text_kind *kind);

#endif
