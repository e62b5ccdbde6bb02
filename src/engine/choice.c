#include "engine/choice.h"

#include "bytes.h"
#include "device/driver.h"
#include "opencl/trim.h"

/* These are in seconds of the interpreter's work, as interpreter_seconds counts them. A build takes
 * twice as long as the first, but it also serves later runs. */
#define WORTH_A_BUILD 0.4
#define WORTH_A_CACHED_KERNEL 0.04
#define WORTH_A_LAUNCH 1e-4

enum {
    /* In steps of a path. No row with more is interpreted in the time of a build. */
    MOST_SHORT_STEPS = 1 << 26,
    STEPS_OF_STARTING = 8,
    /* So many calls for one kernel show a loop, or a user who is repricing. */
    CALLS_OF_A_LOOP = 4,
};

static bool is_same_everywhere(ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_statement *statement = &block.items[i];
        if (statement->node ? ir_op_is_the_drivers(statement->node->op)
                            : !is_same_everywhere(statement->body))
            return false;
    }
    return true;
}

bool choice_is_short(const struct job *job, const struct binding *row, uint64_t paths)
{
    return !job->options.lanes && options_precision(&job->options) != PRECISION_F32 &&
           paths <= MOST_SHORT_STEPS / (STEPS_OF_STARTING + binding_steps_taken(row)) &&
           is_same_everywhere(row->plan->path->body);
}

bool choice_needs_device(const struct job *job, const struct binding *row, uint64_t paths)
{
    return job->model->is_random &&
           (engine_has_named_device(job->engine) || !choice_is_short(job, row, paths));
}

/* A new one takes the place of the oldest. */
static struct unbuilt_kernel *find_unbuilt(struct engine *engine, const char *text)
{
    uint64_t key = hash_bytes(0, text, strlen(text));
    struct unbuilt_kernel *oldest = engine->unbuilt;
    for (struct unbuilt_kernel *at = oldest; at < engine->unbuilt + KERNELS_KEPT; at++) {
        if (at->key == key)
            return at;
        oldest = at->last_call < oldest->last_call ? at : oldest;
    }
    *oldest = (struct unbuilt_kernel){.key = key};
    return oldest;
}

bool choice_wants_kernel(struct job *job, const struct kernel_source *source,
                         struct simulation simulation)
{
    struct engine *engine = job->engine;
    if (driver_is_lost())
        return false;
    if (engine_kept_kernel(engine, source))
        return true;
    struct unbuilt_kernel *unbuilt = find_unbuilt(engine, source->text);
    double seconds = interpreter_seconds(job->work, simulation, WORTH_A_BUILD);
    unbuilt->seconds += seconds;
    unbuilt->calls += seconds > WORTH_A_LAUNCH && unbuilt->last_call != engine->calls;
    unbuilt->last_call = engine->calls;
    return unbuilt->seconds >= WORTH_A_BUILD || unbuilt->calls >= CALLS_OF_A_LOOP ||
           (unbuilt->seconds >= WORTH_A_CACHED_KERNEL &&
            cache_has_seen(trim_kernel(job->work, source->text)));
}
