/* What the public handles hold, and the frame that every fallible call runs in. */
#ifndef SPL_API_HANDLES_H
#define SPL_API_HANDLES_H

#include <fenv.h>
#include <stdatomic.h>

#include "base/diagnostic.h"
#include "bytes.h"
#include "greeks/stencil.h"
#include "session.h"

struct spl_context {
    size_t references; /* the user's, and one for each job */
    struct work work;
    struct diagnostics diagnostics;
    bool is_busy;
    /* A call sets this aside: its rounding would change digits, and its traps would make a NaN a
     * signal. */
    fenv_t host_environment;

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

/* What a job keeps for a parameter, beside its argument. */
struct argument_memory {
    double
        *table; /* from malloc: a count, and then the numbers of a vector, a matrix or a column */
    bool is_column;
    const double *column; /* in `table`, or borrowed from the host */
    size_t rows;
};

struct spl_job {
    struct arena arena;
    spl_context *context;
    spl_program *program;
    const struct entry *entry;
    struct argument *arguments;
    struct argument_memory *memory;

    uint64_t paths, seed;
    uint64_t training_paths; /* 0 for the default, as with `degree` */
    unsigned degree;
    double dt;
    bool has_dt; /* if not, it is the default, and models take steps of their own */
    unsigned lanes;
    struct sampling sampling;
    enum precision precision; /* 0 leaves it to the device */
    double tolerance, levels[SPL_MOST_QUANTILES];
    size_t level_count;
    bool has_bias;
    bool numbers_are_inputs;
    spl_progress *progress;
    void *progress_data;

    struct arena plan_arena, listing_arena;
    const struct plan *plan; /* the last one made; see job_plan */

    struct greek_request greek_request;
    struct arena wish_arena, greek_arena;
    const struct greeks *greeks; /* of that plan, once job_greeks has made them */
    /* From malloc. The parts of one run share the trial that chose them. */
    struct way *ways;
    uint64_t fingerprint_of_ways;
    /* From malloc, and packed. They share the trials of their steps too. */
    struct packer step_choice;
    uint64_t fingerprint_of_steps;
    /* From malloc. They share their fits too, whose coefficients lie here one after another. */
    double *coefficients;
    uint64_t fingerprint_of_coefficients;
};

static inline spl_context *context_of(const spl_job *job)
{
    return job ? job->context : NULL;
}

static inline spl_type type_of_output(struct output output)
{
    return output.type == IR_BOOL ? SPL_TYPE_BOOL : SPL_TYPE_REAL;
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

/* Ends the call if the runtime failed. */
void require_success(struct work *work, spl_status status, const struct fault *fault);

/* The device to run on, which is chosen now if it has not been. */
const struct device *context_device(spl_context *context);

/* Opens an OpenCL device, unless it is the one that is open. */
struct session *context_session(spl_context *context, const struct device *device);

/* The plan for these arguments, which is the last one if that fits. It lasts until the next. */
const struct plan *job_plan(spl_job *job, const struct argument *arguments, size_t sample_times);

/* Of the job's last plan; NULL if none are asked for. They last as long as it does. */
const struct greeks *job_greeks(spl_job *job);

/* It fails if there is none of that name. */
size_t job_find_parameter(const spl_job *job, const char *name);

/* Of the release, the program, the arguments other than columns, and the options other than lanes
 * and precision. */
uint64_t job_fingerprint(const spl_job *job);

/* Fails unless every parameter has an argument, or with `may_have_columns` a column. */
void job_require_arguments(const spl_job *job, bool may_have_columns);

/* The number as the argument of a parameter; it fails if the parameter cannot take it. */
struct argument job_scalar_argument(const spl_job *job, size_t index, enum element element,
                                    double number);

/* What the job gets on that device. The second notes or refuses a difference from what was asked.
 */
enum precision precision_on(const spl_job *job, const struct device *device);
enum precision job_precision(const spl_job *job, const struct device *device);

/* A plan's kernel, with the lanes that the job or its device asks for. */
struct kernel_source job_kernel(spl_job *job, const struct plan *plan, enum kernel_kind kind,
                                enum precision precision);

#endif
