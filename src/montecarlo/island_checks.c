#include "montecarlo/island_checks.h"

#include "base/diagnostic.h"
#include "filter/lag.h"
#include "filter/scouts.h"

/* If the islands' log likelihoods spread more than this, a few of them carry the mean. */
#define WIDEST_LIKELIHOODS 1.0

/* In standard errors. */
#define NOTABLE_BIAS 1.0
#define LARGEST_BIAS 3.0

/* In standard errors of a mean of all the particles, if each had a spread of 1. */
#define LARGEST_DOUBT 4.0

static double effective_particles(const struct islands *islands, size_t date)
{
    return islands_ess_at(islands, date).mean * (double)islands->filtering->particles;
}

static struct scarcity scarcity_of(const struct islands *islands)
{
    return diversity_judge(&islands->diversity,
                           islands_ess_at(islands, islands_worst_date(islands)).mean);
}

static bool has_few_particles(const struct islands *islands)
{
    return effective_particles(islands, islands_worst_date(islands)) < FEW_PARTICLES ||
           islands_likelihood(islands, NULL).spread > WIDEST_LIKELIHOODS;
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
    double error = islands_likelihood(islands, log_means).error;
    double *ess = NEW_ARRAY(work, double, filtering->filter->date_count);
    for (size_t date = 0; date < filtering->filter->date_count; date++)
        ess[date] = islands_ess_at(islands, date).mean;
    size_t date =
        scouts_find_collapse(filtering, (struct findings){islands->count, log_means, ess, error,
                                                          diversity_errors(&islands->diversity)});
    if (date != SPL_NONE)
        fail(work, ERROR_NO_VALUE, *filtering->filter->span,
             "give it more paths, or a process that can get there more readily; or make the date "
             "of a rare event an argument, and compare likelihoods in a batch",
             "the filter collapses at time %s, date %zu: the data turn to a state, class or regime "
             "so rare that too few effective particles had reached it",
             text_of_real(work, filtering->dates[date], DIGITS_BRIEF), date + 1);
}

/* Returns whether it has warned. */
static bool check_lag(const struct islands *islands)
{
    const struct filtering *filtering = islands->filtering;
    struct work *work = filtering->job->work;
    const struct lag lag = lag_find(&islands->diversity, islands->records, islands->means,
                                    request_columns(islands->tally->request));
    if (lag.bias <= NOTABLE_BIAS)
        return false;
    const char *hint = "give it more paths, or a process that can move as fast as the data";
    const char *finding = text_format(
        work,
        "by time %s, date %zu, some islands have too few effective particles to keep up with the "
        "data, which biases a mean by about %.1f standard errors",
        text_of_real(work, filtering->dates[lag.date], DIGITS_BRIEF), lag.date + 1, lag.bias);
    if (lag.bias > LARGEST_BIAS)
        fail(work, ERROR_NO_VALUE, *filtering->filter->span, hint, "the filter collapses: %s",
             finding);
    remark(work, WARNING_FILTER, *filtering->filter->span, hint,
           "the filter is degenerate, so its intervals may be too narrow: %s", finding);
    return true;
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

bool islands_check(const struct islands *islands, const struct tuning *tuning)
{
    const struct filtering *filtering = islands->filtering;
    struct work *work = filtering->job->work;
    for (size_t date = 0; date < filtering->filter->date_count; date++)
        if (effective_particles(islands, date) < COLLAPSED_PARTICLES)
            filtering_fail_collapse(filtering, date, islands_ess_at(islands, date).mean);
    size_t worst = islands_worst_date(islands);
    if (has_few_particles(islands))
        remark(work, WARNING_FILTER, *filtering->filter->span, "give it more paths",
               "the filter is degenerate, so its intervals may be too narrow: an island has %s "
               "effective particles at time %s, and the islands' log likelihoods spread by %s",
               text_of_count(work, (uint64_t)effective_particles(islands, worst)),
               text_of_real(work, filtering->dates[worst], DIGITS_BRIEF),
               text_of_real(work, round(100 * islands_likelihood(islands, NULL).spread) / 100,
                            DIGITS_BRIEF));
    check_classes(islands);
    check_copies(islands);
    bool lags = check_lag(islands);
    check_reach(islands);
    if (tuning->filter.is_capped)
        remark(work, WARNING_STEP_BIAS, *filtering->filter->span,
               "set a smaller dt, or subtract the bias",
               "%s steps, the most that a model takes by itself in a filter, leave a bias of more "
               "than the standard error",
               text_of_count(work, binding_steps(filtering->whole)));
    return lags || has_few_particles(islands) || scarcity_of(islands).particles < FEW_PARTICLES;
}
