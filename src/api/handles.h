/* What the public handles hold, and the frame that every fallible call runs in. */
#ifndef SPL_API_HANDLES_H
#define SPL_API_HANDLES_H

#include <fenv.h>
#include <stdatomic.h>

#include "base/diagnostic.h"
#include "engine/job.h"

struct spl_context {
    size_t references; /* the user's, and one for each job */
    struct work work;
    struct diagnostics diagnostics;
    bool is_busy;
    /* A call sets this aside: its rounding would change digits, and its traps would make a NaN a
     * signal. */
    fenv_t host_environment;
    struct engine engine;
};

struct spl_program {
    atomic_size_t references;
    struct arena arena;
    const struct program *program;
    spl_program *below; /* it owns the layer below, and this holds a reference to it */
};

struct spl_job {
    struct arena arena, option_arena, listing_arena;
    spl_context *context;
    spl_program *program;
    struct job own;
    double **tables; /* by parameter, from malloc: the copy of a vector, a matrix or a column */
};

static inline spl_context *context_of(const spl_job *job)
{
    return job ? job->context : NULL;
}

/* Returns false if the context is NULL or already in a call. */
bool context_enter(spl_context *context);
spl_status context_leave(spl_context *context);

/* The whole body of a public function: runs `call`, which may escape, and returns the status. */
#define RETURN_STATUS_OF(context, call) \
    do { \
        spl_context *volatile entered = (context); \
        if (!context_enter(entered)) \
            return SPL_BAD_CALL; \
        if (setjmp(entered->work.escape) == 0) \
            (call); \
        return context_leave(entered); \
    } while (0)

/* Ends the call with SPL_BAD_CALL unless the caller's pointers are all there. */
static inline void require_pointers(struct work *work, bool are_given)
{
    if (!are_given)
        work_stop(work, SPL_BAD_CALL);
}

/* A copy that lasts as long as the call's diagnostics. */
const char *context_lend(struct work *work, const char *text);

#endif
