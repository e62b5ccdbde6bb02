#include "syntax/scanner.h"

#include <string.h>

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "parser.h"

bool token_ends_operand(const struct token *token)
{
    int kind = token->kind;
    return kind == TOKEN_NAME || kind == TOKEN_NUMBER || kind == TOKEN_FIELD || kind == ')' ||
           kind == ']' || kind == '}';
}

bool token_is_operator(const struct token *token)
{
    int kind = token->kind;
    return kind == '$' || kind == TOKEN_OR || kind == TOKEN_AND || kind == TOKEN_COMPARE ||
           kind == TOKEN_PLUS || kind == TOKEN_MINUS || kind == TOKEN_PRODUCT ||
           kind == TOKEN_POWER;
}

void scanner_advance(struct scanner *scanner, size_t length)
{
    struct span *match = &scanner->match;
    scanner->position = source_position_after(scanner->position, match->source->text + match->begin,
                                              match->end - match->begin);
    match->begin = match->end;
    match->end += (uint32_t)length;
}

/* The token that ends where the match begins, if any. */
static const struct token *touching(const struct scanner *scanner)
{
    const struct token *last = scanner->tokens.count ? &LAST(scanner->tokens) : NULL;
    return last && last->span.end == scanner->match.begin ? last : NULL;
}

static bool touches_operand(const struct scanner *scanner)
{
    const struct token *before = touching(scanner);
    return before && token_ends_operand(before);
}

void scanner_refuse(struct scanner *scanner, const char *complaint, const char *hint)
{
    fail(scanner->work, ERROR_SYNTAX, scanner->match, hint, "`%s` %s",
         span_text(scanner->work, scanner->match), complaint);
}

struct token *scanner_add(struct scanner *scanner, int kind)
{
    if (!scanner->match.source->is_bundled && ++scanner->work->tokens > LIMIT_TOKENS)
        fail_limit(scanner->work, scanner->match, "pass long data as an argument, with @file.csv",
                   "the program is longer than", LIMIT_TOKENS, "names, numbers and symbols");
    struct token token = {
        .kind = kind,
        .span = scanner->match,
        .column = scanner->position.column,
        .starts_line = scanner->position.line != scanner->last_token_line,
        .follows_space = !touching(scanner),
    };
    scanner->last_token_line = scanner->position.line;
    PUSH(scanner->work, scanner->tokens, token);
    return &LAST(scanner->tokens);
}

void scanner_add_operator(struct scanner *scanner, int kind, enum builtin builtin)
{
    scanner_add(scanner, kind)->builtin = builtin;
}

void scanner_add_number(struct scanner *scanner, double number)
{
    if (touches_operand(scanner))
        scanner_refuse(scanner, "is a number that touches what comes before it",
                       "put a space or an operator between them; the parts of a pair are "
                       "`first p` and `second p`");
    scanner_add(scanner, TOKEN_NUMBER)->number = number;
}

void scanner_add_name(struct scanner *scanner)
{
    const struct token *before = touching(scanner);
    if (before && before->kind == TOKEN_NUMBER)
        scanner_refuse(scanner, "touches the number before it",
                       "to multiply, write `*`, as in `2 * x`");
    scanner_add(scanner, TOKEN_NAME);
}

void scanner_add_field(struct scanner *scanner)
{
    if (!touches_operand(scanner))
        scanner_refuse(scanner, "follows no record", "a field is written with no space: `r.call`");
    scanner_add(scanner, TOKEN_FIELD);
}

void scanner_add_square_bracket(struct scanner *scanner)
{
    scanner_add(scanner, touches_operand(scanner) ? TOKEN_INDEX : '[');
}

void scanner_add_end(struct scanner *scanner)
{
    if (scanner->comment_depth)
        fail(scanner->work, ERROR_UNFINISHED, scanner->comment_opening,
             "comments nest: each `{-` needs its own `-}`", "this comment is never closed");
    uint32_t end = scanner->tokens.count ? LAST(scanner->tokens).span.end : 0;
    scanner->match.begin = scanner->match.end = end;
    scanner_add(scanner, TOKEN_END);
}

/* `100 --5` is more likely a subtraction than a comment. */
static bool joins_operand_to_digit(const struct scanner *scanner)
{
    char next = scanner->match.source->text[scanner->match.begin + 2];
    return next >= '0' && next <= '9' && scanner->last_token_line == scanner->position.line &&
           token_ends_operand(&LAST(scanner->tokens));
}

/* Some editors show what follows one of these as a line of code. */
static void refuse_foreign_line_end(struct scanner *scanner)
{
    static const char *const ends[] = {"\xC2\x85", "\u2028", "\u2029"};
    const struct span comment = scanner->match;
    for (uint32_t at = comment.begin; at < comment.end; at++) {
        const char *text = comment.source->text + at;
        for (size_t i = 0; *text & 0x80 && i < COUNT_OF(ends); i++)
            if (strncmp(text, ends[i], strlen(ends[i])) == 0)
                fail(scanner->work, ERROR_SYNTAX, (struct span){comment.source, at, at + 1},
                     "replace it with an ordinary line end",
                     "this comment holds a Unicode line separator, and would hide what follows it");
    }
}

void scanner_skip_line_comment(struct scanner *scanner)
{
    refuse_foreign_line_end(scanner);
    if (!touches_operand(scanner) && !joins_operand_to_digit(scanner))
        return;
    scanner->match.end = scanner->match.begin + 2;
    scanner_refuse(
        scanner, "touches an operand, and would hide the rest of the line",
        "to subtract a negative number write `a - (-b)`; for a comment, put spaces around `--`");
}

static const char *hint_for_character(const char *character)
{
    static const struct {
        const char *characters, *hint;
    } hints[] = {
        {"%", "a percent sign touches its number, as in 5%; a remainder is `mod a b`"},
        {"&", "write `&&` for and"},
        {"!~¬", "write `not` to negate, or `/=` for unequal"},
        {"#", "a comment starts with `--`"},
        {":", "a signature is `name :: type`, and a record's field is `{name = value}`"},
        {"?", "a choice is `if c then a else b`"},
        {".", "a decimal point needs a digit after it, and a field is written `r.call`"},
        {"×·", "write `*` to multiply"},
        {"÷", "write `/` to divide"},
        {"–—‐‑", "write `-` to subtract"},
        {"≤≥≠", "write `<=`, `>=` or `/=`"},
        {"²³", "write a power as `x^2`"},
        {"√", "write `sqrt x`"},
        {"∞", "write `inf`"},
        {"\"“”", "a file to import is named in straight quotes, on one line"},
    };
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strstr(hints[i].characters, character))
            return hints[i].hint;
    return NULL;
}

void scanner_refuse_character(struct scanner *scanner)
{
    struct work *work = scanner->work;
    const char *character = span_text(work, scanner->match);
    size_t length = scanner->match.end - scanner->match.begin;
    unsigned code = (unsigned char)character[0];
    if (length == 1 && (code == 0 || code >= 0x80))
        fail(work, ERROR_SYNTAX, scanner->match,
             "save the file as UTF-8, not UTF-16 or a code page", "this text is not UTF-8");

    if (length > 1)
        code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++)
        code = code << 6 | ((unsigned char)character[i] & 0x3FU);
    const char *shown = code < ' ' || code == 0x7F ? "" : text_format(work, " `%s`", character);
    const char *number = code < ' ' || code >= 0x7F ? text_format(work, " (U+%04X)", code) : "";
    fail(work, ERROR_SYNTAX, scanner->match, hint_for_character(character),
         "unexpected character%s%s", shown, number);
}
