#include "filter/filter.h"

#include "base/diagnostic.h"
#include "filter/density.h"
#include "filter/keeper.h"
#include "filter/missing.h"
#include "plan/fragment.h"

enum {
    /* Each date is a row of a simulator, which takes so many at a time. */
    DATES_AT_ONCE = 256,
    /* Of the earlier dates' values, for all the islands together. */
    MOST_KEPT_BYTES = 256 << 20,
    /* On a CPU, so many particles hide the cost of a launch, and still stay in its caches. */
    PARTICLES_OF_A_CORE = 1 << 16,
    /* For the choice of a device, a particle costs as much as so many paths. */
    PATHS_FOR_A_PARTICLE = 4,
};

#define FILTER_SALT UINT64_C(0x66696C7400000000)

static const double *checked_dates(struct work *work, const struct filter *filter,
                                   const union ir_cell *parameters)
{
    double *dates = NEW_ARRAY(work, double, filter->date_count);
    struct ir_node *table = filter->dates;
    fragment_evaluate(work,
                      fragment_schedule(work, filter->lowered.graph, (ir_node_list){&table, 1}),
                      parameters, dates);
    for (size_t i = 0; i < filter->date_count; i++) {
        double least = i ? dates[i - 1] * (1 - GRID_RESOLUTION) : 0;
        if (!(dates[i] >= least && isfinite(dates[i])))
            fail(work, ERROR_FILTER, *filter->span,
                 "the filter's clock is its own: start it at the first date, or before",
                 "a filter's dates must be finite and in rising order from 0, but date %zu is "
                 "%s%s%s",
                 i + 1, text_of_real(work, dates[i], DIGITS_BRIEF), i ? ", after " : "",
                 i ? text_of_real(work, dates[i - 1], DIGITS_BRIEF) : "");
    }
    return dates;
}

static const struct plan *plan_of(struct job *job, enum stage stage)
{
    return job_plan(job, (struct variant){options_sampling(&job->options), .stage = stage});
}

static size_t numbers_of_particle(const struct filtering *filtering)
{
    return filtering->job->model->particles.state + filtering->filter->width + 1;
}

static size_t earlier_numbers(const struct filtering *filtering)
{
    return filtering->kept * (filtering->filter->date_count - 1) * filtering->filter->width;
}

static size_t choose_group(const struct filtering *filtering)
{
    const struct device *device = filtering->device;
    double particles = (double)filtering->particles, most = 1;
    if (device->kind == DEVICE_CPU)
        most = device->compute_units * (double)PARTICLES_OF_A_CORE / particles;
    else if (device->kind != DEVICE_REFERENCE)
        most = (double)device_room(device) / sizeof(double) /
               fmax(particles * (double)numbers_of_particle(filtering),
                    (double)earlier_numbers(filtering));
    return (size_t)fmax(1, fmin(most, ISLANDS));
}

struct filtering *filtering_new(struct job *job, struct watch *watch,
                                const union ir_cell *parameters, size_t particles,
                                struct stepping stepping)
{
    struct work *work = job->work;
    const struct filter *filter = job->model->lowered.filter;
    struct filtering *filtering = NEW(work, struct filtering);
    *filtering = (struct filtering){job, watch, filter, particles,
                                    .dates = checked_dates(work, filter, parameters)};
    filtering->has_gap = missing_check_data(filtering, parameters);
    double bytes = (double)(filter->date_count - 1) * (double)filter->width * sizeof(double);
    if (filter->keeps_earlier)
        filtering->kept =
            (size_t)fmax(1, fmin((double)particles, (double)MOST_KEPT_BYTES / ISLANDS / bytes));
    const struct ir_environment environment = {
        .parameters = parameters, .should_stop = watch_should_stop, .data = watch};
    filtering->whole = binding_new(work, plan_of(job, STAGE_STEP), environment, stepping);
    binding_check_times(work, filtering->whole);
    filtering->ruling = ruling_new(filtering);
    filtering->device =
        job_device(job, filtering->whole, (uint64_t)particles * ISLANDS * PATHS_FOR_A_PARTICLE);
    filtering->group = choose_group(filtering);
    return filtering;
}

