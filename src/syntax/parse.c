#include "syntax/parse.h"

#include <string.h>

#include "parser.h"

static struct ast *parse(struct work *work, struct span lines, bool is_expression)
{
    struct parser parser = {.work = work,
                            .tokens = layout_apply(work, lex(work, lines), is_expression)};
    grammar_parse(&parser);
    return parser.tree;
}

struct ast *parse_items(struct work *work, struct span lines)
{
    return parse(work, lines, false);
}

struct ast *parse_file(struct work *work, const struct source *source)
{
    return parse_items(work, span_of_source(source));
}

struct ast *parse_expression(struct work *work, const struct source *source)
{
    return parse(work, span_of_source(source), true);
}

static bool is_invisible(const struct token *token)
{
    return token->span.begin == token->span.end;
}

static bool is_start(const struct token *token)
{
    return token->kind == TOKEN_FILE || token->kind == TOKEN_EXPRESSION;
}

static const struct token *line_start(const struct token *token)
{
    while (!token->starts_line && !is_start(token))
        token--;
    return token;
}

static const char *indentation_hint(const struct token *token)
{
    const struct token *first = line_start(token);
    if (is_start(first) || is_start(first - 1) || first[-1].kind == ';' ||
        first[-1].kind == TOKEN_OPEN)
        return NULL;
    if (first[-1].kind == TOKEN_CLOSE && first == token)
        return "check the indentation: this line is left of the block above it, and lines up with "
               "nothing";
    bool is_binder =
        token->kind == '=' || token->kind == TOKEN_DRAW || token->kind == TOKEN_HAS_TYPE;
    if (!token_ends_operand(first - 1))
        return is_binder ? "the line above is unfinished, so this one continues it" : NULL;
    if (is_binder && first->column == line_start(first - 1)->column)
        return "a definition starts in column 1; check the indentation";
    if (is_binder || first == token)
        return "check the indentation: this line is right of the one above it, so it continues "
               "that one";
    return NULL;
}

static const char *hint_for(const struct token *token)
{
    static const char comparisons[] = "the comparisons are `==`, `/=`, `<`, `<=`, `>` and `>=`";
    const struct token *before = token - 1;
    if (token->kind == TOKEN_DRAW && !token[1].follows_space)
        return "`<-` draws a sample; to compare with a negative number, put a space: `x < -1`";
    if (token->kind == TOKEN_DRAW && before->kind == TOKEN_NAME && before[-1].kind == '=')
        return "is `do` missing after `=`? `<-` belongs in a `do` block";
    if (token->kind == TOKEN_DRAW && before->kind == TOKEN_NAME && before[-1].kind == TOKEN_OPEN)
        return "`let` takes `=`; to draw a sample, leave `let` out";
    if (before->kind == ',' && (token->kind == ')' || token->kind == ']' || token->kind == '}'))
        return "no comma follows the last item";
    if (token->starts_line && token_is_operator(token) && is_invisible(before))
        return "to continue the line above, indent this one further, or end that one with the "
               "operator";
    const char *hint = indentation_hint(token);
    if (hint)
        return hint;
    if (token_is_operator(before) && (before[-1].kind == '(' || token->kind == ')'))
        return "an operator needs both operands; for a function of one, write `\\x -> x + 1`";

    switch (token->kind) {
    case TOKEN_DRAW:
        return "`<-` draws a sample, and belongs in a `do` block: `do x <- normal; return x`";
    case '=':
        if (token[1].kind == TOKEN_COMPARE)
            return comparisons;
        return "`==` compares; inside `do`, name a value with `let x = ...`";
    case TOKEN_COMPARE:
        return token_ends_operand(before) ? "comparisons do not chain: write `a < b && b < c`"
                                          : comparisons;
    case TOKEN_HAS_TYPE:
        return "a signature stands on a line of its own, from column 1";
    case ',':
        return "a number takes no comma: write 1_000 or 0.5; arguments are separated by spaces";
    case '\\':
    case TOKEN_DO:
    case TOKEN_LET:
    case TOKEN_IF:
        return token_ends_operand(before)
                   ? "as an argument, it needs brackets around it or `$` before it"
                   : NULL;
    case TOKEN_STRING:
        return "strings are reserved, and only name a file to import";
    default:
        return NULL;
    }
}

/* The item or block ended too early; `token` is where the layout rule ended it. */
static _Noreturn void fail_at_end(struct work *work, const struct token *token)
{
    const struct token *last = token, *next = token;
    while (is_invisible(last) && !is_start(last))
        last--;
    while (is_invisible(next) && next->kind != TOKEN_END)
        next++;
    if (is_start(last))
        fail(work, ERROR_UNFINISHED, last->span, NULL, "there is no expression here");

    const char *hint = NULL;
    if (token[-1].kind == TOKEN_CLOSE)
        hint = "outside `do`, a `let` needs `in` and a result";
    else if (line_start(last)->column == 1 && token_ends_operand(last))
        hint = "a line in column 1 starts a definition, `name = value`; check the indentation";
    fail(work, next->kind == TOKEN_END ? ERROR_UNFINISHED : ERROR_SYNTAX, last->span, hint,
         "something is missing after `%s`", span_text(work, last->span));
}

void parser_refuse_logical_word(struct work *work, enum diagnostic_kind kind, struct span span)
{
    static const char *const words[][2] = {
        {"and", "&&"}, {"AND", "&&"}, {"or", "||"}, {"OR", "||"}};
    const char *word = span_text(work, span);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcmp(words[i][0], word) == 0)
            fail(work, kind, span,
                 text_format(work, "write `%s`, as in `x > 0 %s y > 0`", words[i][1], words[i][1]),
                 "`%s` is not an operator", word);
}

/* In `a < b and c < d`, the word reads as an argument of `b`, and the comparisons as a chain. */
static void fail_if_joined_by_word(struct work *work, const struct token *comparison)
{
    for (const struct token *at = comparison - 1; !is_start(at) && at->kind != TOKEN_COMPARE; at--)
        if (at->kind == TOKEN_NAME && token_ends_operand(at - 1))
            parser_refuse_logical_word(work, ERROR_SYNTAX, at->span);
}

/* Layout marks the start of each item, and an operator cannot start a definition. */
static bool is_continuation(const struct token *first)
{
    return token_is_operator(first) ||
           (!is_start(first) && !is_start(first - 1) && !is_invisible(first - 1));
}

void parser_fail(struct parser *parser)
{
    const struct token *token = &parser->tokens.items[parser->taken - 1];
    if (is_invisible(token))
        fail_at_end(parser->work, token);

    if (token->kind == TOKEN_COMPARE)
        fail_if_joined_by_word(parser->work, token);

    const char *hint = hint_for(token);
    bool in_left_side = parser->tokens.items->kind == TOKEN_FILE &&
                        line_start(token)->column == 1 && !is_continuation(line_start(token));
    for (const struct token *at = line_start(token); at < token; at++)
        in_left_side = in_left_side && at->kind != '=' && at->kind != TOKEN_HAS_TYPE;
    if (in_left_side && !indentation_hint(token))
        hint = "a line in column 1 starts a definition, `name = value`; check the indentation";
    fail(parser->work, ERROR_SYNTAX, token->span, hint, "unexpected `%s`",
         span_text(parser->work, token->span));
}
