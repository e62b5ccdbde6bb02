/* Tokens, as the lexer makes them and the layout rule completes them. Kinds come from parser.h. */
#ifndef SPL_SYNTAX_TOKEN_H
#define SPL_SYNTAX_TOKEN_H

#include "base/source.h"
#include "syntax/builtins.h"

struct token {
    int kind;
    struct span span; /* empty if the layout rule made the token */
    unsigned column;
    bool starts_line;
    bool follows_space;
    double number;
    enum builtin builtin;
};

/* The last token is TOKEN_END. */
typedef LIST(struct token) token_list;

token_list lex(struct work *work, struct span lines);

/* Makes blocks explicit, with TOKEN_OPEN, ';' and TOKEN_CLOSE. In a lone expression, column 1
 * starts no new item. */
token_list layout_apply(struct work *work, token_list tokens, bool is_expression);

bool token_ends_operand(const struct token *token);
bool token_is_operator(const struct token *token);

#endif
