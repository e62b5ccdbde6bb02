/* The lexer, the layout rule and the parser. */
#include "support.h"

#include "parser.h"

/* The tokens with a space between each two. Those that the layout rule made are { ; and }. */
static const char *spell(struct work *work, token_list tokens)
{
    struct text text = {.work = work};
    for (size_t i = 0; i + 1 < tokens.count; i++) {
        int kind = tokens.items[i].kind;
        const char *word = kind == TOKEN_OPEN    ? "{"
                           : kind == TOKEN_CLOSE ? "}"
                           : kind == ';'         ? ";"
                                                 : span_text(work, tokens.items[i].span);
        if (text.length || kind != ';')
            text_add(&text, "%s%s", text.length ? " " : "", word);
    }
    return text_string(&text);
}

static token_list tokens_of(struct work *work, const char *text)
{
    return lex(work, span_of_source(source_of(work, text)));
}

WORK_TEST(the_lexer_splits_words_and_drops_comments)
{
    assert_string_equal(spell(work, tokens_of(work, "σ'<=r.a{- x {- y -} -}**.5e-3% -- z")),
                        "σ' <= r .a ** .5e-3%");
    assert_string_equal(spell(work, tokens_of(work, "1.<.2-2027-03-31")), "1 .<. 2 - 2027-03-31");
}

WORK_TEST(a_bracket_that_touches_is_an_index)
{
    assert_int_equal(tokens_of(work, "v[0]").items[1].kind, TOKEN_INDEX);
    assert_int_equal(tokens_of(work, "f [0]").items[1].kind, '[');
}

WORK_TEST(literals_are_rounded_once)
{
    token_list tokens = tokens_of(work, "5.6% 1_0.0_1 4.9e-324 1e-99999999999999999999 2000-02-29");
    const double values[] = {0.056, 10.01, 0x1p-1074, 0, 11016};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_true(tokens.items[i].number == values[i]);
}

WORK_TEST(layout_makes_blocks_explicit)
{
    static const char *const cases[][2] = {
        {"a = 1\n  + 2\nb = 3", "a = 1 + 2 ; b = 3"},
        {"a = 1 +\n2", "a = 1 + 2"},
        {"a = do x\n       y\nb = 1", "a = do { x ; y } ; b = 1"},
        {"a = do\n\tx\n        y", "a = do { x ; y }"},
        {"a = do\n x <- do\n  y\n z", "a = do { x <- do { y } ; z }"},
        {"a = (do x, do y)", "a = ( do { x } , do { y } )"},
        {"a = if c then do x else do y", "a = if c then do { x } else do { y }"},
        {"a = let b = do x in b", "a = let { b = do { x } } in b"},
        {"a = do let b = 1; c = 2; x", "a = do { let { b = 1 ; c = 2 } ; x }"},
        {"a = do\n  x;\n  y;", "a = do { x ; y }"},
        {"a = do { x\ny }", "a = do { x y }"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(spell(work, layout_apply(work, tokens_of(work, cases[i][0]), false)),
                            cases[i][1]);
}

/* An expression with every application in brackets. */
static const char *bracket(struct work *work, const struct ast *ast)
{
    if (!ast->children.count)
        return span_text(work, ast->span);
    struct text text = {.work = work};
    for (size_t i = 0; i < ast->children.count; i++)
        text_add(&text, "%s%s", i ? " " : "", bracket(work, ast_child(ast, i)));
    const char *head = ast->kind == AST_IF ? "if " : ast->kind == AST_LAMBDA ? "\\" : "";
    if (ast->kind == AST_FIELD)
        return text_format(work, "%s.%s", text_string(&text), ast->name);
    return text_format(work, ast->kind == AST_INDEX ? "[%s%s]" : "(%s%s)", head,
                       text_string(&text));
}

WORK_TEST(operators_bind_as_the_manual_says)
{
    static const char *const cases[][2] = {
        {"a || b && c < d + e * f ^ g", "(|| a (&& b (< c (+ d (* e (^ f g))))))"},
        {"a - b - c", "(- (- a b) c)"},
        {"a ^ b ^ c", "(^ a (^ b c))"},
        {"-a ^ b * c", "(* (- (^ a b)) c)"},
        {"a ^ -b * c", "(* (^ a (- b)) c)"},
        {"f $ g $ a || b", "(f (g (|| a b)))"},
        {"f r.a v[i] ^ b", "(^ (f r.a [v i]) b)"},
        {"a * if b then c else d + e", "(* a (if b c (+ d e)))"},
        {"f $ \\x -> g $ x", "(f (\\x (g x)))"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(bracket(work, parse_expression(work, source_of(work, cases[i][0]))),
                            cases[i][1]);
}

static void parse_text(struct work *work, void *text)
{
    parse_file(work, source_of(work, text));
}

WORK_TEST(unfinished_text_has_a_status_of_its_own)
{
    static char *const unfinished[] = {"a = 1 +", "a = (1", "a = do", "a = if b then 1", "{- a"};
    static char *const wrong[] = {"a = 1 + * 2", "a = (1]", "a = (1\nb = 2", "a = 1 ? 2"};
    for (size_t i = 0; i < COUNT_OF(unfinished); i++)
        expect_failure(work, SPL_UNFINISHED, parse_text, unfinished[i]);
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        expect_failure(work, SPL_PROGRAM_ERROR, parse_text, wrong[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WORK(the_lexer_splits_words_and_drops_comments),
        WITH_WORK(a_bracket_that_touches_is_an_index),
        WITH_WORK(literals_are_rounded_once),
        WITH_WORK(layout_makes_blocks_explicit),
        WITH_WORK(operators_bind_as_the_manual_says),
        WITH_WORK(unfinished_text_has_a_status_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
