/* Parts: ranges of a run's paths. A part is its bytes: a label, a packed tally, and if it has
 * any paths the ways in which its Greeks were taken, and the steps. */
#include <stdlib.h>

#include "api/greek_rows.h"
#include "api/steps.h"

/* "SPL_PART". A part is of use only to the release that made it. */
static const struct message_kind part_kind = {UINT64_C(0x545241505F4C5053), 2, 2};

_Static_assert(SPL_PART_PATHS == BLOCK_PATHS, "a part is made of whole blocks");

struct label {
    uint64_t fingerprint; /* of the job */
    uint64_t first, end, goal;
    enum precision precision;
    double compile_seconds, run_seconds;
    const char *device;
    /* Only for writing: what reads these has the job, which says how many there are. */
    const struct way *ways;
    size_t greek_count;
    const struct step_choice *steps;
};

struct spl_part {
    struct label label;
    struct unpacker tally;
    size_t size;
    unsigned char bytes[];
};

static void pack_part(struct packer *packer, struct label label, const struct tally *tally)
{
    pack_start(packer, part_kind);
    pack_word(packer, label.fingerprint);
    pack_word(packer, label.first);
    pack_word(packer, label.end);
    pack_word(packer, label.goal);
    pack_word(packer, label.precision);
    pack_real(packer, label.compile_seconds);
    pack_real(packer, label.run_seconds);
    pack_text(packer, label.device);
    tally_pack(tally, packer);
    pack_ways(packer, label.ways, label.ways ? label.greek_count : 0);
    if (label.end > label.first)
        pack_step_choice(packer, label.steps, tally->method->outputs);
    pack_end(packer);
}

/* The part's bytes have been written and checked. */
static void read_label(spl_part *part)
{
    struct unpacker *from = &part->tally;
    struct label *label = &part->label;
    *from = unpack_trusted(part->bytes, part->size);
    label->fingerprint = unpack_word(from);
    label->first = unpack_word(from);
    label->end = unpack_word(from);
    label->goal = unpack_word(from);
    label->precision = unpack_word(from) == PRECISION_F32 ? PRECISION_F32 : PRECISION_F64;
    label->compile_seconds = unpack_real(from);
    label->run_seconds = unpack_real(from);
    label->device = unpack_text(from);
}

/* NULL if memory runs out. */
static spl_part *part_new(struct label label, const struct tally *tally)
{
    const struct method *method = tally->method;
    label.first = paths_before(method, tally->first);
    label.end = paths_before(method, tally->end);
    label.goal =
        is_complete(tally) ? label.end : paths_before(method, next_checkpoint(method, tally->end));
    struct packer counter = {0};
    pack_part(&counter, label, tally);
    spl_part *part = malloc(sizeof *part + counter.size);
    if (!part)
        return NULL;
    part->size = counter.size;
    pack_part(&(struct packer){.bytes = part->bytes}, label, tally);
    read_label(part);
    return part;
}

/* One public call's work on a tally, which holds memory and so is filled under work_try. */
struct sharing {
    struct run run;
    struct label label;
    struct tally tally;
    const spl_part **parts; /* in order */
    size_t count;
    spl_part **out;
};

/* It works in place, as a binding points into its run. */
static void begin_sharing(struct sharing *sharing, spl_job *job, bool are_pointers_given,
                          bool simulates)
{
    *sharing = (struct sharing){.run = run_begin(job)};
    require_pointers(sharing->run.work, are_pointers_given);
    run_prepare(&sharing->run, run_bind_job(&sharing->run, simulates ? FIT_ONCE : FIT_NOTHING), 1);
    sharing->label.fingerprint = job_fingerprint(job);
}

static void with_tally(struct sharing *sharing, work_step *step)
{
    struct work *work = sharing->run.work;
    spl_status status =
        tally_start(&sharing->tally, &sharing->run.method, blocks_for(sharing->label.first))
            ? work_try(work, work->diagnostics, step, sharing)
            : SPL_NO_MEMORY;
    tally_free(&sharing->tally);
    if (status != SPL_OK)
        work_stop(work, status);
}

static void hand_over(struct sharing *sharing)
{
    const struct greeks *greeks = job_greeks(sharing->run.job);
    sharing->label.ways = sharing->run.ways;
    sharing->label.steps = sharing->run.step_choices;
    sharing->label.greek_count = greeks ? greeks->list.count : 0;
    spl_part *part = part_new(sharing->label, &sharing->tally);
    if (!part)
        work_stop(sharing->run.work, SPL_NO_MEMORY);
    *sharing->out = part;
}

static void check_bounds(const struct run *run, uint64_t first, uint64_t end)
{
    uint64_t paths = run->method.paths;
    if (first > end || end > paths || (first % BLOCK_PATHS && first != paths) ||
        (end % BLOCK_PATHS && end != paths))
        fail(run->work, ERROR_ARGUMENT, NO_SPAN, NULL,
             "a part cannot go from path %s to %s: its bounds must be in order, and each a "
             "multiple of %d within the run, or the run's end at %s",
             text_of_count(run->work, first), text_of_count(run->work, end), BLOCK_PATHS,
             text_of_count(run->work, paths));
}

