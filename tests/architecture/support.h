/* What the unit tests share: cmocka, and a `struct work` for each test. */
#ifndef SPL_TESTS_UNIT_SUPPORT_H
#define SPL_TESTS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* The compiler has a function of that name. */
#undef fail

#include "base/diagnostic.h"

int work_set_up(void **state);
int work_tear_down(void **state);

/* Defines a test whose body has a `work`. An error that escapes fails it. */
#define WORK_TEST(name) \
    static void name##_body(struct work *work); \
    static void name(void **state) \
    { \
        run_with_work(*state, name##_body); \
    } \
    static void name##_body(struct work *work)

#define WITH_WORK(name) cmocka_unit_test_setup_teardown(name, work_set_up, work_tear_down)

void run_with_work(struct work *work, void (*body)(struct work *work));

/* Runs `action`, which must fail with `status`, and returns its error; NULL if it gave none. */
const struct spl_diagnostic *expect_failure(struct work *work, spl_status status,
                                            void (*action)(struct work *work, void *data),
                                            void *data);

const struct source *source_of(struct work *work, const char *text);
size_t count_occurrences(const char *text, const char *part);
void assert_contains(const char *text, const char *part);

#endif
