#include "montecarlo/islands.h"

#include "montecarlo/checks.h"
#include "montecarlo/simulate.h"

struct islands *islands_new(const struct run *run, const struct argument *arguments,
                            struct tally *tally, unsigned doublings)
{
    struct work *work = run->work;
    uint64_t paths = run->request.island_paths;
    struct stepping stepping = {.dt = options_dt(&run->job->options)};
    /* The first refinement then has the steps that are known to do for Heston's model. */
    if (run->model->filter->takes_own_steps)
        stepping.own = (struct own_steps){steps_for_paths(run->request.paths).to_date / 4,
                                          .doublings = doublings};
    struct islands *islands = NEW(work, struct islands);
    *islands = (struct islands){
        filtering_new(run->job, run->watch, model_parameters(work, run->model->entry, arguments),
                      paths < MOST_PARTICLES ? (size_t)paths : MOST_PARTICLES, stepping),
        tally, .means = NEW_ARRAY(work, double, ISLANDS *request_columns(&run->request))};
    islands->diversity = diversity_new(islands->filtering);
    tally->island_means = islands->means;
    size_t dates = islands->filtering->filter->date_count;
    for (size_t i = 0; i < ISLANDS; i++)
        islands->records[i] = island_record_new(work, dates);
    return islands;
}

static struct run *run_on(const struct run *run, const struct island *island)
{
    struct run *own = NEW(run->work, struct run);
    *own = *run;
    own->island = *island;
    return own;
}

const struct run *islands_tuning_run(const struct run *run, const struct islands *islands)
{
    bool has_trials = run->greeks || run->model->takes_own_steps || run->model->lowered.fits.count;
    return has_trials ? run_on(run, filtering_run(islands->filtering, ISLANDS, 1, 0)) : run;
}

struct pricing {
    const struct run *run;
    const struct argument *arguments;
    const struct tuning *tuning;
    struct islands *islands;
    uint64_t end;
};

static void add_tally(struct work *work, struct tally *all, const struct tally *more)
{
    struct packer packer = {0};
    tally_pack(more, &packer);
    packer = (struct packer){NEW_ARRAY(work, unsigned char, packer.size), 0};
    tally_pack(more, &packer);
    if (!tally_unpack(all, &(struct unpacker){packer.bytes, .left = packer.size}, more->end))
        work_stop(work, SPL_NO_MEMORY);
}

static void price_island(const struct pricing *pricing, const struct island *island)
{
    struct islands *islands = pricing->islands;
    struct run *run = run_on(pricing->run, island);
    struct watch quiet = watch_without_progress(run->watch);
    run->watch = &quiet;
    struct experiment *experiment = tuning_experiment(
        run, tuning_bind(run, pricing->arguments, pricing->tuning), pricing->tuning);
    struct tally *tally = simulate_new_tally(run->work, &run->request, islands->tally->end);
    struct estimate estimate =
        simulate_range(experiment, tally, tally->first + blocks_for(run->request.island_paths));
    check_paths(experiment, &estimate, estimate.paths);

    size_t columns = request_columns(&run->request);
    size_t size = islands->filtering->filter->date_count * sizeof(double);
    add_tally(run->work, islands->tally, tally);
    for (size_t i = 0; i < columns; i++)
        islands->means[islands->count * columns + i] =
            tally_moments(tally, i, SERIES_PATHS, 0).mean;
    diversity_add(&islands->diversity, island);
    memcpy(islands->records[islands->count].log_means, island->record.log_means, size);
    memcpy(islands->records[islands->count].doubts, island->record.doubts, size);
    memcpy(islands->records[islands->count++].ess, island->record.ess, size);
}

static void price_islands(struct work *work, void *data)
{
    const struct pricing *pricing = data;
    const struct filtering *filtering = pricing->islands->filtering;
    struct watch *watch = pricing->run->watch;
    uint64_t paths = pricing->run->request.island_paths;
    size_t first = (size_t)(pricing->islands->tally->end * BLOCK_PATHS / paths);
    for (size_t count = 0, end = (size_t)(pricing->end / paths); first < end; first += count) {
        uint64_t done = watch->paths_done;
        count = end - first < filtering->group ? end - first : filtering->group;
        work_open_scope(work);
        const struct island *group = filtering_run(filtering, first, count, count * paths);
        for (size_t i = 0; i < count; i++) {
            work_open_scope(work);
            price_island(pricing, &group[i]);
            work_close_scope(work);
        }
        work_close_scope(work);
        watch->paths_done = done + count * paths;
    }
}

bool islands_simulate(const struct run *run, const struct argument *arguments,
                      const struct tuning *tuning, struct islands *islands, uint64_t end)
{
    struct work *work = run->work;
    islands->tally->fit = tuning->fit;
    spl_status status = work_try(work, work->diagnostics, price_islands,
                                 &(struct pricing){run, arguments, tuning, islands, end});
    if (status != SPL_OK && status != SPL_CANCELLED)
        work_stop(work, status);
    /* That is where nearly all of the work was. */
    if (islands->filtering->device->kind != DEVICE_REFERENCE)
        run->job->device = islands->filtering->device;
    return status == SPL_OK;
}

void islands_pack(const struct islands *islands, struct packer *packer)
{
    size_t columns = request_columns(islands->tally->request);
    for (size_t island = 0; island < islands->count; island++) {
        for (size_t i = 0; i < columns; i++)
            pack_real(packer, islands->means[island * columns + i]);
        diversity_pack(&islands->diversity, island, packer);
        for (size_t i = 0; i < islands->filtering->filter->date_count; i++) {
            pack_real(packer, islands->records[island].log_means[i]);
            pack_real(packer, islands->records[island].ess[i]);
            pack_real(packer, islands->records[island].doubts[i]);
        }
    }
}

