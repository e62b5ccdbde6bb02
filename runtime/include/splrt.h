/* libsplrt: compile SPL programs and estimate them by Monte Carlo, from C or C++.
 *
 * The main handles are:
 *
 *   spl_context   a device, the kernels built for it, and the last call's diagnostics
 *   spl_program   source text, parsed and type-checked
 *   spl_job       one entry of a program, with its arguments and options
 *   spl_result    the estimates from one run
 *   spl_batch     a result for each row of a table of arguments
 *   spl_part      a range of a run's paths, to be merged with the others
 *   spl_samples   the outputs of single paths
 *
 * Make a context, compile a program, make a job, set its arguments and run it. Run it again with
 * other arguments as often as you like: the kernel is built once.
 *
 * Errors. A function that can fail returns a status, and writes its result only on success; but
 * spl_job_run, spl_job_run_batch and spl_classify_text write theirs on failure too. It leaves its
 * handles as they were, and says why in the context's diagnostics. SPL_BAD_CALL may leave the
 * earlier call's message there. The library never prints, exits or aborts, and it changes no
 * locale, signal handler or environment variable.
 *
 * Memory. Free each handle with its own _free function, in any order. Those accept NULL. Strings
 * passed in are copied. Strings returned belong to their handle, and last as long as it does unless
 * a function says otherwise. All are UTF-8, with `.` as the decimal mark.
 *
 * Threads. A context and its jobs are for one thread at a time; give each thread its own context.
 * Programs, results, batches, parts and samples never change, so any thread or context may use
 * them.
 *
 * Fork. OpenCL does not survive fork(). Once a process has used a device, its children get
 * SPL_DEVICE_ERROR for any device but "reference". Fork first, or exec.
 *
 * Signals. An OpenCL driver may install handlers of its own. PoCL does, for SIGINT, SIGSEGV, SIGFPE
 * and others, when devices are first listed. So set yours after spl_context_list_devices.
 *
 * Floating point. Doubles are assumed to be IEEE 754's, with NaN and infinities. A function that
 * returns a status, and its progress callback, run in the default environment (FE_DFL_ENV: round to
 * nearest, no traps), and the caller's modes and flags are then restored. The other functions use
 * the caller's.
 *
 * Compatibility. Later releases add functions and enumerators, and change none. */
#ifndef SPLRT_H
#define SPLRT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of this header. spl_version gives the library's. */
#define SPL_VERSION_MAJOR 0
#define SPL_VERSION_MINOR 1
#define SPL_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define SPL_API __attribute__((visibility("default")))
#else
#define SPL_API
#endif

typedef struct spl_context spl_context;
typedef struct spl_program spl_program;
typedef struct spl_job spl_job;
typedef struct spl_result spl_result;
typedef struct spl_figure spl_figure;
typedef struct spl_batch spl_batch;
typedef struct spl_part spl_part;
typedef struct spl_samples spl_samples;
typedef struct spl_diagnostic spl_diagnostic;

typedef enum spl_status {
    SPL_OK = 0,
    SPL_PROGRAM_ERROR = 1, /* the source is wrong, or exceeds a limit */
    SPL_UNFINISHED = 2,    /* the source stops in the middle of something */
    SPL_FILE_ERROR = 3,
    SPL_BAD_ARGUMENT = 4, /* an entry's name, an argument or an option is wrong or missing */
    SPL_NO_VALUE = 5,     /* some path's output is NaN or infinite */
    SPL_DEVICE_ERROR = 6,
    SPL_CANCELLED = 7,
    SPL_NO_MEMORY = 8,
    SPL_BAD_CALL = 9, /* a NULL pointer, or a call from inside a progress callback */
    SPL_INTERNAL_ERROR = 10
} spl_status;

/* Such as "0.1.0". */
SPL_API const char *spl_version(void);

SPL_API const char *spl_status_text(spl_status status);

/* ---- Contexts ---- */

/* This is cheap: no device is opened until a run needs one. */
SPL_API spl_status spl_context_new(spl_context **context);
SPL_API void spl_context_free(spl_context *context);

/* Chooses a device by index, as "gpu" or "cpu", by part of its name, or as "reference" for the
 * interpreter. "best" puts double precision first, and then a GPU before a CPU; with no usable
 * device it is the interpreter, with a note. NULL restores the default: what the variable
 * SPL_DEVICE says, else "best" for all but short jobs. Those run in the interpreter until they have
 * been repeated, with the same digits. */
SPL_API spl_status spl_context_set_device(spl_context *context, const char *device);

/* Looks for devices. They are numbered from 0, and the last is always the interpreter. `chosen` is
 * the one that a run would use. */
SPL_API spl_status spl_context_list_devices(spl_context *context, size_t *count, size_t *chosen);

