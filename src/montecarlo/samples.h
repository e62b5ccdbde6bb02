/* Single paths of a job. They are the run's own first paths, from the simulator of a run. */
#ifndef SPL_MONTECARLO_SAMPLES_H
#define SPL_MONTECARLO_SAMPLES_H

#include "engine/job.h"

struct spl_samples {
    struct arena arena;
    bool is_random;
    size_t paths, output_count;
    struct output *outputs;
    const double *times;
    const double *values; /* each output's paths in turn */
    size_t stride;        /* from one output's to the next's */
};

struct sample_request {
    const double *times;
    size_t time_count;
    uint64_t paths;
};

/* They are made in `work->kept`. */
spl_samples *samples_take(struct job *job, struct sample_request request);

/* Hands them to `take` a block at a time, and keeps none. */
void samples_stream(struct job *job, struct sample_request request, spl_samples_taker *take,
                    void *data);

#endif
