#include "montecarlo/parts.h"

#include <stdlib.h>

#include "engine/saved.h"
#include "greeks/warnings.h"
#include "montecarlo/checks.h"
#include "montecarlo/filter_steps.h"
#include "montecarlo/results.h"
#include "montecarlo/simulate.h"

/* "SPL_PART". A part is of use only to the release that made it. */
static const struct message_kind part_kind = {UINT64_C(0x545241505F4C5053), 2, 2};

_Static_assert(SPL_PART_PATHS == BLOCK_PATHS, "a part is made of whole blocks");

/* A part, unpacked. */
struct range {
    const struct run *run;
    struct part_label label;
    struct tally *tally;
    struct islands *islands; /* or NULL */
    struct tuning tuning;    /* if it has any paths */
};

static struct range range_from(const struct run *run, uint64_t first)
{
    struct tally *tally = simulate_new_tally(run->work, &run->request, blocks_for(first));
    return (struct range){
        run,
        {job_fingerprint(run->job), first, .end = first},
        tally,
        .islands = run->model->filter ? islands_new(run, run->job->arguments, tally, 0) : NULL};
}

/* An island belongs to the part that has its first path. */
static uint64_t whole_islands(const struct run *run, uint64_t path)
{
    uint64_t size = run->request.island_paths;
    return size ? (path + size - 1) / size * size : path;
}

static void pack_range(struct packer *packer, const struct range *range)
{
    struct part_label label = range->label;
    pack_start(packer, part_kind);
    pack_word(packer, label.fingerprint);
    pack_word(packer, label.first);
    pack_word(packer, label.end);
    pack_word(packer, label.goal);
    pack_text(packer, label.effort.device);
    pack_word(packer, label.effort.precision);
    pack_real(packer, label.effort.compile_seconds);
    pack_real(packer, label.effort.run_seconds);
    tally_pack(range->tally, packer);
    if (range->islands)
        islands_pack(range->islands, packer);
    if (label.end > label.first)
        tuning_pack(range->run, &range->tuning, packer);
    pack_end(packer);
}

/* The bytes have been checked. */
static spl_part *copy_part(struct work *work, const void *bytes, size_t size)
{
    spl_part *part = malloc(sizeof *part + size);
    if (!part)
        work_stop(work, SPL_NO_MEMORY);
    part->size = size;
    struct unpacker *from = &part->tally;
    struct part_label *label = &part->label;
    *from = unpack_trusted(memcpy(part->bytes, bytes, size), size);
    label->fingerprint = unpack_word(from);
    label->first = unpack_word(from);
    label->end = unpack_word(from);
    label->goal = unpack_word(from);
    label->effort.device = unpack_text(from);
    label->effort.precision = unpack_word(from) == PRECISION_F32 ? PRECISION_F32 : PRECISION_F64;
    label->effort.compile_seconds = unpack_real(from);
    label->effort.run_seconds = unpack_real(from);
    return part;
}

spl_part *part_from_bytes(struct work *work, const void *bytes, size_t size)
{
    saved_open(work, bytes, size, part_kind, "a part");
    return copy_part(work, bytes, size);
}

static spl_part *part_of(struct range range)
{
    const struct statistics_request *request = &range.run->request;
    range.label.end = paths_before(request, range.tally->end);
    range.label.goal = tally_is_complete(range.tally)
                           ? range.label.end
                           : paths_before(request, next_checkpoint(request, range.tally->end));
    struct packer counter = {0};
    pack_range(&counter, &range);
    struct packer packer = {.bytes = NEW_ARRAY(range.run->work, unsigned char, counter.size)};
    pack_range(&packer, &range);
    return copy_part(range.run->work, packer.bytes, packer.size);
}

static const struct run *begin(spl_batch *batch)
{
    job_require_arguments(batch->job, false);
    job_model(batch->job, batch->job->arguments, 0);
    return run_new(batch->job, &batch->watch);
}

static void check_bounds(const struct run *run, uint64_t first, uint64_t end)
{
    struct work *work = run->work;
    uint64_t paths = run->request.paths;
    if (first > end || end > paths || (first % BLOCK_PATHS && first != paths) ||
        (end % BLOCK_PATHS && end != paths))
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
             "a part cannot go from path %s to %s: its bounds must be in order, and each a "
             "multiple of %d within the run, or the run's end at %s",
             text_of_count(work, first), text_of_count(work, end), BLOCK_PATHS,
             text_of_count(work, paths));
    /* Whether to stop at a checkpoint can only be told from all the paths before it. */
    uint64_t next = paths_before(&run->request, next_checkpoint(&run->request, blocks_for(first)));
    if (first && end > next)
        fail(work, ERROR_ARGUMENT, NO_SPAN, "spl_part_goal says how far to go",
             "a part from path %s cannot pass the tolerance's checkpoint at %s",
             text_of_count(work, first), text_of_count(work, next));
}

/* The job remembers it, as a host may run many parts. */
static struct tuning tuning_of_job(const struct run *run, const struct islands *islands)
{
    struct job *job = run->job;
    const struct device *named =
        engine_has_named_device(job->engine) ? engine_device(run->work, job->engine) : NULL;
    uint64_t key = job_fingerprint(job) ^ (uintptr_t)named;
    if (!job->tuning || job->tuning_key != key) {
        work_open_scope(run->work);
        struct tuning *tuning = NEW(run->work, struct tuning);
        tuning_choose(islands ? islands_tuning_run(run, islands) : run, job->arguments, tuning);
        if (islands && run->model->filter->takes_own_steps &&
            filter_steps_choose(run, job->arguments, tuning)->count < ISLANDS)
            work_stop(run->work, SPL_CANCELLED);
        arena_free(job->tuning_arena);
        job->tuning_arena = work_keep_scope(run->work);
        job->tuning = tuning;
        job->tuning_key = key;
    }
    return *job->tuning;
}