/* These return NULL for an index that spl_context_list_devices did not count. */
SPL_API const char *spl_device_name(const spl_context *context, size_t index);
/* "gpu", "cpu", "other" or "reference". */
SPL_API const char *spl_device_kind(const spl_context *context, size_t index);
/* The version of its driver; "" for the interpreter. */
SPL_API const char *spl_device_driver(const spl_context *context, size_t index);
SPL_API bool spl_device_has_f64(const spl_context *context, size_t index);
/* Whether it is a GPU that shares the host's memory. */
SPL_API bool spl_device_is_integrated(const spl_context *context, size_t index);
/* Why it cannot be chosen, such as "its driver has no compiler"; NULL if it can. */
SPL_API const char *spl_device_flaw(const spl_context *context, size_t index);

/* How many kernels this context has built. */
SPL_API uint64_t spl_context_build_count(const spl_context *context);

/* ---- Diagnostics ----
 *
 * Each call that returns a status replaces its context's diagnostics, and so ends the life of the
 * strings below. A call that succeeds may still leave warnings and notes. */

typedef enum spl_severity { SPL_ERROR = 0, SPL_WARNING = 1, SPL_NOTE = 2 } spl_severity;

/* Why the last call failed, ready to print; "" if it did not. It accepts NULL, as a context that
 * could not be made. */
SPL_API const char *spl_context_error(const spl_context *context);

SPL_API size_t spl_context_diagnostic_count(const spl_context *context);
/* NULL past the end. */
SPL_API const spl_diagnostic *spl_context_diagnostic(const spl_context *context, size_t index);

/* The whole of it: "file:line:column: error: message", the excerpt and the hint, on lines that each
 * end in a newline. The functions after it give the parts; an absent one is "" or 0. */
SPL_API const char *spl_diagnostic_text(const spl_diagnostic *diagnostic);
SPL_API spl_severity spl_diagnostic_severity(const spl_diagnostic *diagnostic);
/* A stable word for its kind, such as "syntax", "type" or "no-value". */
SPL_API const char *spl_diagnostic_code(const spl_diagnostic *diagnostic);
SPL_API const char *spl_diagnostic_message(const spl_diagnostic *diagnostic);
SPL_API const char *spl_diagnostic_hint(const spl_diagnostic *diagnostic);
SPL_API const char *spl_diagnostic_file(const spl_diagnostic *diagnostic);
SPL_API unsigned spl_diagnostic_line(const spl_diagnostic *diagnostic);
SPL_API unsigned spl_diagnostic_column(const spl_diagnostic *diagnostic);
/* The source line, and a line of carets under it. */
SPL_API const char *spl_diagnostic_excerpt(const spl_diagnostic *diagnostic);
/* For an index where there is none. */
#define SPL_NONE ((size_t)-1)
/* The row of a batch that it is about, counted from 0, or SPL_NONE. */
SPL_API size_t spl_diagnostic_row(const spl_diagnostic *diagnostic);

/* ---- Programs ---- */

SPL_API spl_status spl_program_from_file(spl_context *context, const char *path,
                                         spl_program **program);

/* `name` stands for the file's path: messages show it, and imports start from its folder. */
SPL_API spl_status spl_program_from_string(spl_context *context, const char *name,
                                           const char *source, spl_program **program);

/* A program whose default entry is one expression. */
SPL_API spl_status spl_program_from_expression(spl_context *context, const char *name,
                                               const char *expression, spl_program **program);

/* The next three make a new program on top of `base`, which stays as it is and may then be freed.
 * The new one is like a single file with the base's definitions and these. A definition replaces
 * the base's of that name, with its signature, and whatever used the old one uses the new one; the
 * call fails if that no longer checks. A lone signature applies to the base's definition. Imported
 * files stay as they were read, until a file or a text with an `import` is added. Warnings that the
 * base gave are not repeated. */
SPL_API spl_status spl_program_with_string(spl_context *context, const spl_program *base,
                                           const char *name, const char *source,
                                           spl_program **program);
/* If the base already has this file, what the file held before is dropped. */
SPL_API spl_status spl_program_with_file(spl_context *context, const spl_program *base,
                                         const char *path, spl_program **program);
/* The expression becomes the default entry. It is not handed on to programs made from this one. */
SPL_API spl_status spl_program_with_expression(spl_context *context, const spl_program *base,
                                               const char *name, const char *expression,
                                               spl_program **program);

SPL_API void spl_program_free(spl_program *program);

/* The program's definitions and comments as one file to be kept at `path`, with its imports
 * adjusted to that folder. Nothing is written. The text lasts as long as a diagnostic would. */
SPL_API spl_status spl_program_source(spl_context *context, const spl_program *program,
                                      const char *path, const char **text);

typedef enum spl_text_kind {
    SPL_TEXT_BLANK = 0, /* spaces and comments */
    SPL_TEXT_EXPRESSION = 1,
    SPL_TEXT_DEFINITION = 2,
    SPL_TEXT_SIGNATURE = 3,
    SPL_TEXT_IMPORT = 4
} spl_text_kind;