/* Whether to stop at a checkpoint can only be told from all the paths before it. */
static void check_checkpoints(const struct run *run, uint64_t first, uint64_t end)
{
    uint64_t next = paths_before(&run->method, next_checkpoint(&run->method, blocks_for(first)));
    if (first && end > next)
        fail(run->work, ERROR_ARGUMENT, NO_SPAN, "spl_part_goal says how far to go",
             "a part from path %s cannot pass the tolerance's checkpoint at %s",
             text_of_count(run->work, first), text_of_count(run->work, next));
}

static spl_status simulate_range(struct simulation simulation, void *data)
{
    struct sharing *sharing = data;
    return estimate_range(simulation, &sharing->tally, blocks_for(sharing->label.end),
                          sharing->run.estimates);
}

static const struct way *ways_of_job(struct sharing *sharing)
{
    struct run *run = &sharing->run;
    spl_job *job = run->job;
    uint64_t fingerprint = spl_job_fingerprint(job) ^ (uintptr_t)job_device(job);
    if (!job->ways || job->fingerprint_of_ways != fingerprint) {
        const struct way *ways = choose_greek_ways(run, *run->bindings);
        size_t size = job->greeks->list.count * sizeof *ways;
        free(job->ways);
        job->ways = malloc(size + 1);
        if (!job->ways)
            work_stop(run->work, SPL_NO_MEMORY);
        memcpy(job->ways, ways, size);
        job->fingerprint_of_ways = fingerprint;
    }
    return job->ways;
}

static void simulate_part(struct work *work, void *data)
{
    struct sharing *sharing = data;
    struct run *run = &sharing->run;
    struct label *label = &sharing->label;
    run->watch.paths = label->end - label->first;
    spl_job *job = run->job;
    if (job_greeks(job) && label->end > label->first)
        run->ways = ways_of_job(sharing);
    /* An empty part is worth no trial. */
    if (job->greek_request.count && !run->ways)
        run->header = result_header_new(run->job, job_device(run->job));
    else if (!run_launch(run, simulate_range, sharing))
        work_stop(work, SPL_CANCELLED);
    run_require_values(run, 0, label->first ? run->estimates->paths : run->method.paths);
    label->precision = run->header->precision;
    label->device = run->header->device;
    label->compile_seconds = run->header->compile_seconds;
    label->run_seconds = run->header->run_seconds;
    hand_over(sharing);
}

static void run_part(spl_job *job, uint64_t first, uint64_t end, spl_part **out)
{
    struct sharing sharing;
    begin_sharing(&sharing, job, out, first < end);
    check_bounds(&sharing.run, first, end);
    check_checkpoints(&sharing.run, first, end);
    sharing.label.first = first;
    sharing.label.end = end;
    sharing.out = out;
    with_tally(&sharing, simulate_part);
}

spl_status spl_job_run_part(spl_job *job, uint64_t first, uint64_t end, spl_part **part)
{
    RETURN_STATUS_OF(context_of(job), run_part(job, first, end, part));
}

static int compare_parts(const void *left, const void *right)
{
    const struct label *a = &(*(const spl_part *const *)left)->label;
    const struct label *b = &(*(const spl_part *const *)right)->label;
    return a->first != b->first ? (a->first > b->first) - (a->first < b->first)
                                : (a->end > b->end) - (a->end < b->end);
}

/* Puts the parts in order, and makes the label of their union. */
static void line_up(struct sharing *sharing, const spl_part *const *parts, size_t count)
{
    struct work *work = sharing->run.work;
    sharing->parts = NEW_ARRAY(work, const spl_part *, count);
    sharing->count = count;
    for (size_t i = 0; i < count; i++) {
        require_pointers(work, parts[i]);
        if (parts[i]->label.fingerprint != sharing->label.fingerprint ||
            parts[i]->label.precision != parts[0]->label.precision)
            fail(
                work, ERROR_ARGUMENT, NO_SPAN,
                "the release, the program, the arguments, the options and the precision must agree",
                "a part is of another job");
        check_bounds(&sharing->run, parts[i]->label.first, parts[i]->label.end);
        sharing->parts[i] = parts[i];
    }
    qsort((void *)sharing->parts, count, sizeof(const spl_part *), compare_parts);
    struct label *all = &sharing->label;
    *all = sharing->parts[0]->label;
    for (size_t i = 1; i < count; i++) {
        const struct label *next = &sharing->parts[i]->label;
        if (next->first != all->end)
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
                 "the parts %s: one ends at path %s, and the next starts at %s",
                 next->first > all->end ? "leave a gap" : "overlap", text_of_count(work, all->end),
                 text_of_count(work, next->first));
        all->end = next->end;
        all->compile_seconds += next->compile_seconds;
        all->run_seconds += next->run_seconds;
    }
    check_checkpoints(&sharing->run, all->first, all->end);
}