void islands_unpack(struct islands *islands, struct unpacker *from, size_t count)
{
    size_t columns = request_columns(islands->tally->request);
    for (; count--; islands->count++) {
        for (size_t i = 0; i < columns; i++)
            islands->means[islands->count * columns + i] = unpack_real(from);
        diversity_unpack(&islands->diversity, from);
        for (size_t i = 0; i < islands->filtering->filter->date_count; i++) {
            islands->records[islands->count].log_means[i] = unpack_real(from);
            islands->records[islands->count].ess[i] = unpack_real(from);
            islands->records[islands->count].doubts[i] = unpack_real(from);
        }
    }
}

struct moments islands_ess_at(const struct islands *islands, size_t date)
{
    double each[ISLANDS];
    for (size_t i = 0; i < islands->count; i++)
        each[i] = islands->records[i].ess[date];
    return moments_of_values(each, islands->count, 1);
}

size_t islands_worst_date(const struct islands *islands)
{
    size_t worst = 0;
    for (size_t date = 1; date < islands->filtering->filter->date_count; date++)
        worst =
            islands_ess_at(islands, date).mean < islands_ess_at(islands, worst).mean ? date : worst;
    return worst;
}

/* The log of the mean of their exponentials, without the one `left_out`. */
static double log_of_mean(const double *logs, size_t count, size_t left_out)
{
    double greatest = -INFINITY, sum = 0;
    for (size_t i = 0; i < count; i++)
        greatest = i == left_out ? greatest : fmax(greatest, logs[i]);
    for (size_t i = 0; i < count; i++)
        sum += i == left_out ? 0 : exp(logs[i] - greatest);
    return greatest + log(sum / (double)(count - (left_out < count)));
}

static struct over_islands mean_of(struct moments moments)
{
    double spread = moments.count > 1 ? sqrt(moments.squares / (moments.count - 1)) : 0;
    return (struct over_islands){moments.mean, spread, spread / sqrt(moments.count)};
}

struct over_islands islands_likelihood(const struct islands *islands, double *by_date)
{
    size_t count = islands->count;
    double logs[ISLANDS] = {0}, others[ISLANDS], value = 0;
    for (size_t date = 0; date < islands->filtering->filter->date_count; date++) {
        for (size_t i = 0; i < count; i++)
            logs[i] += islands->records[i].log_means[date];
        double before = value;
        value = log_of_mean(logs, count, count);
        if (by_date)
            by_date[date] = value - before;
    }
    for (size_t i = 0; i < count; i++)
        others[i] = log_of_mean(logs, count, i);
    double freedom = (double)count - 1;
    return (struct over_islands){
        value, freedom > 0 ? sqrt(moments_of_values(logs, count, 1).squares / freedom) : 0,
        sqrt(moments_of_values(others, count, 1).squares * freedom / (double)count)};
}

static struct over_islands output_of(const struct islands *islands, size_t which)
{
    return which ? mean_of(islands_ess_at(islands, islands_worst_date(islands)))
                 : islands_likelihood(islands, NULL);
}

struct bias islands_output(const struct islands *islands, size_t which)
{
    struct over_islands found = output_of(islands, which);
    return (struct bias){found.value, found.error};
}

struct bias islands_mean(const struct islands *islands, size_t column)
{
    size_t columns = request_columns(islands->tally->request);
    struct over_islands found =
        mean_of(moments_of_values(islands->means + column, islands->count * columns, columns));
    return (struct bias){found.value, found.error};
}

static void state_output(struct figures *table, const struct run *run,
                         const struct islands *islands, const struct tuning *tuning, size_t which,
                         bool has_fits)
{
    struct place place = OF_OUTPUT(run->request.outputs + which);
    struct over_islands figure = output_of(islands, which);
    double margin =
        figure.error * request_factor(&run->request, islands->count * run->request.island_paths);
    double error = isnan(margin) ? NAN : figure.error;
    figures_word(table, MEAN_NAME, place, which ? FILTER_ESS : FILTER_LIKELIHOOD);
    FIGURES_NUMBERS(table, MEAN_VALUE, place, figure.value, figure.spread, error, error,
                    figure.value - margin, figure.value + margin);
    if (has_fits)
        FIGURES_NUMBERS(table, MEAN_FIT_STDERR, place, 0);
    struct bias bias = tuning_own_bias(run, tuning, place.output);
    if (run_takes_own_steps(run))
        FIGURES_NUMBERS(table, OWN_STEP_BIAS_VALUE, place, bias.value, bias.error);
}

void islands_state(struct figures *table, const struct run *run, const struct islands *islands,
                   const struct tuning *tuning, bool has_fits, bool is_degenerate)
{
    const struct filtering *filtering = islands->filtering;
    size_t dates = filtering->filter->date_count;
    double *by_date = NEW_ARRAY(run->work, double, dates);
    islands_likelihood(islands, by_date);
    for (size_t which = 0; which < FILTER_OUTPUTS; which++)
        state_output(table, run, islands, tuning, which, has_fits);
    figures_whole(table, FILTER_ISLANDS, OF_RUN, islands->count);
    figures_whole(table, FILTER_PARTICLES, OF_RUN, filtering->particles);
    figures_whole(table, FILTER_IS_DEGENERATE, OF_RUN, is_degenerate);
    for (size_t date = 0; date < dates; date++)
        FIGURES_NUMBERS(table, FILTER_TIMES, ((struct place){SPL_NONE, date}),
                        filtering->dates[date], islands_ess_at(islands, date).mean, by_date[date]);
}
