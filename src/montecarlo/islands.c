#include "montecarlo/islands.h"

#include "base/diagnostic.h"
#include "filter/lag.h"
#include "filter/scouts.h"
#include "montecarlo/checks.h"
#include "montecarlo/simulate.h"

/* If the islands' log likelihoods spread more than this, a few of them carry the mean. */
#define WIDEST_LIKELIHOODS 1.0

/* In standard errors of a mean of all the particles, if each had a spread of 1. */
#define LARGEST_DOUBT 4.0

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

static struct moments ess_at(const struct islands *islands, size_t date)
{
    double each[ISLANDS];
    for (size_t i = 0; i < islands->count; i++)
        each[i] = islands->records[i].ess[date];
    return moments_of_values(each, islands->count, 1);
}

static size_t worst_date(const struct islands *islands)
{
    size_t worst = 0;
    for (size_t date = 1; date < islands->filtering->filter->date_count; date++)
        worst = ess_at(islands, date).mean < ess_at(islands, worst).mean ? date : worst;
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

struct over_islands {
    double value, spread, error; /* the second is one island's */
};

static struct over_islands mean_of(struct moments moments)
{
    double spread = moments.count > 1 ? sqrt(moments.squares / (moments.count - 1)) : 0;
    return (struct over_islands){moments.mean, spread, spread / sqrt(moments.count)};
}

/* The mean of the islands' likelihoods has no bias, where that of their logarithms would. `by_date`
 * may be NULL. It gets what each date adds. */
static struct over_islands likelihood_of(const struct islands *islands, double *by_date)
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
    return which ? mean_of(ess_at(islands, worst_date(islands))) : likelihood_of(islands, NULL);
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

static double effective_particles(const struct islands *islands, size_t date)
{
    return ess_at(islands, date).mean * (double)islands->filtering->particles;
}

static struct scarcity scarcity_of(const struct islands *islands)
{
    return diversity_judge(&islands->diversity, ess_at(islands, worst_date(islands)).mean);
}

static bool has_few_particles(const struct islands *islands)
{
    return effective_particles(islands, worst_date(islands)) < FEW_PARTICLES ||
           likelihood_of(islands, NULL).spread > WIDEST_LIKELIHOODS;
}

static bool is_doubtful(const struct islands *islands, size_t date)
{
    double sum = 0, particles = ISLANDS * (double)islands->filtering->particles;
    for (size_t i = 0; i < islands->count; i++)
        sum += islands->records[i].doubts[date];
    return sum / (double)islands->count > LARGEST_DOUBT / sqrt(particles);
}

static void check_classes(const struct islands *islands)
{
    const struct filtering *filtering = islands->filtering;
    const struct filter *filter = filtering->filter;
    struct work *work = filtering->job->work;
    const char *hint = "give it more paths; or make the class, or the date when it changes, an "
                       "argument, and compare likelihoods in a batch";
    for (size_t date = 0, since = 0; date < filter->date_count; date++) {
        if (!is_doubtful(islands, date))
            since = date + 1;
        else if (filter->keeps_earlier || date + 1 == filter->date_count)
            fail(work, ERROR_NO_VALUE, *filter->span, hint,
                 "the filter collapses at time %s, date %zu: the data turn to a class or regime "
                 "that had too few effective particles to tell how likely it was",
                 text_of_real(work, filtering->dates[since], DIGITS_BRIEF), since + 1);
    }
    if (scarcity_of(islands).has_lost_a_value)
        fail(
            work, ERROR_NO_VALUE, *filter->span, hint,
            "the filter collapses by time %s: its process has more classes than an island can keep "
            "alive, and one has died out on every island",
            text_of_real(work, filtering->dates[filter->date_count - 1], DIGITS_BRIEF));
}

static void check_reach(const struct islands *islands)
{
    const struct filtering *filtering = islands->filtering;
    struct work *work = filtering->job->work;
    double *log_means = NEW_ARRAY(work, double, filtering->filter->date_count);
    double error = likelihood_of(islands, log_means).error;
    size_t date = scouts_find_collapse(
        filtering,
        (struct findings){islands->count, log_means, ess_at(islands, worst_date(islands)).mean,
                          error, diversity_errors(&islands->diversity)});
    if (date != SPL_NONE)
        fail(work, ERROR_NO_VALUE, *filtering->filter->span,
             "give it more paths, or a process that can get there more readily; or make the date "
             "of a rare event an argument, and compare likelihoods in a batch",
             "the filter collapses at time %s, date %zu: the data turn to a state, class or regime "
             "so rare that too few effective particles had reached it",
             text_of_real(work, filtering->dates[date], DIGITS_BRIEF), date + 1);
}

static void check_lag(const struct islands *islands)
{
    const struct filtering *filtering = islands->filtering;
    struct work *work = filtering->job->work;
    size_t date = lag_find(&islands->diversity, islands->records, islands->means,
                           request_columns(islands->tally->request));
    if (date != SPL_NONE)
        fail(work, ERROR_NO_VALUE, *filtering->filter->span, "give it more paths",
             "the filter collapses at time %s, date %zu: some islands have too few effective "
             "particles to keep up with the data, so their mean is biased",
             text_of_real(work, filtering->dates[date], DIGITS_BRIEF), date + 1);
}

static void check_copies(const struct islands *islands)
{
    const struct filtering *filtering = islands->filtering;
    struct work *work = filtering->job->work;
    struct scarcity scarcity = scarcity_of(islands);
    double distinct = scarcity.particles;
    if (distinct >= FEW_PARTICLES)
        return;
    const char *hint =
        "give it more paths; if it learns a fixed parameter, make that an argument, and "
        "compare likelihoods in a batch";
    const char *finding = text_format(
        work, "by time %s, an island's particles are so alike that they count as %s effective ones",
        text_of_real(work, filtering->dates[scarcity.date], DIGITS_BRIEF),
        text_of_real(work, floor(10 * distinct) / 10, DIGITS_BRIEF));
    if (distinct < COLLAPSED_PARTICLES)
        fail(work, ERROR_NO_VALUE, *filtering->filter->span, hint,
             "the filter collapses: %s, and it needs %d", finding, COLLAPSED_PARTICLES);
    remark(work, WARNING_FILTER, *filtering->filter->span, hint,
           "the filter is degenerate, so its intervals may be too narrow: %s", finding);
}

void islands_check(const struct islands *islands, const struct tuning *tuning)
{
    const struct filtering *filtering = islands->filtering;
    struct work *work = filtering->job->work;
    for (size_t date = 0; date < filtering->filter->date_count; date++)
        if (effective_particles(islands, date) < COLLAPSED_PARTICLES)
            filtering_fail_collapse(filtering, date, ess_at(islands, date).mean);
    size_t worst = worst_date(islands);
    if (has_few_particles(islands))
        remark(work, WARNING_FILTER, *filtering->filter->span, "give it more paths",
               "the filter is degenerate, so its intervals may be too narrow: an island has %s "
               "effective particles at time %s, and the islands' log likelihoods spread by %s",
               text_of_count(work, (uint64_t)effective_particles(islands, worst)),
               text_of_real(work, filtering->dates[worst], DIGITS_BRIEF),
               text_of_real(work, round(100 * likelihood_of(islands, NULL).spread) / 100,
                            DIGITS_BRIEF));
    check_classes(islands);
    check_copies(islands);
    check_lag(islands);
    check_reach(islands);
    if (tuning->filter.is_capped)
        remark(work, WARNING_STEP_BIAS, *filtering->filter->span,
               "set a smaller dt, or subtract the bias",
               "%s steps, the most that a model takes by itself in a filter, leave a bias of more "
               "than the standard error",
               text_of_count(work, binding_steps(filtering->whole)));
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
                   const struct tuning *tuning, bool has_fits)
{
    const struct filtering *filtering = islands->filtering;
    size_t dates = filtering->filter->date_count;
    double *by_date = NEW_ARRAY(run->work, double, dates);
    likelihood_of(islands, by_date);
    for (size_t which = 0; which < FILTER_OUTPUTS; which++)
        state_output(table, run, islands, tuning, which, has_fits);
    figures_whole(table, FILTER_ISLANDS, OF_RUN, islands->count);
    figures_whole(table, FILTER_PARTICLES, OF_RUN, filtering->particles);
    struct scarcity scarcity = scarcity_of(islands);
    figures_whole(table, FILTER_IS_DEGENERATE, OF_RUN,
                  has_few_particles(islands) || scarcity.particles < FEW_PARTICLES);
    for (size_t date = 0; date < dates; date++)
        FIGURES_NUMBERS(table, FILTER_TIMES, ((struct place){SPL_NONE, date}),
                        filtering->dates[date], ess_at(islands, date).mean, by_date[date]);
}