static const double *slice(struct work *work, const double *table, int first, int last)
{
    double *part = table ? ir_table_new(work, (size_t)(last - first) + 1) : NULL;
    return part ? memcpy(part, table + first, ((size_t)(last - first) + 1) * sizeof *part) : NULL;
}

const struct binding *filtering_bind_start(const struct filtering *filtering)
{
    return binding_as_given(filtering->job->work, plan_of(filtering->job, STAGE_START),
                            filtering->whole->environment);
}

const struct binding *filtering_bind_date(const struct filtering *filtering, size_t date)
{
    struct work *work = filtering->job->work;
    const struct binding *whole = filtering->whole;
    const double *const *grids = whole->environment.grids;
    struct ir_environment environment = whole->environment;
    for (enum ir_grid grid = 0; grid < IR_GRID_COUNT; grid++) {
        const double *times = grids[grid == IR_GRID_DATES ? grid : IR_GRID_FULL];
        int last = locate_time(times, filtering->dates[date]);
        int first = date ? locate_time(times, filtering->dates[date - 1]) : 0;
        environment.grids[grid] = slice(work, grids[grid], first < last ? first : last, last);
    }
    size_t count = whole->plan->model->entry->parameters.count;
    union ir_cell *parameters = NEW_ARRAY(work, union ir_cell, count + HIDDEN_PARAMETERS);
    memcpy(parameters, environment.parameters, count * sizeof *parameters);
    const double *full = environment.grids[IR_GRID_FULL];
    double *own = ir_table_new(work, DATE_NUMBERS);
    own[DATE_INDEX] = (double)date;
    own[DATE_TIME] = full[table_length(full) - 1];
    parameters[count + PARAMETER_DATE].table = own;
    environment.parameters = parameters;
    return binding_as_given(work, whole->plan, environment);
}

const struct streams *filtering_streams(const struct filtering *filtering, uint64_t salt)
{
    struct job *job = filtering->job;
    struct streams *streams = NEW(job->work, struct streams);
    streams->sampling = options_sampling(&job->options);
    streams->tables = NEW_ARRAY(job->work, uint64_t, streams_table_size(streams->sampling.rng));
    streams_seed(streams, job->options.seed ^ (FILTER_SALT + salt));
    return streams;
}

/* Some islands on their way through the dates. */
struct group {
    const struct filtering *filtering;
    struct work *work;
    struct site *site;
    struct filter_task task;
    struct array *room, *columns, *kept, *records;
    size_t last_size, earlier_size; /* of an island's tables, which lie side by side */
    struct island *islands;
    struct keeper *keeper;
};

static struct simulator *open_simulator(const struct group *group,
                                        const struct binding *const *bindings, size_t rows,
                                        uint64_t salt)
{
    const struct filtering *filtering = group->filtering;
    struct job *job = filtering->job;
    const struct simulation simulation = {
        bindings,
        rows,
        filtering_streams(filtering, salt),
        (ISLANDS + 1) * filtering->particles,
        .keeps_values = true,
        filtering->watch,
        .skips_summaries = SKIPS_ALWAYS,
        STAYS_ALWAYS,
        {group->columns, group->task.state, group->task.islands * group->task.blocks}};
    return filtering->device->kind == DEVICE_REFERENCE ? interpreter_new(group->work, simulation)
                                                       : job_simulator(job, simulation);
}

static struct routine_arrays simulate(const struct group *group, struct simulator *simulator,
                                      size_t row)
{
    const struct filter_task *task = &group->task;
    engine_require_site(group->work, group->site);
    if (watch_should_stop(group->filtering->watch))
        work_stop(group->work, SPL_CANCELLED);
    spl_status status =
        simulator->launch(simulator, (row * (ISLANDS + 1) + task->first_island) * task->blocks,
                          task->islands * task->blocks);
    if (status == SPL_OK && simulator->wait)
        status = simulator->wait(simulator);
    if (status == SPL_OK && simulator->collect)
        status = simulator->collect(simulator);
    engine_require(group->work, status, &simulator->fault);
    return (struct routine_arrays){
        {&simulator->results.values, group->room, group->columns, group->kept, group->records}};
}

