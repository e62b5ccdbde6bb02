/* Rows are taken in groups that fit one model. A group shares its launches and its table of
 * figures, and then its other memory is freed. */
#include "montecarlo/montecarlo.h"

#include "greeks/warnings.h"
#include "montecarlo/checks.h"
#include "montecarlo/filter_steps.h"
#include "montecarlo/results.h"
#include "montecarlo/simulate.h"
#include "opencl/emit.h"
#include "plan/fragment.h"

/* A group ends once its rows have this many grid points and inputs. */
enum { GROUP_NUMBERS = 1 << 20 };

struct member {
    size_t row;
    struct tuning tuning;
    const struct experiment *experiment;
    const struct estimate *estimate;
};

struct group {
    spl_batch *batch;
    const struct run *run;
    size_t candidate; /* the row that is to join next */
    LIST(struct member) members;
    LIST(struct experiment *) experiments;
    size_t numbers;
};

static size_t numbers_of(const struct binding *binding)
{
    const struct plan *plan = binding->plan;
    return binding_steps(binding) + emit_row_size(plan->path, binding->inputs) +
           ir_table_numbers(plan->setup) + fragment_numbers(plan->path->results);
}

/* A row with a filter fills the device by itself. */
static void price_filtered(struct group *group, const struct argument *arguments)
{
    spl_batch *batch = group->batch;
    const struct run *run = group->run;
    struct islands *islands =
        islands_new(run, arguments, simulate_new_tally(run->work, &run->request, 0), 0);
    struct tuning tuning;
    const struct binding *base =
        tuning_choose(islands_tuning_run(run, islands), arguments, &tuning);
    if (run->model->filter->takes_own_steps) {
        islands = filter_steps_choose(run, arguments, &tuning);
        run->watch->paths_done += islands->count * run->request.island_paths;
    } else {
        islands_simulate(run, arguments, &tuning, islands, run->request.paths);
    }
    if (!islands->count)
        return;
    struct effort effort =
        batch_lap(batch, run->job->device, job_check_precision(run->job, run->job->device));
    batch_settle(batch, group->candidate,
                 results_of_tally(run, base, &tuning, islands->tally, islands, effort)->results);
}

static void join(struct work *work, void *data)
{
    struct group *group = data;
    struct job *job = group->batch->job;
    const struct argument *arguments = batch_arguments(group->batch, group->candidate);
    if (group->members.count && !model_fits(work, job->model, arguments))
        return;
    if (!group->members.count) {
        job_model(job, arguments, 0);
        group->run = run_new(job, &group->batch->watch);
        if (__builtin_mul_overflow(group->run->request.paths, group->batch->count,
                                   &group->run->watch->paths))
            group->run->watch->paths = UINT64_MAX;
    }
    if (job->model->filter) {
        price_filtered(group, arguments);
        group->numbers = GROUP_NUMBERS;
        return;
    }
    struct tuning tuning;
    const struct binding *base = tuning_choose(group->run, arguments, &tuning);
    struct experiment *experiment = tuning_experiment(group->run, base, &tuning);
    PUSH(work, group->members, {group->candidate, tuning, .experiment = experiment});
    PUSH(work, group->experiments, experiment);
    for (size_t i = 0; i < experiment->sources.count; i++)
        group->numbers += numbers_of(experiment->sources.items[i]->binding);
}

static void check(struct work *work, void *data)
{
    (void)work;
    const struct member *member = data;
    const struct run *run = member->experiment->run;
    check_paths(member->experiment, member->estimate, run->request.paths);
    check_estimate(run, member->experiment->base, &member->tuning, member->estimate,
                   run_precision(run));
}

static void price_group(struct group *group)
{
    spl_batch *batch = group->batch;
    const struct estimate *estimates =
        simulate_rows(group->experiments.items, group->members.count);
    const struct device *device = batch->job->device;
    struct effort effort = batch_lap(batch, device, job_check_precision(batch->job, device));
    struct figures *table = figures_new(batch->job->work, group->members.count);
    size_t count = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        struct member member = group->members.items[i];
        member.estimate = &estimates[i];
        if (!estimates[i].paths || !batch_try(batch, member.row, check, &member))
            continue;
        figures_begin_row(table, count);
        results_state(table, group->run, member.experiment->base, &member.tuning, member.estimate,
                      effort);
        group->members.items[count++] = member;
    }
    figures_finish(table);
    for (size_t i = 0; i < count; i++)
        batch_settle(batch, group->members.items[i].row, &table->results[i]);
}

void montecarlo_price(spl_batch *batch)
{
    struct work *work = batch->job->work;
    bool has_remarked = false;
    for (size_t first = batch->bulk.has_gaps ? 0 : batch->bulk.done;
         first < batch->count && !batch->watch.is_cancelled; first++) {
        if (!batch_is_open(batch, first))
            continue;
        work_open_scope(work);
        struct group group = {batch, .candidate = first};
        /* Looking only so far ahead keeps the time linear when rows differ in their lengths. */
        for (size_t seen = 0;
             group.candidate < batch->count && seen < MOST_ROWS && group.numbers < GROUP_NUMBERS;
             group.candidate++) {
            if (!batch_is_open(batch, group.candidate))
                continue;
            if (!batch_try(batch, group.candidate, join, &group) && !group.members.count)
                break;
            seen++;
        }
        if (group.members.count)
            price_group(&group);
        if (group.numbers && group.run->greeks && !has_remarked) {
            greeks_remark_on_parameters(work, group.run->greeks);
            has_remarked = true;
        }
        work_close_scope(work);
    }
    if (batch->watch.is_cancelled)
        work_stop(work, SPL_CANCELLED);
}
