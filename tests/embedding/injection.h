/* Makes the library's calls fail, one at a time, and counts what it holds.
 *
 * The linker's --wrap sends each call to `name` to `__wrap_name`, and `__real_name` is the
 * original. meson.build lists the names, and test_symbols.py checks that none is missing. */
#ifndef SPL_TESTS_INJECTION_H
#define SPL_TESTS_INJECTION_H

#include <stdbool.h>
#include <stddef.h>

enum failure_kind {
    FAIL_HEAP,  /* malloc and its kin, and opening a file */
    FAIL_ARENA, /* one object in an arena, as if that needed a new chunk */
    FAIL_OPENCL
};

struct injection {
    enum failure_kind kind;
    size_t failing_call; /* of that kind, counted from 1; with 0 none fails */
    size_t calls;
    const char *failed;                 /* the function that was made to fail, once it has been */
    long blocks, files, opencl_objects; /* made and not yet released */
};

extern struct injection injection;

/* Counts the call. */
bool injection_strikes(enum failure_kind kind, const char *function);

#define WRAPPER(type, name, ...) \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

#endif