/* For a host that reads a line at a time: says what `text` starts with, and checks its syntax
 * alone. It returns SPL_UNFINISHED if more lines could put it right, as when a `do` block has no
 * result yet. It sets `*kind` on a syntax error too: to SPL_TEXT_BLANK if a comment is left open
 * or a character is wrong. */
SPL_API spl_status spl_classify_text(spl_context *context, const char *text, spl_text_kind *kind);

/* Evaluates a constant expression such as "1/365" or "5%". Messages call it `name`. */
SPL_API spl_status spl_evaluate_real(spl_context *context, const char *name, const char *expression,
                                     double *value);

/* ---- Names ----
 *
 * A list of names with their types and comments. Like a program, it never changes. */

typedef struct spl_names spl_names;

typedef enum spl_origin {
    SPL_ORIGIN_NONE = 0, /* the index is past the end */
    SPL_ORIGIN_PROGRAM = 1,
    SPL_ORIGIN_IMPORT = 2,
    SPL_ORIGIN_PRELUDE = 3,
    SPL_ORIGIN_LIBRARY = 4 /* a bundled one that is imported, such as `contracts` */
} spl_origin;

typedef enum spl_form {
    SPL_FORM_NONE = 0,         /* the index is past the end */
    SPL_FORM_PLAIN = 1,        /* numbers and Bools, which a job evaluates */
    SPL_FORM_DISTRIBUTION = 2, /* of numbers and Bools, which a job estimates */
    SPL_FORM_PROCESS = 3,      /* a distribution whose samples hold traces */
    SPL_FORM_FUNCTION = 4,
    SPL_FORM_OTHER = 5 /* such as a pair of distributions */
} spl_form;

/* Every name that the program can use, once: its own, then its imports', then the prelude's. */
SPL_API spl_status spl_program_list_names(spl_context *context, const spl_program *program,
                                          spl_names **names);
/* A list of one, for the program's expression. One that is just a name is described as that name;
 * any other has the name "". */
SPL_API spl_status spl_program_describe_expression(spl_context *context, const spl_program *program,
                                                   spl_names **names);
SPL_API void spl_names_free(spl_names *names);

/* Past the end, these return NULL or 0. */
SPL_API size_t spl_names_count(const spl_names *names);
SPL_API const char *spl_names_name(const spl_names *names, size_t index);
/* As a signature would have it, such as "Real -> Dist Real". */
SPL_API const char *spl_names_type(const spl_names *names, size_t index);
/* Whether a Real or Bool among its parameters may also be a trace or a vector. */
SPL_API bool spl_names_is_lifted(const spl_names *names, size_t index);
SPL_API spl_form spl_names_form(const spl_names *names, size_t index);
/* The comment lines just above it, without their dashes and joined by newlines; "" if none. */
SPL_API const char *spl_names_comment(const spl_names *names, size_t index);
/* The last `-- # Heading` above it in its text; "" if none. */
SPL_API const char *spl_names_heading(const spl_names *names, size_t index);
/* Its left side, such as "underlying s r v". */
SPL_API const char *spl_names_usage(const spl_names *names, size_t index);
SPL_API spl_origin spl_names_origin(const spl_names *names, size_t index);
/* Where it is defined, as a diagnostic would say. */
SPL_API const char *spl_names_file(const spl_names *names, size_t index);
SPL_API unsigned spl_names_line(const spl_names *names, size_t index);

/* The candidate that `name` is most likely a slip for, or NULL. The list ends with NULL. */
SPL_API const char *spl_closest_name(const char *name, const char *const *candidates);

/* ---- Jobs ---- */

typedef enum spl_type {
    SPL_TYPE_NONE = 0, /* the index is past the end */
    SPL_TYPE_REAL = 1,
    SPL_TYPE_BOOL = 2,
    SPL_TYPE_VECTOR = 3, /* of reals */
    SPL_TYPE_MATRIX = 4
} spl_type;

/* `entry` names a definition; NULL means the program's expression, else `main`. */
SPL_API spl_status spl_job_new(spl_context *context, const spl_program *program, const char *entry,
                               spl_job **job);
SPL_API void spl_job_free(spl_job *job);

SPL_API const char *spl_job_entry(const spl_job *job);

SPL_API size_t spl_job_parameter_count(const spl_job *job);
/* NULL past the end. */
SPL_API const char *spl_job_parameter_name(const spl_job *job, size_t index);
/* A parameter that may be of several types has its argument's, and until then the simplest that
 * suits the entry. */
SPL_API spl_type spl_job_parameter_type(const spl_job *job, size_t index);

typedef enum spl_date_use {
    SPL_DATE_UNUSED = 0,
    SPL_DATE_RELATIVE = 1, /* only the days between it and other parameters count */
    SPL_DATE_ABSOLUTE = 2  /* it has to count from 1970-01-01 */
} spl_date_use;

/* Whether the entry is seen to pass it to a function of dates, such as `yearFraction`. A relative
 * date becomes absolute once another has an argument that is a day before 2060 and not in 1970. */
SPL_API spl_date_use spl_job_parameter_date_use(const spl_job *job, size_t index);