static bool is_same_way(struct way a, struct way b)
{
    bool is_same = a.method == b.method;
    for (size_t i = 0; i < HIGHEST_ORDER; i++)
        is_same = is_same && a.bumps[i] == b.bumps[i] && a.sides[i] == b.sides[i];
    return is_same;
}

static void take_ways(struct run *run, struct unpacker *from, const struct greeks *greeks)
{
    struct way *ways = NEW_ARRAY(run->work, struct way, greeks->list.count);
    unpack_ways(from, ways, greeks->list.count);
    for (size_t i = 0; run->ways && i < greeks->list.count; i++)
        if (!is_same_way(ways[i], run->ways[i]))
            fail(run->work, ERROR_ARGUMENT, NO_SPAN, "set its bump, or use devices of one kind",
                 "the parts chose different bumps for the Greek `%s`", greeks->list.items[i].name);
    run->ways = ways;
}

static void take_steps(struct run *run, struct unpacker *from, bool is_first)
{
    struct step_choice choice = unpack_step_choice(run->work, from, run->method.outputs);
    if (!is_first && choice.steps != run->step_choices->steps)
        fail(run->work, ERROR_ARGUMENT, NO_SPAN, "set dt, or use devices of one kind",
             "the parts chose different steps");
    *run->step_choices = choice;
}

static void add_parts(struct work *work, struct sharing *sharing)
{
    for (size_t i = 0; i < sharing->count; i++) {
        const struct label *label = &sharing->parts[i]->label;
        if (label->end > label->first && is_complete(&sharing->tally))
            fail(work, ERROR_ARGUMENT, NO_SPAN, "spl_part_goal says how far to go",
                 "the tolerance is met at path %s, so no later part belongs to the run",
                 text_of_count(work, label->first));
        struct unpacker from = sharing->parts[i]->tally;
        if (!tally_unpack(&sharing->tally, &from, blocks_for(label->end)))
            work_stop(work, SPL_NO_MEMORY);
        if (job_greeks(sharing->run.job) && label->end > label->first)
            take_ways(&sharing->run, &from, job_greeks(sharing->run.job));
        if (label->end > label->first)
            take_steps(&sharing->run, &from, label->first == sharing->label.first);
        close_bytes(work, &from, "a part");
    }
}

static void merge_tallies(struct work *work, void *data)
{
    add_parts(work, data);
    hand_over(data);
}

static void merge_parts(spl_job *job, const spl_part *const *parts, size_t count, spl_part **out)
{
    struct sharing sharing;
    begin_sharing(&sharing, job, parts && out, false);
    if (!count)
        fail(sharing.run.work, ERROR_ARGUMENT, NO_SPAN, NULL, "there are no parts to merge");
    line_up(&sharing, parts, count);
    sharing.out = out;
    with_tally(&sharing, merge_tallies);
}

spl_status spl_job_merge_parts(spl_job *job, const spl_part *const *parts, size_t count,
                               spl_part **merged)
{
    RETURN_STATUS_OF(context_of(job), merge_parts(job, parts, count, merged));
}

static void estimate_whole(struct work *work, void *data)
{
    struct sharing *sharing = data;
    add_parts(work, sharing);
    if (!is_complete(&sharing->tally))
        fail(work, ERROR_ARGUMENT, NO_SPAN, "merge parts from path 0 until they reach their goal",
             "the paths from %s to %s are not the whole run",
             text_of_count(work, sharing->label.first), text_of_count(work, sharing->label.end));
    estimate_from_tally(sharing->run.estimates, &sharing->tally);
}

static void finish(spl_job *job, const spl_part *part, spl_result **out)
{
    struct sharing sharing;
    begin_sharing(&sharing, job, out, false);
    struct run *run = &sharing.run;
    line_up(&sharing, &part, 1);
    with_tally(&sharing, estimate_whole);
    run->header = result_header_of(job, sharing.label.device, sharing.label.precision);
    run->header->compile_seconds = sharing.label.compile_seconds;
    run->header->run_seconds = sharing.label.run_seconds;
    *out = run_result(run, 0);
    (*out)->arena = work_take_kept(run->work);
}

spl_status spl_job_finish(spl_job *job, const spl_part *part, spl_result **result)
{
    RETURN_STATUS_OF(context_of(job), finish(job, part, result));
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

static void copy_part(struct work *work, const void *bytes, size_t size, spl_part **out)
{
    require_pointers(work, bytes && out);
    open_bytes(work, bytes, size, part_kind, "a part");
    spl_part *part = malloc(sizeof *part + size);
    if (!part)
        work_stop(work, SPL_NO_MEMORY);
    part->size = size;
    memcpy(part->bytes, bytes, size);
    read_label(part);
    *out = part;
}

spl_status spl_part_from_bytes(spl_context *context, const void *bytes, size_t size,
                               spl_part **part)
{
    RETURN_STATUS_OF(context, copy_part(&context->work, bytes, size, part));
}
