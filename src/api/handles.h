/* What the public handles hold, and the frame that every fallible call runs in. */
#ifndef SPL_API_HANDLES_H
#define SPL_API_HANDLES_H

#include <stdatomic.h>

#include "base/diagnostic.h"
#include "plan/plan.h"
#include "session.h"

struct spl_context {
    size_t references; /* the user's, and one for each job */
    struct work work;
    struct diagnostics diagnostics;
    bool is_busy;

    struct device_list devices;
    bool has_listed;
    const struct device *device; /* NULL until one is needed */
    struct session *session;
    uint64_t builds;
};

struct spl_program {
    atomic_size_t references;
    struct arena arena;
    const struct program *program;
};

struct argument {
    bool is_set;
    enum element element;
    double number;
};

struct spl_job {
    struct arena arena;
    spl_context *context;
    spl_program *program;
    const struct entry *entry;
    struct argument *arguments;

    uint64_t paths, seed;
    double dt;
    unsigned lanes;
    spl_progress *progress;
    void *progress_data;

    struct arena plan_arena, listing_arena;
    const struct plan *plan; /* NULL until needed, and again when an argument changes its type */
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
void require_pointers(struct work *work, bool are_given);

/* Ends the call if the runtime failed. */
void require_success(struct work *work, spl_status status, const struct fault *fault);

/* The device to run on, which is chosen now if it has not been. */
const struct device *context_device(spl_context *context);

/* Compiles the entry if it has to, so it must come first in a call: it takes the call's arena. */
const struct plan *job_plan(spl_job *job);

/* "`call` takes s, k". */
const char *job_parameters_hint(const spl_job *job);

/* The kernel of the job's plan, with the lanes that the job or its device asks for. */
struct kernel_source job_kernel(spl_job *job);

#endif
