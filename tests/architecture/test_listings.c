/* Lowering, the passes and the emitter, seen through the listings of small programs. */
#include "support.h"

#define STOCK "do stock <- underlying s r v; return $ "

static const char asian[] =
    "\\s r v t -> " STOCK "exp (-r * t) * max 0 (stock t - average stock t)";

static const char *listing(struct work *work, const char *expression, spl_listing kind,
                           unsigned lanes)
{
    spl_context *context = NULL;
    spl_program *program = NULL;
    spl_job *job = NULL;
    const char *text = "";
    assert_int_equal(spl_context_new(&context), SPL_OK);
    if (spl_program_from_expression(context, "test", expression, &program) == SPL_OK &&
        spl_job_new(context, program, NULL, &job) == SPL_OK &&
        spl_job_set_lanes(job, lanes) == SPL_OK)
        spl_job_emit(job, kind, &text);
    text = text_format(work, "%s", text);
    const char *error = text_format(work, "%s", spl_context_error(context));
    spl_job_free(job);
    spl_program_free(program);
    spl_context_free(context);
    assert_string_equal(error, "");
    return text;
}

static const char *from(const char *text, const char *mark)
{
    assert_contains(text, mark);
    return strstr(text, mark);
}

/* The IR of what each path does. */
static const char *path_of(struct work *work, const char *expression)
{
    return from(listing(work, expression, SPL_LISTING_IR, 1), "for each path");
}

WORK_TEST(equal_values_are_computed_once)
{
    const char *path = path_of(work, "fmap (\\u -> let f x = sin x in (f u, f u + sin u)) uniform");
    assert_int_equal(count_occurrences(path, "= sin "), 1);
}

WORK_TEST(equal_draws_stay_apart)
{
    const char *path = path_of(work, "let d = uniform in do a <- d; b <- d; return (sin a, sin b)");
    assert_int_equal(count_occurrences(path, "= sin "), 2);
}

/* As a tree, this would have 2^40 leaves. */
WORK_TEST(sharing_keeps_a_program_small)
{
    struct text text = {.work = work};
    text_add(&text, "do w0 <- brownian");
    for (int i = 1; i <= 40; i++)
        text_add(&text, "; let w%d = sin w%d + cos w%d", i, i - 1, i - 1);
    text_add(&text, "; return (w40 1)");
    assert_int_equal(count_occurrences(path_of(work, text_string(&text)), "= sin "), 40);
}

WORK_TEST(unused_values_are_dropped)
{
    const char *path = path_of(work, "do w <- brownian; u <- uniform; return (first (u, w 1))");
    assert_int_equal(count_occurrences(path, "walk"), 0);
}

WORK_TEST(the_asian_is_one_loop_that_stores_nothing)
{
    const char *path = path_of(work, asian);
    assert_int_equal(count_occurrences(path, "walk"), 1);
    assert_int_equal(count_occurrences(path, "collect"), 0);
}

WORK_TEST(scans_of_one_trace_share_its_loop)
{
    const char *path = path_of(work, "\\s r v t -> " STOCK
                                     "(runningMax stock t, integral stock t, ever (stock > 9) t)");
    assert_int_equal(count_occurrences(path, "walk"), 1);
}

WORK_TEST(work_for_a_run_or_a_grid_point_is_hoisted)
{
    const char *expression = "\\k -> do w <- brownian; "
                             "return $ tanh k * average (w * (\\t -> sin (k * t))) 1";
    const char *whole = listing(work, expression, SPL_LISTING_IR, 1);
    static const char *const hoisted[] = {"= tanh", "= sin ", "= sqrt"};
    for (size_t i = 0; i < COUNT_OF(hoisted); i++) {
        assert_contains(whole, hoisted[i]);
        assert_int_equal(count_occurrences(from(whole, "for each path"), hoisted[i]), 0);
    }
}

static const char *kernel_of(struct work *work, const char *expression)
{
    return from(listing(work, expression, SPL_LISTING_OPENCL, 8), "One path of");
}

#define FIXED_STOCK "do stock <- underlying 100 5% 20%; return $ "

WORK_TEST(a_barrier_needs_no_exponential)
{
    assert_int_equal(count_occurrences(path_of(work, FIXED_STOCK "ever (stock > 130) 1"), "exp"),
                     0);
    const char *heston = "fmap (\\s -> ever (s < 70) 1) (heston 100 0 0.04 1 0.04 0.5 0)";
    assert_int_equal(count_occurrences(path_of(work, heston), "= exp"), 0);
}

WORK_TEST(an_extreme_takes_one_exponential_after_its_loop)
{
    const char *code = kernel_of(work, FIXED_STOCK "runningMax stock 1");
    assert_int_equal(count_occurrences(code, "exp("), 1);
    assert_contains(from(code, "\n    }\n"), "exp(");
}

