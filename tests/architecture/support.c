#include "support.h"

#include <stdlib.h>

struct fixture {
    struct work work; /* first, so that a test's state is its work */
    struct diagnostics diagnostics;
};

int work_set_up(void **state)
{
    struct fixture *fixture = calloc(1, sizeof *fixture);
    if (!fixture)
        return -1;
    fixture->work.diagnostics = &fixture->diagnostics;
    *state = fixture;
    return 0;
}

int work_tear_down(void **state)
{
    struct fixture *fixture = *state;
    diagnostics_clear(&fixture->diagnostics);
    arena_free(fixture->work.arena);
    free(fixture);
    return 0;
}

void run_with_work(struct work *work, void (*body)(struct work *work))
{
    if (setjmp(work->escape) == 0) {
        body(work);
        return;
    }
    print_error("%s", work->diagnostics->last ? work->diagnostics->last->text : "");
    assert_int_equal(work->status, SPL_OK);
}

const struct spl_diagnostic *expect_failure(struct work *work, spl_status status,
                                            void (*action)(struct work *work, void *data),
                                            void *data)
{
    jmp_buf outer;
    memcpy(outer, work->escape, sizeof outer);
    diagnostics_clear(work->diagnostics);
    work->status = SPL_OK;
    if (setjmp(work->escape) == 0)
        action(work, data);
    memcpy(work->escape, outer, sizeof outer);
    assert_int_equal(work->status, status);
    return work->diagnostics->last;
}

const struct source *source_of(struct work *work, const char *text)
{
    return source_new(work, "test.spl", text, strlen(text));
}

size_t count_occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        assert_string_equal(text, part);
}
