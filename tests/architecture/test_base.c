#include "support.h"

#include <math.h>

#include "base/map.h"
#include "base/spelling.h"

WORK_TEST(memory_is_zeroed_aligned_and_apart)
{
    for (size_t size = 1; size < 1000000; size = 3 * size + 1) {
        unsigned char *bytes = NEW_ARRAY(work, unsigned char, size);
        assert_int_equal((uintptr_t)bytes % _Alignof(max_align_t), 0);
        assert_true(bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
        memset(bytes, 0xFF, size);
    }
}

static void allocate_pairs(struct work *work, void *count)
{
    work_allocate(work, *(size_t *)count, 2);
}

WORK_TEST(a_size_that_overflows_is_out_of_memory)
{
    expect_failure(work, SPL_NO_MEMORY, allocate_pairs, &(size_t){SIZE_MAX / 2 + 1});
    expect_failure(work, SPL_NO_MEMORY, allocate_pairs, &(size_t){SIZE_MAX / 2});
}

WORK_TEST(a_list_keeps_its_items_as_it_grows)
{
    LIST(size_t) squares = {0};
    for (size_t i = 0; i < 1000; i++)
        PUSH(work, squares, i * i);
    assert_int_equal(squares.count, 1000);
    for (size_t i = 0; i < 1000; i++)
        assert_int_equal(squares.items[i], i * i);
}

WORK_TEST(places_in_a_map_never_move)
{
    struct map map = {0};
    assert_null(map_find_name(&map, "0"));
    void **places[1000];
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        places[i] = map_place_of_name(work, &map, text_format(work, "%zu", i));
        assert_null(*places[i]);
        *places[i] = &places[i];
    }
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_ptr_equal(map_place_of_name(work, &map, text_format(work, "%zu", i)), places[i]);
        assert_ptr_equal(map_find_name(&map, text_format(work, "%zu", i)), &places[i]);
    }
    assert_null(map_find_name(&map, "1000"));
}

WORK_TEST(numbers_become_text)
{
    assert_string_equal(text_of_real(work, 0.1, DIGITS_EXACT), "0.1");
    assert_string_equal(text_of_real(work, 0.1 + 0.2, DIGITS_EXACT), "0.30000000000000004");
    assert_string_equal(text_of_real(work, -1.0 / 3, DIGITS_BRIEF), "-0.333333");
    assert_string_equal(text_of_real(work, 1e-300, DIGITS_EXACT), "1e-300");
    assert_string_equal(text_of_real(work, -INFINITY, DIGITS_BRIEF), "-inf");
    assert_string_equal(text_of_real(work, NAN, DIGITS_BRIEF), "NaN");
    assert_string_equal(text_of_count(work, 999), "999");
    assert_string_equal(text_of_count(work, 1002003), "1,002,003");
    assert_string_equal(text_of_count(work, UINT64_MAX), "18,446,744,073,709,551,615");
}

WORK_TEST(line_ends_and_byte_order_marks_are_normalised)
{
    assert_string_equal(source_of(work, "\xEF\xBB\xBFx\r\ny\rz\n\r")->text, "x\ny\nz\n\n");
}

WORK_TEST(columns_count_characters_and_tab_stops)
{
    struct span span = {source_of(work, "first\nσ\té = xy\nlast"), 14, 16};
    assert_int_equal(span_position(span).line, 2);
    assert_int_equal(span_position(span).column, 13);
    assert_string_equal(span_excerpt(work, span), "  σ       é = xy\n"
                                                  "              ^^\n");
}

static const char *suggestion(struct work *work, const char *written)
{
    struct spelling spelling = {.written = written};
    spelling_consider(&spelling, "strike");
    spelling_consider(&spelling, "stock");
    spelling_consider(&spelling, "s");
    return spelling_hint(work, &spelling, "none");
}

WORK_TEST(only_close_names_are_suggested)
{
    assert_contains(suggestion(work, "stirke"), "`strike`");
    assert_contains(suggestion(work, "stok"), "`stock`");
    assert_contains(suggestion(work, "STOCK"), "`stock`");
    assert_string_equal(suggestion(work, "k"), "none");
    assert_string_equal(suggestion(work, text_format(work, "%300s", "strike")), "none");
}

static void complain(struct work *work, void *span)
{
    fail(work, ERROR_NAME, *(struct span *)span, "try c", "no %s", "b");
}

WORK_TEST(an_error_shows_its_place_line_and_hint)
{
    struct span span = {source_of(work, "a = b"), 4, 5};
    assert_string_equal(expect_failure(work, SPL_PROGRAM_ERROR, complain, &span)->text,
                        "test.spl:1:5: error: no b\n"
                        "  a = b\n"
                        "      ^\n"
                        "hint: try c\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WORK(memory_is_zeroed_aligned_and_apart),
        WITH_WORK(a_size_that_overflows_is_out_of_memory),
        WITH_WORK(a_list_keeps_its_items_as_it_grows),
        WITH_WORK(places_in_a_map_never_move),
        WITH_WORK(numbers_become_text),
        WITH_WORK(line_ends_and_byte_order_marks_are_normalised),
        WITH_WORK(columns_count_characters_and_tab_stops),
        WITH_WORK(only_close_names_are_suggested),
        WITH_WORK(an_error_shows_its_place_line_and_hint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
