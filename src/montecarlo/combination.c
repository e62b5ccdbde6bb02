#include "montecarlo/combination.h"

#include "device/summaries.h"
#include "plan/fragment.h"

/* The sources that have one plan are the rows of one simulator. */
struct pool {
    LIST(const struct binding *) bindings;
    struct simulator *simulator;
};

struct seat {
    size_t pool, row;
    size_t first_summand;
};

struct combination {
    struct simulator simulator;
    struct work *work;
    struct watch *watch;
    struct experiment *const *experiments;
    size_t width; /* of a group */
    LIST(struct pool) pools;
    struct seat **seats; /* by experiment and source */
    struct site *site;
    bool keeps_values; /* or else the sources' summaries are enough */
    bool gives_values;
    struct addition *additions; /* room for one of every source */
    struct array *summands, *summaries, *values;
};

/* Some blocks of one source, and what is to be done with them. */
struct addition {
    struct simulator *simulator;
    uint64_t first_block; /* in that simulator */
    struct reduction_task task;
};

/* Those of one launch. */
struct additions {
    struct addition *items;
    size_t count;
};

/* For the task's blocks of one row. */
static void list_sources(struct combination *combination, size_t row, struct reduction_task task,
                         struct additions *additions)
{
    const struct experiment *experiment = combination->experiments[row];
    for (size_t i = 0; i < experiment->sources.count; i++) {
        const struct path_source *source = experiment->sources.items[i];
        struct seat seat = combination->seats[row][i];
        struct addition next = {combination->pools.items[seat.pool].simulator,
                                seat.row * blocks_for(task.paths) + task.first, task};
        if (source->end_block && task.first >= source->end_block)
            continue;
        if (source->end_block && source->end_block - task.first < task.blocks)
            next.task.blocks = source->end_block - task.first;
        next.task.source_columns = next.simulator->outputs;
        next.task.first_summand = seat.first_summand;
        next.task.summands = source->terms.count;
        additions->items[additions->count++] = next;
    }
}

/* Short sources that follow each other in one simulator are launched together, to fill the device.
 * Returns the count of their blocks. */
static size_t take_launch(struct additions *left, struct additions *taken)
{
    const struct simulator *simulator = left->items->simulator;
    size_t blocks = 0;
    *taken = (struct additions){left->items, 0};
    do {
        left->items->task.source_place = blocks;
        blocks += left->items++->task.blocks;
        taken->count++;
    } while (--left->count && blocks < simulator->fewest_blocks &&
             left->items->simulator == simulator &&
             left->items->first_block == taken->items->first_block + blocks &&
             blocks + left->items->task.blocks <= simulator->most_blocks);
    return blocks;
}

/* Takes in a launch that has ended, if there is one. */
static void add(struct combination *combination, struct additions *ended)
{
    struct simulator *source = ended->count ? ended->items->simulator : NULL;
    if (source && source->collect)
        engine_require(combination->work, source->collect(source), &source->fault);
    for (; ended->count; ended->count--, ended->items++)
        site_run_teams(combination->site, &ended->items->task,
                       ended->items->task.blocks * combination->width,
                       (struct routine_arrays){{combination->summaries, combination->values,
                                                &source->results.summaries, &source->results.values,
                                                combination->summands}});
}

/* Each launch runs while the one before is added. Returns false if it was cancelled. */
static bool add_sources(struct combination *combination, struct additions left)
{
    struct additions ended = {0}, next;
    while (left.count) {
        if (ended.count && watch_should_stop(combination->watch))
            return false;
        size_t blocks = take_launch(&left, &next);
        struct simulator *simulator = next.items->simulator;
        if (!simulator->wait)
            add(combination, &ended);
        spl_status status = simulator->launch(simulator, next.items->first_block, blocks);
        if (status == SPL_OK && simulator->wait) {
            add(combination, &ended);
            status = simulator->wait(simulator);
        }
        if (status == SPL_CANCELLED)
            return false;
        engine_require(combination->work, status, &simulator->fault);
        ended = next;
    }
    add(combination, &ended);
    return true;
}