static void start(const struct group *group)
{
    struct filter_task task = group->task;
    work_open_scope(group->work);
    const struct binding *binding = filtering_bind_start(group->filtering);
    task.routine = FILTER_START;
    struct routine_arrays arrays = simulate(group, open_simulator(group, &binding, 1, 0), 0);
    site_run_teams(group->site, &task, task.islands * task.blocks, arrays);
    keeper_start(group->keeper, arrays);
    work_close_scope(group->work);
}

static void keep(const struct group *group, struct routine_arrays arrays)
{
    const struct filtering *filtering = group->filtering;
    struct filter_task task = group->task;
    bool is_last = task.date + 1 == task.dates;
    task.routine = FILTER_KEEP;
    task.kept = is_last ? filtering->particles : filtering->kept;
    task.size = group->last_size + group->earlier_size;
    task.place = PARTICLES_HEADER + (is_last ? 0 : group->last_size + task.date * task.width);
    task.stride = is_last ? task.width : (task.dates - 1) * task.width;
    site_run_teams(group->site, &task, task.islands * blocks_for(task.kept), arrays);
}

void filtering_fail_collapse(const struct filtering *filtering, size_t date, double ess)
{
    struct work *work = filtering->job->work;
    fail(
        work, ERROR_NO_VALUE, *filtering->filter->span,
        "give it more paths, or give the log density heavier tails; or check that observation",
        "the filter collapses at time %s, date %zu: an island's %s particles count as %s effective "
        "ones, and it needs %d",
        text_of_real(work, filtering->dates[date], DIGITS_BRIEF), date + 1,
        text_of_count(work, filtering->particles),
        text_of_real(work, floor(10 * ess * (double)filtering->particles) / 10, DIGITS_BRIEF),
        COLLAPSED_PARTICLES);
}

static _Noreturn void fail_at(const struct group *group, const struct island_record *record,
                              size_t date, struct weighing weighing)
{
    const struct filtering *filtering = group->filtering;
    const struct span span = *filtering->filter->span;
    const char *time = text_of_real(group->work, filtering->dates[date], DIGITS_BRIEF);
    if (weighing.flaws & HAS_NAN_VALUE)
        fail(group->work, ERROR_NO_VALUE, span, "run the process without the filter, to see where",
             "the filter's process is NaN at time %s, date %zu, for some particle", time, date + 1);
    if (weighing.flaws)
        fail(group->work, ERROR_NO_VALUE, span,
             "give `-inf` to rule a particle out, and test `y == missing` where a part may be",
             "the filter's log density is %s at time %s, date %zu, for some particle",
             weighing.flaws & HAS_NAN_DENSITY ? "NaN" : "inf", time, date + 1);
    for (size_t earlier = 0; earlier < date; earlier++)
        if (record->ess[earlier] * (double)filtering->particles < COLLAPSED_PARTICLES)
            filtering_fail_collapse(filtering, earlier, record->ess[earlier]);
    fail(group->work, ERROR_NO_VALUE, span,
         "check that observation, and test `y == missing` where a part may be; or give it more "
         "paths, or give the log density heavier tails",
         "no particle of an island can give the observation at time %s, date %zu", time, date + 1);
}

static void read_records(const struct group *group, size_t first, size_t end)
{
    size_t islands = group->task.islands;
    double particles = (double)group->filtering->particles;
    struct weighing *found = NEW_ARRAY(group->work, struct weighing, (end - first) * islands);
    site_read(group->site, group->records, first * islands * sizeof *found,
              (end - first) * islands * sizeof *found, found);
    engine_require_site(group->work, group->site);
    for (size_t date = first; date < end; date++) {
        for (size_t i = 0; i < islands; i++, found++) {
            const struct island_record *record = &group->islands[i].record;
            if (record->ess[date] > 0) /* The keeper has weighed it. */
                continue;
            if (found->flaws || found->sum == 0)
                fail_at(group, record, date, *found);
            record->log_means[date] = found->greatest + log(found->sum / particles);
            record->ess[date] = fmin(found->sum * found->sum / (particles * found->squares), 1);
        }
    }
}

