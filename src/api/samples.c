/* Samples: the outputs of single paths. */
#include "montecarlo/samples.h"
#include "api/handles.h"

static void sample_job(struct job *job, const double *times, size_t time_count, size_t paths,
                       spl_samples **out)
{
    require_pointers(job->work, out && (times || !time_count));
    *out = samples_take(job, (struct sample_request){times, time_count, paths});
    (*out)->arena = work_take_kept(job->work);
}

spl_status spl_job_sample(spl_job *job, const double *times, size_t time_count, size_t paths,
                          spl_samples **samples)
{
    RETURN_STATUS_OF(context_of(job), sample_job(&job->own, times, time_count, paths, samples));
}

static void stream_job(struct job *job, struct sample_request request, spl_samples_taker *take,
                       void *data)
{
    require_pointers(job->work, take && (request.times || !request.time_count));
    samples_stream(job, request, take, data);
}

spl_status spl_job_stream_samples(spl_job *job, const double *times, size_t time_count,
                                  uint64_t paths, spl_samples_taker *take, void *data)
{
    const struct sample_request request = {times, time_count, paths};
    RETURN_STATUS_OF(context_of(job), stream_job(&job->own, request, take, data));
}

void spl_samples_free(spl_samples *samples)
{
    if (samples)
        arena_free(samples->arena);
}

bool spl_samples_are_random(const spl_samples *samples)
{
    return samples && samples->is_random;
}

size_t spl_samples_paths(const spl_samples *samples)
{
    return samples ? samples->paths : 0;
}

size_t spl_samples_output_count(const spl_samples *samples)
{
    return samples ? samples->output_count : 0;
}

const char *spl_samples_output_name(const spl_samples *samples, size_t index)
{
    return index < spl_samples_output_count(samples) ? samples->outputs[index].name : NULL;
}

const char *spl_samples_output_vector(const spl_samples *samples, size_t index)
{
    return index < spl_samples_output_count(samples) ? samples->outputs[index].vector : NULL;
}

double spl_samples_output_time(const spl_samples *samples, size_t index)
{
    size_t time = index < spl_samples_output_count(samples) ? samples->outputs[index].sample_time
                                                            : NO_SAMPLE_TIME;
    return time == NO_SAMPLE_TIME ? NAN : samples->times[time];
}

const double *spl_samples_values(const spl_samples *samples, size_t index)
{
    return index < spl_samples_output_count(samples) ? samples->values + index * samples->stride
                                                     : NULL;
}