spl_part *part_run(struct job *job, uint64_t first, uint64_t end)
{
    spl_batch *batch = batch_new(job, 1);
    const struct run *run = begin(batch);
    check_bounds(run, first, end);
    first = whole_islands(run, first);
    end = whole_islands(run, end);
    batch->watch.paths = end - first;
    struct range range = range_from(run, first);
    if (first < end)
        range.tuning = tuning_of_job(run, range.islands);
    const struct binding *base = tuning_bind(run, job->arguments, &range.tuning);
    if (range.islands) {
        range.islands =
            islands_new(run, job->arguments, range.tally, range.tuning.filter.doublings);
        job->device = job_device(job, base, run->request.paths);
        if (!islands_simulate(run, job->arguments, &range.tuning, range.islands, end))
            work_stop(run->work, SPL_CANCELLED);
    } else if (first < end) {
        struct experiment *experiment = tuning_experiment(run, base, &range.tuning);
        struct estimate estimate = simulate_range(experiment, range.tally, blocks_for(end));
        check_paths(experiment, &estimate, first ? estimate.paths : run->request.paths);
    } else if (!run->greeks) {
        /* An empty part builds the kernel, unless it would take a trial to know which. */
        job_simulator(job, (struct simulation){&base, 1, &run->streams, 1, .watch = run->watch});
    } else {
        job->device = job_device(job, base, run->request.paths);
    }
    range.label.effort = batch_lap(batch, job->device, job_check_precision(job, job->device));
    return part_of(range);
}

static int compare_parts(const void *left, const void *right)
{
    const struct part_label *a = &(*(const spl_part *const *)left)->label;
    const struct part_label *b = &(*(const spl_part *const *)right)->label;
    return a->first != b->first ? (a->first > b->first) - (a->first < b->first)
                                : (a->end > b->end) - (a->end < b->end);
}

static void append(struct range *range, const spl_part *part)
{
    const struct run *run = range->run;
    struct work *work = run->work;
    struct part_label *all = &range->label, next = part->label;
    if (next.fingerprint != all->fingerprint || next.effort.precision != all->effort.precision)
        fail(work, ERROR_ARGUMENT, NO_SPAN,
             "the release, the program, the arguments, the options and the precision must agree",
             "a part is of another job");
    if (next.first != all->end)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
             "the parts %s: one ends at path %s, and the next starts at %s",
             next.first > all->end ? "leave a gap" : "overlap", text_of_count(work, all->end),
             text_of_count(work, next.first));
    check_bounds(run, next.first, next.end);
    check_bounds(run, all->first, next.end);
    if (next.end > next.first && tally_is_complete(range->tally))
        fail(work, ERROR_ARGUMENT, NO_SPAN, "spl_part_goal says how far to go",
             "the tolerance is met at path %s, so no later part belongs to the run",
             text_of_count(work, next.first));

    struct unpacker from = part->tally;
    if (!tally_unpack(range->tally, &from, blocks_for(next.end)))
        work_stop(work, SPL_NO_MEMORY);
    if (range->islands)
        islands_unpack(range->islands, &from,
                       (size_t)((next.end - next.first) / run->request.island_paths));
    if (next.end > next.first) {
        struct tuning tuning = tuning_unpack(run, &from);
        if (all->end > all->first)
            tuning_require_same(run, &range->tuning, &tuning);
        range->tuning = tuning;
        range->tally->fit = tuning.fit;
    }
    saved_close(work, &from, "a part");
    all->end = next.end;
    all->effort.compile_seconds += next.effort.compile_seconds;
    all->effort.run_seconds += next.effort.run_seconds;
}

static struct range join(struct job *job, const spl_part *const *parts, size_t count)
{
    const struct run *run = begin(batch_new(job, 1));
    const spl_part **sorted = NEW_ARRAY(run->work, const spl_part *, count);
    memcpy((void *)sorted, (const void *)parts, count * sizeof(const spl_part *));
    qsort((void *)sorted, count, sizeof(const spl_part *), compare_parts);
    struct part_label first = sorted[0]->label;
    struct range range = range_from(run, first.first);
    range.label.effort = (struct effort){first.effort.device, .precision = first.effort.precision};
    for (size_t i = 0; i < count; i++)
        append(&range, sorted[i]);
    return range;
}

spl_part *part_merge(struct job *job, const spl_part *const *parts, size_t count)
{
    return part_of(join(job, parts, count));
}

struct figures *part_finish(struct job *job, const spl_part *part)
{
    struct range range = join(job, &part, 1);
    const struct run *run = range.run;
    struct work *work = run->work;
    if (!tally_is_complete(range.tally))
        fail(work, ERROR_ARGUMENT, NO_SPAN, "merge parts from path 0 until they reach their goal",
             "the paths from %s to %s are not the whole run",
             text_of_count(work, range.label.first), text_of_count(work, range.label.end));
    const struct binding *base = tuning_bind(run, job->arguments, &range.tuning);
    binding_check_times(work, base);
    if (range.islands)
        range.islands->filtering =
            islands_new(run, job->arguments, simulate_new_tally(work, &run->request, 0),
                        range.tuning.filter.doublings)
                ->filtering;
    struct figures *table =
        results_of_tally(run, base, &range.tuning, range.tally, range.islands, range.label.effort);
    if (run->greeks)
        greeks_remark_on_parameters(run->work, run->greeks);
    return table;
}
