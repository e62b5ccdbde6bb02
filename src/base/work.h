/* One call into the compiler: its memory, its diagnostics and its way out.
 *
 * An error or a failed allocation jumps to `escape`, where the caller frees the arena. So code that
 * takes a `struct work` checks no allocation, and gives the arena whatever else it has to free. */
#ifndef SPL_BASE_WORK_H
#define SPL_BASE_WORK_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"
#include "splrt.h"

struct work {
    struct arena arena;
    struct arena kept;   /* for a small result that is to outlive a long computation */
    struct scope *scope; /* the innermost that is open */
    struct diagnostics *diagnostics;
    size_t tokens; /* that this call has read from the user's texts */
    spl_status status;
    jmp_buf escape;
};

_Noreturn void work_stop(struct work *work, spl_status status);

__attribute__((returns_nonnull)) void *work_allocate(struct work *work, size_t count, size_t size);

/* Hands over all memory allocated so far, for results that outlive the call. */
struct arena work_take_arena(struct work *work);

typedef void work_step(struct work *work, void *data);

/* Runs `step`, and returns its status if it stops. Its diagnostics go to `diagnostics`. */
spl_status work_try(struct work *work, struct diagnostics *diagnostics, work_step *step,
                    void *data);

/* A scope has an arena of its own, which closing it frees, and so does an escape. */
void work_open_scope(struct work *work);
void work_close_scope(struct work *work);
/* Closes it, but hands over its arena. */
struct arena work_keep_scope(struct work *work);

/* Has `object` released with that arena, or at once if there is no memory to remember it. */
void work_defer(struct work *work, struct arena *arena, void (*release)(void *), void *object);

/* Copies into `work->kept`. `bytes` may be NULL, for zeros. */
__attribute__((returns_nonnull)) void *work_keep(struct work *work, const void *bytes, size_t size);
const char *work_keep_string(struct work *work, const char *string);
struct arena work_take_kept(struct work *work);

/* Returns `items` with room for one more than `count`. For PUSH. */
__attribute__((returns_nonnull)) void *work_grow(struct work *work, void *items, size_t count,
                                                 size_t size);

#define NEW(work, type) ((type *)work_allocate(work, 1, sizeof(type)))
#define NEW_ARRAY(work, type, count) ((type *)work_allocate(work, count, sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* A growing array in the arena. A zeroed one is empty. */
#define LIST(...) \
    struct { \
        __VA_ARGS__ *items; \
        size_t count; \
    }

/* The value is evaluated first, so it may itself push to the list. */
#define PUSH(work, list, ...) \
    do { \
        __typeof__(*(list).items) pushed = __VA_ARGS__; \
        (list).items = work_grow(work, (list).items, (list).count, sizeof pushed); \
        (list).items[(list).count++] = pushed; \
    } while (0)

#define LAST(list) ((list).items[(list).count - 1])

#endif
