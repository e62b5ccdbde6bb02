/* Parts: ranges of a run's paths. */
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "montecarlo/parts.h"

static void run_part(struct job *job, uint64_t first, uint64_t end, spl_part **part)
{
    require_pointers(job->work, part);
    if (job->options.method != PRICING_MONTECARLO)
        fail(job->work, ERROR_ARGUMENT, NO_SPAN, "ranks can share the rows of a batch",
             "only Monte Carlo can be run in parts");
    *part = part_run(job, first, end);
}

spl_status spl_job_run_part(spl_job *job, uint64_t first, uint64_t end, spl_part **part)
{
    RETURN_STATUS_OF(context_of(job), run_part(&job->own, first, end, part));
}

static void merge(struct job *job, const spl_part *const *parts, size_t count, spl_part **merged)
{
    require_pointers(job->work, parts && merged);
    if (!count)
        fail(job->work, ERROR_ARGUMENT, NO_SPAN, NULL, "there are no parts to merge");
    for (size_t i = 0; i < count; i++)
        require_pointers(job->work, parts[i]);
    *merged = part_merge(job, parts, count);
}

spl_status spl_job_merge_parts(spl_job *job, const spl_part *const *parts, size_t count,
                               spl_part **merged)
{
    RETURN_STATUS_OF(context_of(job), merge(&job->own, parts, count, merged));
}

spl_status spl_job_finish(spl_job *job, const spl_part *part, spl_result **result)
{
    RETURN_STATUS_OF(context_of(job), (require_pointers(job->own.work, part && result),
                                       *result = figures_hand_over(part_finish(&job->own, part))));
}

void spl_part_free(spl_part *part)
{
    free(part);
}

uint64_t spl_part_first(const spl_part *part)
{
    return part ? part->label.first : 0;
}

uint64_t spl_part_end(const spl_part *part)
{
    return part ? part->label.end : 0;
}

uint64_t spl_part_goal(const spl_part *part)
{
    return part ? part->label.goal : 0;
}

size_t spl_part_to_bytes(const spl_part *part, void *bytes, size_t capacity)
{
    if (part && bytes && part->size <= capacity)
        memcpy(bytes, part->bytes, part->size);
    return part ? part->size : 0;
}

spl_status spl_part_from_bytes(spl_context *context, const void *bytes, size_t size,
                               spl_part **part)
{
    RETURN_STATUS_OF(context, (require_pointers(&context->work, bytes && part),
                               *part = part_from_bytes(&context->work, bytes, size)));
}
