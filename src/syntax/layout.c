/* The layout rule: a filter that turns indentation into block tokens. It also matches brackets,
 * `if`s and `let`s, because their ends close the blocks opened inside them. */
#include "base/bounds.h"
#include "base/diagnostic.h"
#include "parser.h"
#include "syntax/token.h"

enum opening_kind {
    OPENING_FILE,
    OPENING_BLOCK,    /* after `do` or `let`, laid out by column */
    OPENING_EXPLICIT, /* after `do` or `let`, in braces */
    OPENING_BRACKET,
    OPENING_IF, /* waits for `then`, and after that for `else` */
};

struct opening {
    enum opening_kind kind;
    const struct token *token;
    unsigned column;
    int closer;
};

struct layout {
    struct work *work;
    token_list output;
    LIST(struct opening) openings;
    bool after_explicit_let;
};

static bool is_closing_bracket(int kind)
{
    return kind == ')' || kind == ']' || kind == '}';
}

static bool continues_item(const struct token *previous, const struct token *token)
{
    int kind = token->kind;
    if (kind == TOKEN_THEN || kind == TOKEN_ELSE || kind == TOKEN_IN || is_closing_bracket(kind))
        return true;
    static const int unfinished[] = {
        '=',      ',',         ';',         '(',        '[',
        '{',      TOKEN_INDEX, TOKEN_ARROW, TOKEN_DRAW, TOKEN_HAS_TYPE,
        TOKEN_IF, TOKEN_THEN,  TOKEN_ELSE,  TOKEN_IN,   TOKEN_OPEN,
    };
    for (size_t i = 0; i < COUNT_OF(unfinished); i++)
        if (previous->kind == unfinished[i])
            return true;
    return token_is_operator(previous);
}

static void emit_as(struct layout *layout, const struct token *token, int kind)
{
    PUSH(layout->work, layout->output, *token);
    LAST(layout->output).kind = kind;
}

/* An invisible token, just after the last one. */
static void insert(struct layout *layout, int kind)
{
    struct span span = LAST(layout->output).span;
    span.begin = span.end;
    PUSH(layout->work, layout->output, {.kind = kind, .span = span});
}

static void push_opening(struct layout *layout, struct opening opening)
{
    if (layout->openings.count > LIMIT_NESTING)
        fail_limit(layout->work, opening.token->span, NULL, "brackets and blocks nest deeper than",
                   LIMIT_NESTING, "levels");
    PUSH(layout->work, layout->openings, opening);
}

static void close_block(struct layout *layout)
{
    insert(layout, TOKEN_CLOSE);
    layout->openings.count--;
}

static bool in_let_block(const struct layout *layout)
{
    const struct opening *top = &LAST(layout->openings);
    return top->kind == OPENING_BLOCK && top->token->kind == TOKEN_LET;
}

static _Noreturn void fail_unclosed(struct layout *layout, const struct opening *opening,
                                    const struct token *found)
{
    struct work *work = layout->work;
    enum diagnostic_kind kind = found->kind == TOKEN_END ? ERROR_UNFINISHED : ERROR_SYNTAX;
    if (opening->kind == OPENING_IF)
        fail(work, kind, opening->token->span,
             "a choice is `if c then a else b`, with both branches", "this `if` has no `%s`",
             opening->closer == TOKEN_THEN ? "then" : "else");

    unsigned line = span_position(found->span).line;
    const char *hint = text_format(work, "add the missing `%c`", opening->closer);
    if (is_closing_bracket(found->kind))
        hint = text_format(work, "expected `%c` before the `%c` on line %u", opening->closer,
                           found->kind, line);
    else if (found->starts_line && found->kind != TOKEN_END)
        hint =
            text_format(work, "%s, or indent line %u further if it continues this one", hint, line);
    fail(work, kind, opening->token->span, hint, "this `%s` is never closed",
         span_text(work, opening->token->span));
}

/* The innermost opening that is not a laid-out block. */
static struct opening *enclosing(const struct layout *layout)
{
    struct opening *opening = &LAST(layout->openings);
    while (opening->kind == OPENING_BLOCK)
        opening--;
    return opening;
}

static void close_blocks(struct layout *layout)
{
    while (LAST(layout->openings).kind == OPENING_BLOCK)
        close_block(layout);
}

static void start_line(struct layout *layout, const struct token *token)
{
    for (;;) {
        const struct opening *top = &LAST(layout->openings), *block = top;
        while (block->kind != OPENING_FILE && block->kind != OPENING_BLOCK && block->closer != '}')
            block--;
        if (block->closer == '}' || token->column > block->column)
            return;
        if (block != top)
            fail_unclosed(layout, top, token);
        if (token->column == block->column) {
            insert(layout, ';');
            return;
        }
        close_block(layout);
    }
}

/* The column that a new block must lie to the right of. */
static unsigned margin(const struct layout *layout)
{
    const struct opening *opening = &LAST(layout->openings);
    while (opening->kind != OPENING_FILE && opening->closer != '}' &&
           (opening->kind != OPENING_BLOCK || opening->token->kind != TOKEN_DO))
        opening--;
    return opening->column;
}

static void open_block(struct layout *layout, const struct token *keyword,
                       const struct token *first)
{
    bool at_end = first->kind == TOKEN_END;
    if (at_end || first->column <= margin(layout))
        fail(layout->work, at_end ? ERROR_UNFINISHED : ERROR_SYNTAX, keyword->span,
             "indent its lines further than the lines around it", "this `%s` block is empty",
             span_text(layout->work, keyword->span));
    insert(layout, TOKEN_OPEN);
    push_opening(layout, (struct opening){OPENING_BLOCK, keyword, first->column, 0});
}