/* Arguments stay set until they are set again. A Bool parameter also takes the reals 0 and 1. */
SPL_API spl_status spl_job_set_real(spl_job *job, const char *parameter, double value);
SPL_API spl_status spl_job_set_bool(spl_job *job, const char *parameter, bool value);
/* The values are copied, and a matrix's lie row after row. A new length may need a new kernel,
 * and so may dates that are out of order. */
SPL_API spl_status spl_job_set_vector(spl_job *job, const char *parameter, const double *values,
                                      size_t length);
SPL_API spl_status spl_job_set_matrix(spl_job *job, const char *parameter, const double *values,
                                      size_t rows, size_t columns);
/* From a constant expression, such as "5%", "2027-03-31", "True" or "[100, 95]". */
SPL_API spl_status spl_job_set_expression(spl_job *job, const char *parameter,
                                          const char *expression);

/* Sets an option from its text, as splc takes it: ("paths", "1e7") or ("greeks", "s,v"). NULL
 * restores the default. "greek-method" and "bump" add to what they have. The parameters that an
 * option names are looked for when the job is run. The setters below each do this for one option.
 */
SPL_API spl_status spl_job_set_option(spl_job *job, const char *name, const char *text);
/* Gives that text back, or NULL if the option is not set. It lasts as long as a diagnostic would.
 */
SPL_API spl_status spl_job_option(spl_job *job, const char *name, const char **text);

typedef enum spl_option_part {
    SPL_OPTION_NAME = 0,
    SPL_OPTION_FORM = 1, /* such as "N" or "f64|f32"; "" for a switch, which is "on" or "off" */
    SPL_OPTION_HELP = 2,
    SPL_OPTION_DEFAULT = 3 /* in words */
} spl_option_part;

/* Describes the options, which are numbered from 0. It is NULL past the end. */
SPL_API const char *spl_option_text(size_t index, spl_option_part part);

/* The paths of a run, or of each row of a batch. The default is 1,000,000. Antithetic pairs round
 * an odd number up, a tolerance makes it a cap, and an entry that is no distribution has one path.
 */
SPL_API spl_status spl_job_set_paths(spl_job *job, uint64_t paths);
/* The longest time step; infinity leaves only the fixed times. The default is 1/365, and with it
 * models such as `heston` take as many steps in between as they need. */
SPL_API spl_status spl_job_set_dt(spl_job *job, double dt);
/* The same version, device, program and options give the same digits. The default is 1. */
SPL_API spl_status spl_job_set_seed(spl_job *job, uint64_t seed);
/* Paths for each work-item: 1, 2, 4, 8, 16 or 32. The default, 0, is what suits the device. */
SPL_API spl_status spl_job_set_lanes(spl_job *job, unsigned lanes);
/* The arithmetic along a path: "f64" or "f32". Both draw the same samples, and what is computed
 * once a run, or on the host, is always f64. The default, NULL, is f64 where the device has it. */
SPL_API spl_status spl_job_set_precision(spl_job *job, const char *precision);

/* The generator: "mwc64x", "mrg32k3a" or "sobol". The default, NULL, is "mwc64x". Sobol's paths are
 * dealt into 32 scrambled replicates of at most 2^32 points, whose spread gives the error. */
SPL_API spl_status spl_job_set_rng(spl_job *job, const char *rng);
/* Mirrored pairs. Both count as paths, and the error is taken over pairs. The default is false. */
SPL_API spl_status spl_job_set_antithetic(spl_job *job, bool enabled);
/* Stops at the first checkpoint where every output's spl_result_widened_stderr is at most this.
 * Checkpoints are fixed numbers of paths. A warning says if the cap came first. The default, 0, is
 * none. */
SPL_API spl_status spl_job_set_tolerance(spl_job *job, double tolerance);
/* Asks for each output's quantiles at these levels, which lie between 0 and 1 and are copied. */
#define SPL_MOST_QUANTILES 128
SPL_API spl_status spl_job_set_quantiles(spl_job *job, const double *levels, size_t count);
/* Also simulates each path at shorter steps, to estimate the bias. No other figure changes, and a
 * run takes four to five times as long. The default is false. */
SPL_API spl_status spl_job_set_bias(spl_job *job, bool enabled);

/* Each run, and each row of a batch, first fits its exercise rules and forecasts on paths of their
 * own. These set how many, and the degree of the polynomials. 0, the default, leaves it to SPL. */
#define SPL_MOST_TRAINING_PATHS 100000000
SPL_API spl_status spl_job_set_training_paths(spl_job *job, uint64_t paths);
#define SPL_MOST_DEGREE 12
SPL_API spl_status spl_job_set_degree(spl_job *job, unsigned degree);

/* Makes the numbers written in the source inputs of the kernel, so that programs which differ only
 * in them share a build. Lengths, constant indices and small whole exponents stay part of the
 * kernel. The last digits may differ, and a run may be a little slower. The default is false. */
