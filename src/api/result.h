/* The estimates of one run, or of one row of a batch. */
#ifndef SPL_API_RESULT_H
#define SPL_API_RESULT_H

#include "api/handles.h"
#include "estimate.h"

/* What the rows of one run have in common. */
struct result_header {
    bool is_random;
    enum precision precision;
    uint64_t seed;
    double dt, compile_seconds, run_seconds;
    const char *device;
    size_t output_count;
    struct output *outputs;
};

struct spl_result {
    struct arena arena; /* empty for a row, which its batch owns */
    const struct result_header *header;
    bool is_partial;
    uint64_t paths, steps;
    struct result_output {
        double mean, stddev;
    } outputs[];
};

/* These three allocate in `work->kept`. */
struct output *keep_outputs(struct work *work, const struct lowered *lowered);
struct result_header *result_header_new(const spl_job *job, const struct device *device);
spl_result *result_new(struct work *work, const struct result_header *header,
                       const struct estimate *estimate);

#endif