static spl_status launch(struct simulator *simulator, uint64_t first_block, size_t blocks)
{
    struct combination *combination = (struct combination *)simulator;
    struct site *site = combination->site;
    size_t size =
        combination->keeps_values * blocks * simulator->outputs * BLOCK_PATHS * sizeof(double);
    summaries_clear(site, combination->summaries, simulator->outputs, blocks);
    site_reserve(site, combination->values, size, 0);
    site_zero(site, combination->values, 0, size);

    uint64_t row_blocks = blocks_for(simulator->paths);
    struct reduction_task task = {REDUCE_ADD_SOURCE, simulator->paths,
                                  .columns = simulator->outputs, .count = combination->width};
    struct additions additions = {combination->additions, 0};
    for (; task.place < blocks; task.place += task.blocks) {
        task.first = (first_block + task.place) % row_blocks;
        task.blocks = row_blocks - task.first < blocks - task.place ? row_blocks - task.first
                                                                    : blocks - task.place;
        list_sources(combination, (size_t)((first_block + task.place) / row_blocks), task,
                     &additions);
    }
    if (!add_sources(combination, additions))
        return SPL_CANCELLED;
    simulator->results = (struct results){*combination->summaries, *combination->values};
    summaries_finish(site, simulator, first_block, blocks, simulator->results);
    if (!combination->gives_values)
        simulator->results.values = (struct array){0};
    engine_require_site(combination->work, site);
    return SPL_OK;
}

static struct seat take_seat(struct combination *combination, const struct binding *binding)
{
    size_t pool = 0;
    while (pool < combination->pools.count &&
           combination->pools.items[pool].bindings.items[0]->plan != binding->plan)
        pool++;
    if (pool == combination->pools.count)
        PUSH(combination->work, combination->pools, {0});
    PUSH(combination->work, combination->pools.items[pool].bindings, binding);
    return (struct seat){pool, .row = combination->pools.items[pool].bindings.count - 1};
}

struct summands {
    LIST(struct summand) all;
    LIST(double) thresholds;
};

/* An estimator that takes several terms has to be summed path by path. */
static void add_experiment(struct combination *combination, size_t row, struct summands *summands)
{
    struct work *work = combination->work;
    const struct experiment *experiment = combination->experiments[row];
    unsigned *counts = NEW_ARRAY(work, unsigned, experiment->estimators);
    for (size_t i = 0; i < experiment->sources.count; i++)
        for (size_t j = 0; j < experiment->sources.items[i]->terms.count; j++)
            counts[experiment->sources.items[i]->terms.items[j].estimator] +=
                !experiment->sources.items[i]->terms.items[j].first_block;

    combination->seats[row] = NEW_ARRAY(work, struct seat, experiment->sources.count);
    for (size_t i = 0; i < experiment->sources.count; i++) {
        const struct path_source *source = experiment->sources.items[i];
        combination->seats[row][i] = take_seat(combination, source->binding);
        combination->seats[row][i].first_summand = summands->all.count;
        for (size_t j = 0; j < source->terms.count; j++) {
            struct term term = source->terms.items[j];
            bool is_whole = counts[term.estimator] == 1 && term.weight == 1 && !term.thresholds;
            combination->keeps_values |= !is_whole;
            PUSH(work, summands->all,
                 {term.estimator * combination->width, term.group * combination->width,
                  term.first_block, is_whole, term.thresholds ? 1 + summands->thresholds.count : 0,
                  term.weight});
            for (size_t output = 0; term.thresholds && output < combination->width; output++)
                PUSH(work, summands->thresholds, term.thresholds[output]);
        }
    }
}