SPL_API spl_status spl_job_set_numbers_as_inputs(spl_job *job, bool enabled);

/* Called on the running thread, at the start and then at least ten times a second, except while
 * the driver compiles. Return false to cancel. It must return, and not leave by longjmp or an
 * exception. It must not use the job or its context. `paths` is an upper bound: a run that meets
 * its tolerance, or a row that fails, does fewer. */
typedef bool spl_progress(void *data, uint64_t paths_done, uint64_t paths);
/* NULL removes the callback. */
SPL_API spl_status spl_job_set_progress(spl_job *job, spl_progress *callback, void *data);

/* Counts the outputs without running anything. Arguments that decide a length must be set.
 * Afterwards the three functions below describe them, until the job is next listed, emitted, run or
 * sampled. They return NULL, SPL_TYPE_NONE and false past the end. */
SPL_API spl_status spl_job_list_outputs(spl_job *job, size_t *count);
/* Such as "value", "value[0]" or "legs.fixed". */
SPL_API const char *spl_job_output_name(const spl_job *job, size_t index);
SPL_API spl_type spl_job_output_type(const spl_job *job, size_t index);
SPL_API bool spl_job_output_is_random(const spl_job *job, size_t index);

typedef enum spl_listing {
    SPL_LISTING_OPENCL = 0, /* the source that a run would build */
    SPL_LISTING_IR = 1      /* the fused IR, whose format may change */
} spl_listing;

/* Only arguments that decide a length need be set. The text lasts until the job's next
 * spl_job_emit. */
SPL_API spl_status spl_job_emit(spl_job *job, spl_listing listing, const char **text);
/* The same, for the graph after a pass of the compiler, or after "lower". NULL gives the fused IR.
 */
SPL_API spl_status spl_job_emit_pass(spl_job *job, const char *pass, const char **text);

/* Simulates the paths. It always sets `*result`: NULL on failure, except that SPL_CANCELLED comes
 * with the estimate so far if any path was finished. */
SPL_API spl_status spl_job_run(spl_job *job, spl_result **result);

/* ---- Results ---- */

SPL_API void spl_result_free(spl_result *result);

/* Past the end, these return NULL or NaN. A Bool output counts as 0 or 1. */
SPL_API size_t spl_result_output_count(const spl_result *result);
SPL_API const char *spl_result_output_name(const spl_result *result, size_t index);
SPL_API spl_type spl_result_output_type(const spl_result *result, size_t index);
SPL_API double spl_result_mean(const spl_result *result, size_t index);
/* The sample standard deviation of one path's output; 0 for a single path. */
SPL_API double spl_result_stddev(const spl_result *result, size_t index);
/* The standard error of the mean, over paths, pairs or replicates. It is NaN for a single pair or a
 * single Sobol point, and 0 for any other single path. */
SPL_API double spl_result_stderr(const spl_result *result, size_t index);
/* The 95% interval of the mean, by Student's t for replicates. NaN for a single path or pair. It is
 * wider than the standard error implies, and a bound may be infinite, if a few paths carry the mean
 * or if an output that depends on chance was the same on every path. */
SPL_API double spl_result_interval_low(const spl_result *result, size_t index);
SPL_API double spl_result_interval_high(const spl_result *result, size_t index);
/* The standard error that the wider side of that interval implies: the one to rely on. It equals
 * spl_result_stderr unless the interval was widened, and may be infinite or NaN as a bound may. */
SPL_API double spl_result_widened_stderr(const spl_result *result, size_t index);
/* With the option "method" set to "pde", the estimated error of the mean; else NaN. */
SPL_API double spl_result_mesh_error(const spl_result *result, size_t index);

/* How many paths its exercise rules and forecasts were fitted on; 0 if it has none. Errors and
 * intervals include the error of that fit, except those of a lower bound's mean. */
SPL_API uint64_t spl_result_training_paths(const spl_result *result);
/* Whether the output is known to estimate a lower bound on its price, as a `bermudan` does. */
SPL_API bool spl_result_is_lower_bound(const spl_result *result, size_t index);

/* The mean's error from the time step, from how it falls when every step is halved, and halved
 * again. NaN unless it was asked for and the entry is a distribution. */
SPL_API double spl_result_bias(const spl_result *result, size_t index);
SPL_API double spl_result_bias_stderr(const spl_result *result, size_t index);

/* LOW and HIGH bound a 95% interval, and are infinite where the paths are too few or the tail is
 * too heavy. */
typedef enum spl_quantile_figure {
    SPL_QUANTILE_LEVEL = 0,
    SPL_QUANTILE_VALUE = 1, /* the least value that this share of the paths does not exceed */
    SPL_QUANTILE_LOW = 2,
    SPL_QUANTILE_HIGH = 3,
    SPL_QUANTILE_TAIL_MEAN = 4, /* of the share beyond it: above from 0.5 up, and else below */
    SPL_QUANTILE_TAIL_LOW = 5,
    SPL_QUANTILE_TAIL_HIGH = 6
} spl_quantile_figure;

