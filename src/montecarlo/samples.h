/* Single paths of a job, for pictures. They are the run's own first paths, on the interpreter. */
#ifndef SPL_MONTECARLO_SAMPLES_H
#define SPL_MONTECARLO_SAMPLES_H

#include "engine/job.h"

struct spl_samples {
    struct arena arena;
    bool is_random;
    size_t paths, output_count;
    struct output *outputs;
    const double *times;
    double *values; /* each output's paths in turn */
};

/* They are made in `work->kept`. */
spl_samples *samples_take(struct job *job, const double *times, size_t time_count, size_t paths);

#endif
