/* Dates that are not written as the language's are, and would be read as arithmetic. */
#ifndef SPL_SYNTAX_LOOKALIKE_H
#define SPL_SYNTAX_LOOKALIKE_H

#include "syntax/token.h"

/* Fails if such a date starts with `number`, which follows the tokens `before`. */
void lookalike_refuse_date(struct work *work, struct span number, token_list before);

#endif