/* Quantiles come in the order of their levels in spl_job_set_quantiles. */
SPL_API size_t spl_result_quantile_count(const spl_result *result);
SPL_API double spl_result_quantile(const spl_result *result, size_t index, size_t quantile,
                                   spl_quantile_figure figure);

/* False for an entry that is no distribution. It is evaluated once, on the host. */
SPL_API bool spl_result_is_random(const spl_result *result);
/* True if the run was cancelled before all its paths were done. */
SPL_API bool spl_result_is_partial(const spl_result *result);
SPL_API uint64_t spl_result_paths(const spl_result *result);
/* The steps of the time grid, and those that a path takes: an exact process may skip many. */
SPL_API uint64_t spl_result_steps(const spl_result *result);
SPL_API uint64_t spl_result_steps_taken(const spl_result *result);
SPL_API double spl_result_dt(const spl_result *result);
SPL_API uint64_t spl_result_seed(const spl_result *result);
/* As spl_job_set_rng names it. */
SPL_API const char *spl_result_rng(const spl_result *result);
SPL_API bool spl_result_is_antithetic(const spl_result *result);
/* 0 if there was none. */
SPL_API double spl_result_tolerance(const spl_result *result);
/* False if there was none, or if the cap came first. */
SPL_API bool spl_result_meets_tolerance(const spl_result *result);
/* "f64" or "f32", as it was run. */
SPL_API const char *spl_result_precision(const spl_result *result);
SPL_API const char *spl_result_device(const spl_result *result);
/* The run's time until its kernel was ready to launch, and the rest of it. */
SPL_API double spl_result_compile_seconds(const spl_result *result);
SPL_API double spl_result_run_seconds(const spl_result *result);

/* A result as bytes that any machine can read. This returns their size, and writes them if that is
 * within `capacity`. */
SPL_API size_t spl_result_to_bytes(const spl_result *result, void *bytes, size_t capacity);
/* Bytes that are damaged, or in a later release's format, give SPL_BAD_ARGUMENT. */
SPL_API spl_status spl_result_from_bytes(spl_context *context, const void *bytes, size_t size,
                                         spl_result **result);

/* ---- Figures ----
 *
 * All that a result states, for a host that shows results without knowing each statistic. Figures
 * come output by output, with the run's own last. Within an output they come by statistic, and then
 * by item. An estimate's errors and bounds follow it. A figure lasts as long as its result. */

typedef enum spl_role {
    SPL_ROLE_NONE = 0,
    SPL_ROLE_WORD = 1,
    SPL_ROLE_COUNT = 2,
    SPL_ROLE_FLAG = 3,   /* 0 or 1 */
    SPL_ROLE_MARK = 4,   /* a flag that is worth showing only if it is set */
    SPL_ROLE_NUMBER = 5, /* this and those below are numbers */
    SPL_ROLE_ESTIMATE = 6,
    SPL_ROLE_BIAS = 7, /* an estimate of another one's error */
    SPL_ROLE_STDDEV = 8,
    SPL_ROLE_ERROR = 9, /* a standard error; of several, the last is the one to rely on */
    SPL_ROLE_LOW = 10,  /* of a 95% interval */
    SPL_ROLE_HIGH = 11,
    SPL_ROLE_LEVEL = 12, /* a share of the paths */
    SPL_ROLE_BUMP = 13,  /* NaN if nothing was moved */
    SPL_ROLE_GAP = 14    /* between two estimates, in standard errors */
} spl_role;

/* A key, column or heading is NULL if splc leaves the figure out of that format. */
typedef enum spl_figure_part {
    SPL_FIGURE_STATISTIC = 0, /* such as "bias" or "greeks"; "" for the mean and for the run */
    SPL_FIGURE_KEY = 1,       /* in JSON, within that statistic */
    SPL_FIGURE_COLUMN = 2,    /* in CSV, such as "call/s_stderr" */
    SPL_FIGURE_HEADING = 3,   /* in text */
    SPL_FIGURE_NAME = 4       /* such as "MEAN_LOW"; with its output and item, it is unique */
} spl_figure_part;

/* NULL past the end. */
SPL_API const spl_figure *spl_result_figure(const spl_result *result, size_t index);
SPL_API const char *spl_figure_text(const spl_figure *figure, spl_figure_part part);
SPL_API spl_role spl_figure_role(const spl_figure *figure);
/* SPL_NONE for a figure of the whole run. */
SPL_API size_t spl_figure_output(const spl_figure *figure);
/* Which Greek or quantile it is of; SPL_NONE if its statistic is no list. */
SPL_API size_t spl_figure_item(const spl_figure *figure);

/* The value of one of the result's own figures. For another role these give NaN, 0 and NULL. */
SPL_API double spl_result_number(const spl_result *result, const spl_figure *figure);
SPL_API uint64_t spl_result_whole(const spl_result *result, const spl_figure *figure);
SPL_API const char *spl_result_word(const spl_result *result, const spl_figure *figure);

