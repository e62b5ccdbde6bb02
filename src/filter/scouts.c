#include "filter/scouts.h"

#include "filter/troops.h"

enum {
    EFFECTIVE_SCOUTS = 64, /* that there should be at the worst date, if none were pushed */
    MOST_SCOUTS = 16384,
    ERRORS_TO_MISS = 3,
    /* Sound islands miss a little at every date, so only what they miss within so many counts. */
    RECENT_DATES = 16,
};

/* This share of the weight is too much to have missed of late, whatever the errors are. */
#define MOST_MISSED 0.05

/* As a share of a mean. */
#define ROUNDING 1e-12

static double missed_mass(const struct troops *troops)
{
    double sum = 0;
    for (size_t i = 0; i < troops->count; i++)
        sum += exp(troops->each[i].log_mass) * troops->each[i].missed;
    return sum;
}

/* Of the gaps between a column's finite numbers and some centre. */
struct gaps {
    double mass, sum, sizes, squares;
};

static struct gaps gaps_of(const struct troops *troops, size_t column, double centre,
                           bool is_missed)
{
    struct gaps gaps = {0};
    for (size_t which = 0; which < troops->count; which++) {
        const slot_list members = troops->zones.each[which].members;
        double mass =
            exp(troops->each[which].log_mass) * (is_missed ? troops->each[which].missed : 1);
        for (size_t i = 0; i < members.count; i++) {
            double gap = *swarm_at(troops->moved, column, members.items[i]) - centre;
            double own = mass * troops->shares[members.items[i]];
            if (isfinite(gap))
                gaps = (struct gaps){gaps.mass + own, gaps.sum + own * gap,
                                     gaps.sizes + own * fabs(gap), gaps.squares + own * gap * gap};
        }
    }
    return gaps;
}

/* Whether the missed mass would move a number's mean, or its mean distance from that. No mean can
 * show what only a few of all the particles would. */
static bool misses_in_column(const struct troops *troops, size_t column, double error)
{
    const struct gaps plain = gaps_of(troops, column, 0, false);
    double mean = plain.sum / plain.mass;
    const struct gaps all = gaps_of(troops, column, mean, false);
    const struct gaps missed = gaps_of(troops, column, mean, true);
    double shift = fmax(fabs(missed.sum), missed.sizes - missed.mass * all.sizes / all.mass);
    double of_one =
        fmax(missed.squares / missed.sizes, all.squares / all.sizes) / troops->particles;
    return shift > ERRORS_TO_MISS * error + SEEN * of_one + ROUNDING * fabs(mean);
}

/* The same for what the entry may compute from several numbers, with an error in standard
 * deviations. */
static bool misses_far_out(const struct troops *troops, double error)
{
    double shift = 0, squares = 0;
    for (size_t i = 0; i < troops->count; i++) {
        double missed = exp(troops->each[i].log_mass) * troops->each[i].missed;
        double size = fmin(troops->zones.each[i].size, troops->particles);
        shift += missed * size;
        squares += missed * size * size;
    }
    return shift > ERRORS_TO_MISS * error + SEEN * squares / shift / troops->particles;
}

static bool misses_in_results(const struct troops *troops, const struct filter *filter,
                              struct findings findings, size_t date)
{
    bool is_last = date + 1 == filter->date_count;
    double missed = missed_mass(troops);
    if ((!is_last && !filter->keeps_earlier) || missed < SEEN / troops->particles)
        return false;
    const struct number_error *errors =
        findings.errors + (filter->keeps_earlier ? date : 0) * filter->width;
    double relative = 1 / sqrt(troops->particles * findings.ess);
    for (size_t i = 0; i < filter->width; i++) {
        if (misses_in_column(troops, troops->moved.columns - 1 - filter->width + i,
                             errors[i].of_mean))
            return true;
        relative = fmax(relative, errors[i].of_mean / errors[i].spread);
    }
    if (filter->width > 1 && misses_far_out(troops, relative))
        return true;
    return is_last &&
           missed > ERRORS_TO_MISS * findings.likelihood_error + 1 / sqrt(troops->particles);
}

/* Whether one particle in some zone would outweigh the rest of its island, were it there. */
static bool has_surprise(const struct troops *troops)
{
    for (size_t i = 0; i < troops->count; i++)
        if (troops->each[i].log_mass - troops->each[i].log_count > -log(ISLANDS))
            return true;
    return false;
}

struct verdict {
    size_t date;
    bool has_surprise;
};

static struct verdict follow(const struct filtering *filtering, struct findings findings,
                             size_t scouts)
{
    struct work *work = filtering->job->work;
    const struct filter *filter = filtering->filter;
    struct verdict verdict = {SPL_NONE, false};
    work_open_scope(work);
    struct troops *troops = troops_new(filtering, scouts, findings.islands);
    double *missed = NEW_ARRAY(work, double, filter->date_count);
    for (size_t date = 0; date < filter->date_count && troops->count && verdict.date == SPL_NONE;
         date++) {
        if (filtering->watch && watch_should_stop(filtering->watch))
            work_stop(work, SPL_CANCELLED);
        work_open_scope(work);
        troops_step(troops, date, findings.log_means[date]);
        missed[date] = missed_mass(troops);
        verdict.has_surprise |= has_surprise(troops);
        double earlier = date < RECENT_DATES ? 0 : missed[date - RECENT_DATES];
        if (missed[date] - earlier > MOST_MISSED) {
            verdict.date = date;
        } else if (misses_in_results(troops, filter, findings, date)) {
            for (verdict.date = date; verdict.date && missed[verdict.date - 1] > missed[date] / 2;)
                verdict.date--;
        }
        troops_resample(troops);
        work_close_scope(work);
    }
    verdict.has_surprise |= !troops->count;
    work_close_scope(work);
    return verdict;
}

size_t scouts_find_collapse(const struct filtering *filtering, struct findings findings)
{
    /* The islands that are done when a run is cancelled still need their first check. */
    struct binding whole = *filtering->whole;
    struct filtering steady = *filtering;
    whole.environment.should_stop = NULL;
    steady.whole = &whole;
    steady.watch = NULL;
    size_t scouts = BLOCK_PATHS;
    while (scouts < MOST_SCOUTS && (double)scouts * findings.ess < EFFECTIVE_SCOUTS)
        scouts *= 2;
    struct verdict verdict = follow(&steady, findings, scouts);
    /* Few scouts see that the data favour some rare state, but tell its weight only roughly. */
    if ((verdict.date != SPL_NONE || verdict.has_surprise) && scouts < MOST_SCOUTS)
        verdict = follow(filtering, findings, MOST_SCOUTS);
    return verdict.date;
}