static void close_with(struct layout *layout, const struct token *token)
{
    close_blocks(layout);
    struct opening *top = &LAST(layout->openings);
    if (top->kind == OPENING_FILE || (top->kind != OPENING_IF && !is_closing_bracket(token->kind)))
        fail(layout->work, ERROR_SYNTAX, token->span, NULL, "this `%s` has no %s before it",
             span_text(layout->work, token->span),
             is_closing_bracket(token->kind) ? "opening bracket" : "`if`");
    if (top->closer != token->kind)
        fail_unclosed(layout, top, token);

    emit_as(layout, token, top->kind == OPENING_EXPLICIT ? TOKEN_CLOSE : token->kind);
    layout->after_explicit_let = top->kind == OPENING_EXPLICIT && top->token[-1].kind == TOKEN_LET;
    if (token->kind == TOKEN_THEN)
        top->closer = TOKEN_ELSE;
    else
        layout->openings.count--;
}

static void close_let(struct layout *layout, const struct token *token)
{
    while (LAST(layout->openings).kind == OPENING_BLOCK && !in_let_block(layout))
        close_block(layout);
    if (in_let_block(layout))
        close_block(layout);
    else if (LAST(layout->openings).kind != OPENING_FILE)
        fail_unclosed(layout, &LAST(layout->openings), token);
}

static bool starts_binding(const struct token *token)
{
    while (token->kind == TOKEN_NAME || token->kind == '(' || token->kind == ')' ||
           token->kind == ',')
        token++;
    return token->kind == '=';
}

static void separate(struct layout *layout, const struct token *token)
{
    const struct token *next = token + 1;
    bool ends_line = next->starts_line || next->kind == TOKEN_END;
    if (ends_line && enclosing(layout)->kind != OPENING_EXPLICIT)
        return;
    while (in_let_block(layout) && next->kind != TOKEN_IN && !starts_binding(next))
        close_block(layout);
    emit_as(layout, token, ';');
}

/* Only here is it known whether an operand precedes the minus in the same item. */
static void refuse_dangling_minus(struct layout *layout, const struct token *minus)
{
    const struct token *before = &LAST(layout->output), *after = minus + 1;
    if (!token_ends_operand(before) || !minus->follows_space || after->follows_space ||
        after->kind == TOKEN_END)
        return;
    struct work *work = layout->work;
    const char *operand = token_ends_operand(after) ? span_text(work, after->span) : "x";
    fail(work, ERROR_SYNTAX, minus->span,
         text_format(work, "write `(-%s)` for a negative argument, or `- %s` to subtract", operand,
                     operand),
         "this `-` has a space only on its left, so it could be read two ways");
}

static void pass_on(struct layout *layout, const struct token *token, bool after_explicit_let)
{
    switch (token->kind) {
    case ')':
    case ']':
    case '}':
    case TOKEN_THEN:
    case TOKEN_ELSE:
        close_with(layout, token);
        return;
    case ';':
        separate(layout, token);
        return;
    case '(':
        push_opening(layout, (struct opening){OPENING_BRACKET, token, 0, ')'});
        break;
    case '[':
    case TOKEN_INDEX:
        push_opening(layout, (struct opening){OPENING_BRACKET, token, 0, ']'});
        break;
    case '{':
        push_opening(layout, (struct opening){OPENING_BRACKET, token, 0, '}'});
        break;
    case TOKEN_IF:
        push_opening(layout, (struct opening){OPENING_IF, token, 0, TOKEN_THEN});
        break;
    case ',':
        if (enclosing(layout)->kind == OPENING_BRACKET)
            close_blocks(layout);
        break;
    case TOKEN_IN:
        if (!after_explicit_let)
            close_let(layout, token);
        break;
    case TOKEN_MINUS:
        refuse_dangling_minus(layout, token);
        break;
    case TOKEN_END:
        close_blocks(layout);
        if (LAST(layout->openings).kind != OPENING_FILE)
            fail_unclosed(layout, &LAST(layout->openings), token);
        break;
    default:
        break;
    }
    emit_as(layout, token, token->kind);
}

token_list layout_apply(struct work *work, token_list tokens, bool is_expression)
{
    struct layout layout = {.work = work};
    const struct token *first = tokens.items;
    struct span start = {first->span.source, first->span.begin, first->span.begin};
    PUSH(work, layout.output,
         {.kind = is_expression ? TOKEN_EXPRESSION : TOKEN_FILE, .span = start});
    PUSH(work, layout.openings, {OPENING_FILE, first, is_expression ? 0 : 1, 0});

    for (size_t i = 0; i < tokens.count; i++) {
        const struct token *token = &tokens.items[i];
        int previous = LAST(layout.output).kind;
        bool after_explicit_let = layout.after_explicit_let;
        layout.after_explicit_let = false;

        if ((previous == TOKEN_DO || previous == TOKEN_LET) && token->kind == '{') {
            push_opening(&layout, (struct opening){OPENING_EXPLICIT, token, 0, '}'});
            emit_as(&layout, token, TOKEN_OPEN);
            continue;
        }
        if (previous == TOKEN_DO || previous == TOKEN_LET)
            open_block(&layout, token - 1, token);
        else if (token->starts_line && token->kind != TOKEN_END &&
                 !continues_item(&LAST(layout.output), token))
            start_line(&layout, token);
        pass_on(&layout, token, after_explicit_let);
    }
    return layout.output;
}