/* ---- Greeks ----
 *
 * Derivatives of each output's mean by the entry's parameters, taken on the same paths. Asking for
 * them changes no other figure, unless models then take more steps of their own. */

/* Names with commas between them: a parameter, an element such as "curve[3]", two of those with a
 * colon for a second derivative, or "all". A vector or a matrix stands for each of its elements. A
 * Bool, or a parameter that sets a length, has no Greek: "all" skips it with a note, and naming it
 * is an error. The default, NULL, is none. */
SPL_API spl_status spl_job_set_greeks(spl_job *job, const char *names);
/* "adjoint" or "bump", for one parameter or with NULL for all. The default, NULL, is "adjoint"
 * wherever that is right; forcing it elsewhere gives a warning. */
SPL_API spl_status spl_job_set_greek_method(spl_job *job, const char *parameter,
                                            const char *method);
/* How far a parameter, or each of its elements, is moved if it is bumped. The default, 0, is chosen
 * by a trial run to keep the bias below the standard error. */
SPL_API spl_status spl_job_set_greek_bump(spl_job *job, const char *parameter, double bump);

/* These two work as spl_job_list_outputs and spl_job_output_name do. */
SPL_API spl_status spl_job_list_greeks(spl_job *job, size_t *count);
/* Such as "s", "curve[3]", "corr[0][1]" or "s:v". */
SPL_API const char *spl_job_greek_name(const spl_job *job, size_t greek);

typedef enum spl_greek_figure {
    SPL_GREEK_MEAN = 0,
    SPL_GREEK_STDERR = 1,
    SPL_GREEK_LOW = 2, /* of the 95% interval */
    SPL_GREEK_HIGH = 3,
    SPL_GREEK_BUMP = 4,          /* of the first parameter in its name; NaN if that was not moved */
    SPL_GREEK_SECOND_BUMP = 5,   /* the same for the second */
    SPL_GREEK_WIDENED_STDERR = 6 /* as spl_result_widened_stderr */
} spl_greek_figure;

/* Each output has this many. Past the end, the functions below return NULL or NaN. */
SPL_API size_t spl_result_greek_count(const spl_result *result);
SPL_API const char *spl_result_greek_name(const spl_result *result, size_t greek);
/* "adjoint", "smoothed-adjoint" through jumps, "bump", "one-sided-bump", or "adjoint-bump" for a
 * bump of a first derivative. It is "none", and the figures are NaN, if the parameter cannot move
 * at all, as on the diagonal of a correlation matrix. */
SPL_API const char *spl_result_greek_method(const spl_result *result, size_t index, size_t greek);
SPL_API double spl_result_greek(const spl_result *result, size_t index, size_t greek,
                                spl_greek_figure figure);

/* ---- Parts ----
 *
 * A host may share one run among threads or machines. Each makes the same job and runs a range of
 * its paths. On devices of one kind, the merged parts give the very digits of spl_job_run.
 *
 * Start with the empty part from 0 to 0. While its end is short of its goal, have the paths between
 * them run, and merge those parts into it. Then finish it. A part that is of another program,
 * argument, option or release is refused with SPL_BAD_ARGUMENT, and so are gaps and overlaps. */

#define SPL_PART_PATHS 1024

/* Simulates the paths from `first` up to but not including `end`. Each is a multiple of
 * SPL_PART_PATHS, or the end of the run. With a tolerance, only a part that starts at 0 may pass a
 * checkpoint, and it stops at one that meets the tolerance. With a filter, both move up to the
 * start of an island. */
SPL_API spl_status spl_job_run_part(spl_job *job, uint64_t first, uint64_t end, spl_part **part);
/* The parts may come in any order, and stay as they are. */
SPL_API spl_status spl_job_merge_parts(spl_job *job, const spl_part *const *parts, size_t count,
                                       spl_part **merged);
/* The result of a part that starts at 0 and has reached its goal. Its seconds are the sums over the
 * parts. Like merging, this needs no device. */
SPL_API spl_status spl_job_finish(spl_job *job, const spl_part *part, spl_result **result);
SPL_API void spl_part_free(spl_part *part);

SPL_API uint64_t spl_part_first(const spl_part *part);
SPL_API uint64_t spl_part_end(const spl_part *part);
/* The next checkpoint, or the end of the run; the part's own end if nothing is left to do. */
SPL_API uint64_t spl_part_goal(const spl_part *part);

/* These two work as they do for a result. The size does not grow with the paths beyond a bound. */
SPL_API size_t spl_part_to_bytes(const spl_part *part, void *bytes, size_t capacity);
SPL_API spl_status spl_part_from_bytes(spl_context *context, const void *bytes, size_t size,
                                       spl_part **part);

/* A hash of the release, the program, the arguments other than columns, and the options other than
 * lanes. Hosts that share a batch can compare it to see that they have the same job. */
SPL_API uint64_t spl_job_fingerprint(const spl_job *job);

