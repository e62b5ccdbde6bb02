/* What the lexer's actions do: collect tokens, and refuse text that would be misread. */
#ifndef SPL_SYNTAX_SCANNER_H
#define SPL_SYNTAX_SCANNER_H

#include "syntax/token.h"

struct scanner {
    struct work *work;
    token_list tokens;
    struct span match;
    struct position position; /* of the match */
    unsigned last_token_line;
    struct span comment_opening;
    unsigned comment_depth;
};

/* Moves on to the next match, of `length` bytes. */
void scanner_advance(struct scanner *scanner, size_t length);

struct token *scanner_add(struct scanner *scanner, int kind);
void scanner_add_operator(struct scanner *scanner, int kind, enum builtin builtin);
void scanner_add_number(struct scanner *scanner, double number);
void scanner_add_name(struct scanner *scanner);
void scanner_add_field(struct scanner *scanner);
void scanner_add_square_bracket(struct scanner *scanner);
void scanner_add_end(struct scanner *scanner);
void scanner_skip_line_comment(struct scanner *scanner);

/* Fails with "`<the match>` <complaint>". */
_Noreturn void scanner_refuse(struct scanner *scanner, const char *complaint, const char *hint);
_Noreturn void scanner_refuse_character(struct scanner *scanner);

#endif
