/* Text to syntax tree. */
#ifndef SPL_SYNTAX_PARSE_H
#define SPL_SYNTAX_PARSE_H

#include "base/diagnostic.h"
#include "syntax/ast.h"
#include "syntax/token.h"

/* An AST_LIST of imports, signatures and bindings. */
struct ast *parse_items(struct work *work, struct span lines);
struct ast *parse_file(struct work *work, const struct source *source);
struct ast *parse_expression(struct work *work, const struct source *source);

/* The rest is for the generated parser. */
struct parser {
    struct work *work;
    token_list tokens;
    size_t taken;
    struct ast *tree;
};

/* Explains why the token last taken does not fit. */
_Noreturn void parser_fail(struct parser *parser);

/* Fails if the span is `and` or `or`, with the operator to write instead. */
void parser_refuse_logical_word(struct work *work, enum diagnostic_kind kind, struct span span);

#endif
