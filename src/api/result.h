/* The estimates of one run, or of one row of a batch. */
#ifndef SPL_API_RESULT_H
#define SPL_API_RESULT_H

#include "api/handles.h"
#include "estimate.h"

/* What the rows of one run have in common. */
struct result_header {
    bool is_random;
    enum precision precision;
    struct sampling sampling;
    bool has_bias;
    uint64_t seed, training_paths;
    double tolerance, dt, compile_seconds, run_seconds;
    const char *device;
    size_t output_count;
    struct output *outputs;
    size_t level_count;
    const double *levels;
    size_t greek_count;
    const char *const *greek_names;
};

/* How far a mean is from its limit, and the standard error of that. */
struct bias {
    double value, error;
};

struct spl_result {
    struct arena arena; /* empty for a row, which its batch owns */
    const struct result_header *header;
    bool is_partial, meets_tolerance;
    uint64_t paths, steps, steps_taken;
    /* NULL for a plain entry. */
    struct errors *errors;
    struct quantile *quantiles;
    /* Of all the steps, and of those that models chose. NULL if it was not measured. */
    struct bias *biases, *own_biases;
    /* NULL without Greeks. The figures go output by output within each Greek. */
    struct way *ways;
    struct result_greek {
        double mean;
        struct errors errors;
    } * greeks;
    struct result_output {
        double mean, stddev;
    } outputs[];
};

const char *rng_name(enum rng rng);
/* Returns false if there is none of that name. */
bool rng_named(const char *name, enum rng *rng);

/* These allocate in `work->kept`. */
const char *keep_string(struct work *work, const char *string);
struct output *keep_outputs(struct work *work, const struct lowered *lowered);
struct result_header *result_header_new(const spl_job *job, const struct device *device);
/* For paths that were simulated elsewhere. */
struct result_header *result_header_of(const spl_job *job, const char *device,
                                       enum precision precision);
spl_result *result_new(struct work *work, const struct result_header *header,
                       const struct estimate *estimate);

void keep_greek_names(struct work *work, struct result_header *header, const struct greeks *greeks);
void keep_greeks(struct work *work, spl_result *result, const struct way *ways,
                 const struct estimate *estimate);

/* An estimate's figures as a result states them. */
double stated_error(const spl_result *result, struct errors errors);
double stated_widened_error(const spl_result *result, struct errors errors);
double stated_margin(const spl_result *result, struct errors errors, enum side side);

/* The fall in an output's mean when the steps are halved; 0 if that is within rounding. */
struct bias step_effect(struct errors errors, struct result_output output,
                        enum precision precision);
/* `biases` may be NULL, and then unpacking gives NULL and leaves `room` alone. */
void pack_biases(struct packer *packer, const struct bias *biases, size_t count);
struct bias *unpack_biases(struct unpacker *from, struct bias *room, size_t count);

const char *method_name(enum greek_method method);
void pack_ways(struct packer *packer, const struct way *ways, size_t count);
void unpack_ways(struct unpacker *from, struct way *ways, size_t count);

/* Starts to read a public call's bytes, which are to hold `what`. */
struct unpacker open_bytes(struct work *work, const void *bytes, size_t size,
                           struct message_kind kind, const char *what);
/* Fails unless all of them made sense, and have been read. */
void close_bytes(struct work *work, const struct unpacker *unpacker, const char *what);

#endif
