#include "support.h"

#include "types/infer.h"
#include "types/type.h"

/* The type of the program's definition `it`. */
static const char *type_of_it(struct work *work, const char *text)
{
    struct program *program = program_load(work, (struct input){.source = source_of(work, text)});
    infer_program(work, program);
    return type_text(work, program_find(work, program, program->main, "it", NO_SPAN)->scheme->type);
}

WORK_TEST(the_most_general_type_is_inferred)
{
    static const char *const cases[][2] = {
        {"it x = x", "a -> a"},
        {"it f g x = f (g x)", "(a -> b) -> (c -> a) -> c -> b"},
        {"it (a, b) = (b, a)", "(a, b) -> (b, a)"},
        {"it = {b = 1, a = True}", "{a :: Bool, b :: Real}"},
        {"it d = do { x <- d; return (x, x) }", "Dist a -> Dist (a, a)"},
        {"it = let f x = x in (f 1, f True)", "(Real, Bool)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(type_of_it(work, cases[i][0]), cases[i][1]);
}

WORK_TEST(lifting_gives_the_shape_of_the_operands)
{
    static const char *const cases[][2] = {
        {"1 + 2", "Real"},
        {"1 + p", "Real -> Real"},
        {"p > 0", "Real -> Bool"},
        {"[1] * 2", "[Real]"},
        {"[[1]] > [[2]]", "[[Bool]]"},
        {"[1] * p", "Real -> [Real]"},
        {"if [True] then 1 else [2]", "[Real]"},
        {"if True then p else 0", "Real -> Real"},
        {"if p > 0 then (1, True) else (2, False)", "Real -> (Real, Bool)"},
        {"([1] * p)[0]", "Real -> Real"},
        {"scan p 0 (+)", "Real -> Real"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = text_format(work, "p :: Trace Real\np t = t\nit = %s", cases[i][0]);
        assert_string_equal(type_of_it(work, text), cases[i][1]);
    }
}

static void infer_text(struct work *work, void *text)
{
    type_of_it(work, text);
}

WORK_TEST(an_error_points_at_the_part_at_fault)
{
    static const struct {
        char *text;
        unsigned line, column;
    } cases[] = {
        {"it = 1 + True", 1, 10},
        {"it = underlying 1 exp 1", 1, 19},
        {"it :: Real -> Bool\nit x = let y = x in y", 2, 21},
        {"it = do\n  x <- normal\n  x", 3, 3},
        {"it = [1, True]", 1, 10},
        {"it = [1][exp]", 1, 10},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct spl_diagnostic *error =
            expect_failure(work, SPL_PROGRAM_ERROR, infer_text, cases[i].text);
        assert_string_equal(error->code, "type");
        assert_int_equal(error->position.line, cases[i].line);
        assert_int_equal(error->position.column, cases[i].column);
    }
}

WORK_TEST(a_program_parses_only_the_prelude_that_it_reaches)
{
    struct program *program =
        program_load(work, (struct input){.source = source_of(work, "it = ceiling 1.5")});
    static const char *const reached[] = {"floor", "ceiling", "it"};
    assert_int_equal(program->ordered.count, COUNT_OF(reached));
    for (size_t i = 0; i < COUNT_OF(reached); i++)
        assert_string_equal(program->ordered.items[i]->name, reached[i]);
    assert_null(program_find(work, program, program->main, "poisson", NO_SPAN)->body);
}

WORK_TEST(the_whole_prelude_is_well_typed_and_defines_each_name_once)
{
    struct program *program = program_of_prelude(work);
    infer_program(work, program);
    assert_null(work->diagnostics->first);
    assert_int_equal(program->ordered.count, program->prelude->by_name.count);
    for (size_t i = 0; i < program->ordered.count; i++) {
        const struct definition *definition = program->ordered.items[i];
        assert_non_null(definition->scheme);
        assert_string_equal(span_text(work, definition->span), definition->name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WORK(the_most_general_type_is_inferred),
        WITH_WORK(lifting_gives_the_shape_of_the_operands),
        WITH_WORK(a_program_parses_only_the_prelude_that_it_reaches),
        WITH_WORK(the_whole_prelude_is_well_typed_and_defines_each_name_once),
        WITH_WORK(an_error_points_at_the_part_at_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
