/* What a host that extends programs relies on, and the prompt does not show. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "splrt.h"

static spl_program *compile(spl_context *context, const char *source)
{
    spl_program *program = NULL;
    assert_int_equal(spl_program_from_string(context, "base.spl", source, &program), SPL_OK);
    return program;
}

static int value_of_main(spl_context *context, const spl_program *program)
{
    spl_job *job = NULL;
    spl_result *result = NULL;
    assert_int_equal(spl_job_new(context, program, NULL, &job), SPL_OK);
    assert_int_equal(spl_job_run(job, &result), SPL_OK);
    int value = (int)spl_result_mean(result, 0);
    spl_result_free(result);
    spl_job_free(job);
    return value;
}

static void programs_are_independent(void **state)
{
    spl_context *context = *state;
    spl_program *base = compile(context, "r = 1\nmain = r * 10"), *asked = NULL, *changed = NULL;
    assert_int_equal(spl_program_with_string(context, base, "new", "r = True", &changed),
                     SPL_PROGRAM_ERROR);
    assert_null(changed);
    assert_int_equal(spl_program_with_expression(context, base, "ask", "main + 1", &asked), SPL_OK);
    assert_int_equal(spl_program_with_string(context, asked, "new", "r = 2", &changed), SPL_OK);
    assert_int_equal(value_of_main(context, base), 10);
    spl_program_free(base);
    assert_int_equal(value_of_main(context, asked), 11);
    spl_program_free(asked);
    assert_int_equal(value_of_main(context, changed), 20);
    spl_program_free(changed);
}

static void names_outlive_their_program(void **state)
{
    spl_context *context = *state;
    spl_program *program = compile(context, "-- # Mine\n-- One,\n-- two.\nf x (a, b) = x * a");
    spl_names *names = NULL;
    assert_int_equal(spl_program_describe_expression(context, program, &names), SPL_BAD_ARGUMENT);
    assert_int_equal(spl_program_list_names(context, program, &names), SPL_OK);
    spl_program_free(program);

    assert_string_equal(spl_names_name(names, 0), "f");
    assert_string_equal(spl_names_type(names, 0), "Real -> (Real, a) -> Real");
    assert_string_equal(spl_names_usage(names, 0), "f x (a, b)");
    assert_string_equal(spl_names_comment(names, 0), "One,\ntwo.");
    assert_string_equal(spl_names_heading(names, 0), "Mine");
    assert_string_equal(spl_names_file(names, 0), "base.spl");
    assert_int_equal(spl_names_line(names, 0), 4);
    assert_int_equal(spl_names_form(names, 0), SPL_FORM_FUNCTION);
    assert_true(spl_names_is_lifted(names, 0));
    assert_int_equal(spl_names_origin(names, 0), SPL_ORIGIN_PROGRAM);
    assert_int_equal(spl_names_origin(names, 1), SPL_ORIGIN_PRELUDE);
    assert_int_equal(spl_names_origin(names, spl_names_count(names)), SPL_ORIGIN_NONE);
    assert_null(spl_names_name(names, spl_names_count(names)));
    spl_names_free(names);
}

static void text_is_classified(void **state)
{
    static const struct {
        const char *text;
        spl_text_kind kind;
        spl_status status;
    } cases[] = {
        {" -- nothing", SPL_TEXT_BLANK, SPL_OK},
        {"x = 1 {- open", SPL_TEXT_BLANK, SPL_UNFINISHED},
        {"f x == unknown", SPL_TEXT_EXPRESSION, SPL_OK},
        {"do x <- normal", SPL_TEXT_EXPRESSION, SPL_UNFINISHED},
        {"do { x <- normal }", SPL_TEXT_EXPRESSION, SPL_OK},
        {"1 )", SPL_TEXT_EXPRESSION, SPL_PROGRAM_ERROR},
        {"f (a, b) =", SPL_TEXT_DEFINITION, SPL_UNFINISHED},
        {"f :: Real", SPL_TEXT_SIGNATURE, SPL_OK},
        {"import \"unread.spl\"", SPL_TEXT_IMPORT, SPL_OK},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        spl_text_kind kind = SPL_TEXT_IMPORT;
        assert_int_equal(spl_classify_text(*state, cases[i].text, &kind), cases[i].status);
        assert_int_equal(kind, cases[i].kind);
    }
}

static void missing_pointers_are_refused(void **state)
{
    spl_context *context = *state;
    spl_program *base = compile(context, ""), *made = NULL;
    assert_int_equal(spl_program_with_string(NULL, base, "a", "", &made), SPL_BAD_CALL);
    assert_int_equal(spl_program_with_string(context, NULL, "a", "", &made), SPL_BAD_CALL);
    assert_int_equal(spl_program_with_file(context, base, NULL, &made), SPL_BAD_CALL);
    assert_int_equal(spl_program_with_expression(context, base, "a", NULL, &made), SPL_BAD_CALL);
    assert_int_equal(spl_program_source(context, base, "a", NULL), SPL_BAD_CALL);
    assert_int_equal(spl_program_list_names(context, base, NULL), SPL_BAD_CALL);
    assert_int_equal(spl_classify_text(context, "", NULL), SPL_BAD_CALL);
    spl_program_free(base);
}

static int open_context(void **state)
{
    spl_context *context = NULL;
    spl_status status = spl_context_new(&context);
    *state = context;
    return (int)status;
}

static int close_context(void **state)
{
    spl_context_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_are_independent),
        cmocka_unit_test(names_outlive_their_program),
        cmocka_unit_test(text_is_classified),
        cmocka_unit_test(missing_pointers_are_refused),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