/* ---- Batches ----
 *
 * A batch runs a job for many rows at once. Each row has its own grid, and gives the digits that it
 * would give alone. Memory grows with the rows, so pass a very long table some thousands at a time.
 * A formula takes little memory, and is fastest at about a million rows. It builds a kernel,
 * which gives the same digits, only for that much work, which the option "book-rows" can
 * announce: it is the number of rows in all the batches to come. */

/* Gives a Real or Bool parameter a value for each row, until it is set again. The values are
 * copied. A NaN fails its own row only. */
SPL_API spl_status spl_job_set_column(spl_job *job, const char *parameter, const double *values,
                                      size_t rows);
/* The same, without the copy. Each spl_job_run_batch reads the values as they then are, so they
 * have to be there, and stay unchanged, during that call. A batch does not refer to them. */
SPL_API spl_status spl_job_borrow_column(spl_job *job, const char *parameter, const double *values,
                                         size_t rows);

/* Gives a vector parameter a vector for each row, of the length `lengths[row]`. Their values lie
 * one after another, and are copied. A NaN fails its own row only. */
SPL_API spl_status spl_job_set_vector_column(spl_job *job, const char *parameter,
                                             const double *values, const size_t *lengths,
                                             size_t rows);

/* All columns must have the same length. A row that fails does not fail the call. It always sets
 * `*batch`: NULL on failure, except that SPL_CANCELLED comes with the rows so far, of which the
 * last may be partial. Progress counts the paths of all rows. */
SPL_API spl_status spl_job_run_batch(spl_job *job, spl_batch **batch);
SPL_API void spl_batch_free(spl_batch *batch);

SPL_API size_t spl_batch_rows(const spl_batch *batch);
/* A row has a result or an error, or neither if it was never reached. Both belong to the batch.
 * Rows may differ in their outputs if a column decides a length. A result's seconds are those of
 * all the rows that shared its launches. */
SPL_API const spl_result *spl_batch_result(const spl_batch *batch, size_t row);
SPL_API const spl_diagnostic *spl_batch_error(const spl_batch *batch, size_t row);
/* A row's warnings and notes, which belong to the batch; NULL past the last. The context has one
 * of each code, which names the first row with that code and counts the others. */
SPL_API const spl_diagnostic *spl_batch_remark(const spl_batch *batch, size_t row, size_t index);
/* Writes one output's mean for each row, NaN where there is none, until `capacity` is used up.
 * Returns how many it wrote. It is much faster than asking each row's result. */
SPL_API size_t spl_batch_means(const spl_batch *batch, size_t output, double *means,
                               size_t capacity);

/* Runs a batch and keeps only those means, which saves a copy. They need room for every row, and
 * must not overlap a borrowed column. `*failures` counts the NaNs; spl_job_run_batch gives their
 * reasons. SPL_CANCELLED comes with the rows so far. After any other failure, ignore the means. */
SPL_API spl_status spl_job_fill_means(spl_job *job, size_t output, double *means, size_t capacity,
                                      size_t *failures);

/* ---- Samples ---- */

/* Simulates a run's first `paths` paths, on the device that a run would use, and keeps each one's
 * outputs. Here the result may hold traces: each is read at `times`, which become fixed times. A
 * value may be infinite, but not NaN. With no traces, `time_count` may be 0. A formula has one
 * path. */
SPL_API spl_status spl_job_sample(spl_job *job, const double *times, size_t time_count,
                                  size_t paths, spl_samples **samples);
SPL_API void spl_samples_free(spl_samples *samples);

/* Gets some consecutive paths, which last until it returns and are not to be freed. Return false to
 * cancel. The rules for an spl_progress hold for it too. */
typedef bool spl_samples_taker(void *data, const spl_samples *samples);
/* The same paths as spl_job_sample gives, in order and at most 1,024 at a time, so that memory does
 * not grow with them. If a path fails, earlier ones may already have been handed over. */
SPL_API spl_status spl_job_stream_samples(spl_job *job, const double *times, size_t time_count,
                                          uint64_t paths, spl_samples_taker *take, void *data);

SPL_API bool spl_samples_are_random(const spl_samples *samples);
SPL_API size_t spl_samples_paths(const spl_samples *samples);
/* A trace gives an output for each time, in the order of `times` and all of one name. Past the end,
 * these return NULL or NaN. */
SPL_API size_t spl_samples_output_count(const spl_samples *samples);
SPL_API const char *spl_samples_output_name(const spl_samples *samples, size_t index);
/* For an output within a vector, its name without the innermost vector's index: "exposure[]" or
 * "value[].fixed". Otherwise NULL. */
SPL_API const char *spl_samples_output_vector(const spl_samples *samples, size_t index);
/* NaN for an output that is not of a trace. */
SPL_API double spl_samples_output_time(const spl_samples *samples, size_t index);
/* A value for each path. Of spl_job_sample, each output's values directly follow the last's. */
SPL_API const double *spl_samples_values(const spl_samples *samples, size_t index);

#ifdef __cplusplus
}
#endif

#endif