static void advance(struct group *group, size_t first, size_t end, uint64_t progress_paths)
{
    struct watch *watch = group->filtering->watch;
    uint64_t dates = group->task.dates;
    size_t cores = group->filtering->device->compute_units;
    work_open_scope(group->work);
    const struct binding **bindings = NEW_ARRAY(group->work, const struct binding *, end - first);
    for (size_t date = first; date < end; date++)
        bindings[date - first] = filtering_bind_date(group->filtering, date);
    struct simulator *simulator = open_simulator(group, bindings, end - first, 1 + first);
    for (size_t date = first; date < end; date++) {
        struct routine_arrays arrays = simulate(group, simulator, date - first);
        group->task.date = date;
        filter_resample(group->site, group->task, arrays, cores ? cores : 1);
        keeper_weigh(group->keeper, arrays);
        keep(group, arrays);
        keeper_resample(group->keeper, arrays);
        watch->paths_done += progress_paths / dates;
    }
    read_records(group, first, end);
    work_close_scope(group->work);
}

static const double *read_table(const struct group *group, size_t place, size_t size, size_t count)
{
    double *table = ir_table_new(group->work, size);
    site_read(group->site, group->kept, place * sizeof *table, size * sizeof *table, table);
    *table = (double)count;
    return table;
}

static void reserve(struct group *group)
{
    const struct filter_task *task = &group->task;
    size_t blocks = task->islands * task->blocks;
    struct array **arrays[] = {&group->room, &group->columns, &group->kept, &group->records};
    const size_t sizes[] = {
        filter_room_size(blocks), blocks * BLOCK_PATHS * task->state * sizeof(double),
        task->islands * (group->last_size + group->earlier_size) * sizeof(double),
        task->islands * task->dates * sizeof(struct weighing)};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        site_reserve(group->site, *arrays[i] = engine_array(group->work), sizes[i], 0);
}

struct island_record island_record_new(struct work *work, size_t dates)
{
    return (struct island_record){NEW_ARRAY(work, double, dates), NEW_ARRAY(work, double, dates),
                                  NEW_ARRAY(work, double, dates)};
}

const struct island *filtering_run(const struct filtering *filtering, size_t first, size_t count,
                                   uint64_t progress_paths)
{
    struct job *job = filtering->job;
    struct work *work = job->work;
    const struct device *device = filtering->device;
    size_t dates = filtering->filter->date_count, width = filtering->filter->width;
    bool is_on_device = device->kind != DEVICE_REFERENCE && device->has_f64;
    struct site *site = engine_site(work, is_on_device ? job->engine : NULL, &filter_routines);
    const struct filter_task task = {.is_alone = !is_on_device || site->kernel->warp == 1,
                                     .is_single = job_precision(job, device) == PRECISION_F32,
                                     .islands = count,
                                     .blocks = filtering->particles / BLOCK_PATHS,
                                     .state = job->model->particles.state,
                                     .width = width,
                                     .first_island = first,
                                     .dates = dates,
                                     .seed = job->options.seed};
    struct group group = {filtering,
                          work,
                          site,
                          task,
                          .last_size = PARTICLES_HEADER + filtering->particles * width,
                          .earlier_size = PARTICLES_HEADER + earlier_numbers(filtering),
                          .islands = NEW_ARRAY(work, struct island, count)};
    for (size_t i = 0; i < count; i++)
        group.islands[i].record = island_record_new(work, dates);
    group.keeper = keeper_new(filtering, site, &group.task, group.islands);
    reserve(&group);
    start(&group);
    for (size_t date = 0; date < dates; date += DATES_AT_ONCE)
        advance(&group, date, dates - date < DATES_AT_ONCE ? dates : date + DATES_AT_ONCE,
                progress_paths);
    for (size_t i = 0, place = 0; i < count; i++, place += group.last_size + group.earlier_size) {
        group.islands[i].last = read_table(&group, place, group.last_size, filtering->particles);
        group.islands[i].earlier =
            read_table(&group, place + group.last_size, group.earlier_size, filtering->kept);
    }
    engine_require_site(work, site);
    if (first == 0)
        missing_check_density(filtering, group.islands[0].last);
    return group.islands;
}

struct island island_blank(struct work *work, const struct filter *filter)
{
    double *table = ir_table_new(work, PARTICLES_HEADER + filter->date_count * filter->width);
    *table = 1;
    return (struct island){table, .earlier = table};
}