/* The thresholds follow the summands. */
static void load_summands(struct combination *combination, struct summands summands)
{
    size_t size = summands.all.count * sizeof(struct summand);
    size_t more = summands.thresholds.count * sizeof(double);
    for (size_t i = 0; i < summands.all.count; i++)
        if (summands.all.items[i].thresholds)
            summands.all.items[i].thresholds += size / sizeof(double) - 1;
    site_reserve(combination->site, combination->summands, size + more, 0);
    site_write(combination->site, combination->summands, 0, size, summands.all.items);
    site_write(combination->site, combination->summands, size, more, summands.thresholds.items);
}

static size_t columns_of(const struct pool *pool)
{
    return pool->bindings.count * fragment_numbers(pool->bindings.items[0]->plan->path->results);
}

/* The pool with the most results goes first, and the others' lie where its own do. Returns
 * its simulator. */
static struct simulator *open_pools(struct combination *combination, struct job *job,
                                    struct simulation simulation)
{
    struct pool *pools = combination->pools.items;
    size_t count = combination->pools.count, widest = 0;
    struct simulator *first = NULL;
    for (size_t i = 1; i < count; i++)
        widest = columns_of(&pools[i]) > columns_of(&pools[widest]) ? i : widest;
    for (size_t i = 0; i < count; i++) {
        struct pool *pool = &pools[(widest + i) % count];
        simulation.bindings = pool->bindings.items;
        simulation.rows = pool->bindings.count;
        pool->simulator = job_simulator(job, simulation);
        simulation.staying = pool->simulator->site ? STAYS_ALWAYS : STAYS_NEVER;
        first = first ? first : pool->simulator;
        combination->simulator.site = first->site;
    }
    return first;
}

static void size_launches(struct combination *combination)
{
    struct simulator *own = &combination->simulator;
    size_t numbers =
        summary_size(own->outputs) + combination->keeps_values * own->outputs * BLOCK_PATHS;
    double most =
        fmin(1 + (double)site_room(combination->site) / (double)(numbers * sizeof(double)),
             (double)(own->rows * blocks_for(own->paths)));
    double fewest = 1;
    for (size_t i = 0; i < combination->pools.count; i++) {
        most = fmin(most, (double)combination->pools.items[i].simulator->most_blocks);
        fewest = fmax(fewest, (double)combination->pools.items[i].simulator->fewest_blocks);
    }
    own->most_blocks = (size_t)most;
    own->fewest_blocks = (size_t)fmin(fewest, floor(most));
}

struct simulator *combination_new(struct experiment *const *experiments,
                                  struct simulation simulation)
{
    const struct run *run = experiments[0]->run;
    struct work *work = run->work;
    size_t width = model_outputs(run->model), outputs = width * experiments[0]->estimators;
    struct combination *combination = NEW(work, struct combination);
    *combination =
        (struct combination){{outputs, simulation.rows, simulation.paths, .launch = launch},
                             work,
                             simulation.watch,
                             experiments,
                             width,
                             .seats = NEW_ARRAY(work, struct seat *, simulation.rows),
                             .keeps_values = simulation.keeps_values,
                             .gives_values = simulation.keeps_values};
    struct summands summands = {0};
    bool are_direct = true;
    size_t sources = 0;
    for (size_t row = 0; row < simulation.rows; row++) {
        add_experiment(combination, row, &summands);
        sources += experiments[row]->sources.count;
        are_direct &= experiments[row]->estimators == 1;
    }
    simulation.keeps_values = combination->keeps_values;
    simulation.skips_summaries = are_direct ? SKIPS_NEVER : SKIPS_UNLESS_SUMMED;
    struct simulator *first = open_pools(combination, run->job, simulation);
    if (are_direct)
        return first;

    struct site *site = combination->simulator.site;
    combination->site = site ? site : engine_site(work, NULL, &reduction);
    combination->additions = NEW_ARRAY(work, struct addition, sources);
    combination->summands = engine_array(work);
    combination->summaries = engine_array(work);
    combination->values = engine_array(work);
    load_summands(combination, summands);
    size_launches(combination);
    return &combination->simulator;
}