WORK_TEST(operators_take_faster_forms)
{
    const char *code = kernel_of(work, "\\k -> do w <- brownian; return (integral (w^3 / k) 1)");
    assert_contains(code, "fma(");
    assert_int_equal(count_occurrences(code, " / ") + count_occurrences(code, "power"), 0);
    assert_contains(kernel_of(work, FIXED_STOCK "average stock 1"), "exp_following");
}

WORK_TEST(only_the_costly_side_of_a_choice_is_tested_for)
{
    const char *code = kernel_of(work, "fmap (\\u -> if u < 0.1 then sin u else 2 * u) uniform");
    assert_int_equal(count_occurrences(code, "if (any_lane("), 1);
    assert_contains(from(code, "if (any_lane("), "sin(");
}

#define VECTOR_STEP(next) \
    "fmap (\\p -> sum (p 1)) $ iterate (range 50) $ \\x _ _ -> fmap (\\z -> " next ") normal"

WORK_TEST(a_vector_is_updated_in_place_unless_it_reads_its_neighbours)
{
    assert_int_equal(count_occurrences(kernel_of(work, VECTOR_STEP("x + z")), "[50];"), 1);
    assert_int_equal(count_occurrences(kernel_of(work, VECTOR_STEP("reverse x + z")), "[50];"), 2);
}

WORK_TEST(what_the_lanes_share_is_computed_without_them)
{
    const char *code = kernel_of(
        work, "fmap (\\z -> sum (map (\\n -> sum (if range 50 > n then z else 0 * z)) (range 50)))"
              " (draws 50 normal)");
    assert_contains(code, "shared_is_greater");
    assert_int_equal(count_occurrences(code, "FIRST_LANE"), 0);
}

WORK_TEST(a_fold_within_a_step_keeps_one_walk)
{
    const char *code = kernel_of(
        work,
        "do w <- brownian; p <- iterate 0 (\\x t _ -> return (x + sum (sin (w t * range 50))));"
        " return (p 1, w 1)");
    assert_int_equal(count_occurrences(code, "for (int k"), 1);
}

/* The scan starts from a fold, which the host does. */
WORK_TEST(a_scan_of_a_fold_shares_the_walk_of_its_process)
{
    const char *code = kernel_of(work, "do w <- brownian; let level t = sum (exp (w t * range 50));"
                                       " return (runningMin level 1, level 1)");
    assert_int_equal(count_occurrences(code, "for (int k"), 1);
}

WORK_TEST(the_kernel_is_named_after_the_source)
{
    const char *code = from(listing(work, asian, SPL_LISTING_OPENCL, 1), "One path of");
    assert_contains(code, "stock");
    assert_contains(code, "logGrowth");
    assert_int_equal(count_occurrences(code, "for (int k"), 1);
}

WORK_TEST(the_kernel_depends_only_on_the_program_and_lanes)
{
    const char *wide = listing(work, asian, SPL_LISTING_OPENCL, 8);
    assert_string_equal(wide, listing(work, asian, SPL_LISTING_OPENCL, 8));
    assert_contains(wide, "#define LANES 8\n");
    assert_contains(listing(work, asian, SPL_LISTING_OPENCL, 1), "#define LANES 1\n");
}

WORK_TEST(constants_keep_every_digit)
{
    const char *expression = "fmap (\\u -> u * (0.1 + 0.2)) uniform";
    assert_contains(listing(work, expression, SPL_LISTING_OPENCL, 1), "0.30000000000000004");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WORK(equal_values_are_computed_once),
        WITH_WORK(equal_draws_stay_apart),
        WITH_WORK(sharing_keeps_a_program_small),
        WITH_WORK(unused_values_are_dropped),
        WITH_WORK(the_asian_is_one_loop_that_stores_nothing),
        WITH_WORK(scans_of_one_trace_share_its_loop),
        WITH_WORK(work_for_a_run_or_a_grid_point_is_hoisted),
        WITH_WORK(a_barrier_needs_no_exponential),
        WITH_WORK(an_extreme_takes_one_exponential_after_its_loop),
        WITH_WORK(operators_take_faster_forms),
        WITH_WORK(only_the_costly_side_of_a_choice_is_tested_for),
        WITH_WORK(a_vector_is_updated_in_place_unless_it_reads_its_neighbours),
        WITH_WORK(what_the_lanes_share_is_computed_without_them),
        WITH_WORK(a_fold_within_a_step_keeps_one_walk),
        WITH_WORK(a_scan_of_a_fold_shares_the_walk_of_its_process),
        WITH_WORK(the_kernel_is_named_after_the_source),
        WITH_WORK(the_kernel_depends_only_on_the_program_and_lanes),
        WITH_WORK(constants_keep_every_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
