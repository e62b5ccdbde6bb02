#include "filter/scouts.h"

#include "filter/troops.h"

enum {
    EFFECTIVE_SCOUTS = 64, /* that there should be at a date, if none were pushed */
    DATES_TO_SHOW = 24,    /* that data may take to show a rare event to the scouts */
    ERRORS_TO_MISS = 3,
    /* Sound islands miss a little at every date, which adds up over more dates than these. */
    RECENT_DATES = 16,
};

/* To have missed this share of the weight of late is too much, beyond the likelihood's own error up
 * to MOST_EXCUSED. */
#define MOST_MISSED 0.05
#define MOST_EXCUSED 0.15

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
 * show what only a few of all the `effective` particles would. */
static bool misses_in_column(const struct troops *troops, size_t column, double error,
                             double effective)
{
    const struct gaps plain = gaps_of(troops, column, 0, false);
    double mean = plain.sum / plain.mass;
    const struct gaps all = gaps_of(troops, column, mean, false);
    const struct gaps missed = gaps_of(troops, column, mean, true);
    double shift = fmax(fabs(missed.sum), missed.sizes - missed.mass * all.sizes / all.mass);
    double of_one = fmax(missed.squares / missed.sizes, all.squares / all.sizes) / effective;
    return shift > ERRORS_TO_MISS * error + SEEN * of_one + ROUNDING * fabs(mean);
}

/* The same for what the entry may compute from several numbers, with an error in standard
 * deviations. */
static bool misses_far_out(const struct troops *troops, double error, double effective)
{
    double shift = 0, squares = 0;
    for (size_t i = 0; i < troops->count; i++) {
        double missed = exp(troops->each[i].log_mass) * troops->each[i].missed;
        double size = fmin(troops->zones.each[i].size, troops->particles);
        shift += missed * size;
        squares += missed * size * size;
    }
    return shift > ERRORS_TO_MISS * error + SEEN * squares / shift / effective;
}

static bool misses_in_results(const struct troops *troops, const struct filter *filter,
                              struct findings findings, size_t date)
{
    bool is_last = date + 1 == filter->date_count;
    double missed = missed_mass(troops), effective = troops->particles * findings.ess[date];
    if ((!is_last && !filter->keeps_earlier) || missed < SEEN / troops->particles)
        return false;
    const struct number_error *errors =
        findings.errors + (filter->keeps_earlier ? date : 0) * filter->width;
    double relative = 1 / sqrt(effective);
    for (size_t i = 0; i < filter->width; i++) {
        if (misses_in_column(troops, troops->moved.columns - 1 - filter->width + i,
                             errors[i].of_mean, effective))
            return true;
        relative = fmax(relative, errors[i].of_mean / errors[i].spread);
    }
    if (filter->width > 1 && misses_far_out(troops, relative, effective))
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

struct pass {
    const struct filtering *filtering;
    struct findings findings;
    size_t *counts;    /* of scouts, by date */
    double *missed;    /* by date */
    bool *is_doubtful; /* by date: few scouts cannot tell */
    size_t collapse;   /* its first date, or SPL_NONE */
};

static size_t find_collapse(const struct pass *pass, const struct troops *troops, size_t date)
{
    const double *missed = pass->missed;
    double earlier = date < RECENT_DATES ? 0 : missed[date - RECENT_DATES];
    if (missed[date] - earlier > MOST_MISSED + fmin(pass->findings.likelihood_error, MOST_EXCUSED))
        return date;
    if (!misses_in_results(troops, pass->filtering->filter, pass->findings, date))
        return SPL_NONE;
    size_t since = date;
    while (since && missed[since - 1] > missed[date] / 2)
        since--;
    return since;
}

/* The last pass ends at a collapse, and may be cancelled. It returns false if it then has no
 * verdict, or if all the scouts are ruled out. */
static bool follow(struct pass *pass, bool is_last)
{
    const struct filtering *filtering = pass->filtering;
    struct work *work = filtering->job->work;
    bool is_cancelled = false;
    pass->collapse = SPL_NONE;
    work_open_scope(work);
    struct troops *troops = troops_new(filtering, pass->counts, pass->findings.islands);
    for (size_t date = 0; date < filtering->filter->date_count && troops->count; date++) {
        is_cancelled = is_last && watch_should_stop(filtering->watch);
        if (is_cancelled || (is_last && pass->collapse != SPL_NONE))
            break;
        work_open_scope(work);
        troops_step(troops, date, pass->findings.log_means[date]);
        pass->missed[date] = missed_mass(troops);
        size_t collapse = find_collapse(pass, troops, date);
        pass->collapse = pass->collapse == SPL_NONE ? collapse : pass->collapse;
        pass->is_doubtful[date] |= collapse != SPL_NONE || has_surprise(troops) || !troops->count;
        if (collapse != SPL_NONE)
            pass->is_doubtful[collapse] = true;
        troops_resample(troops);
        work_close_scope(work);
    }
    bool has_verdict = !is_cancelled && troops->count;
    work_close_scope(work);
    return has_verdict || pass->collapse != SPL_NONE;
}

size_t scouts_find_collapse(const struct filtering *filtering, struct findings findings)
{
    struct work *work = filtering->job->work;
    size_t dates = filtering->filter->date_count;
    /* The islands that are done when a run is cancelled still need their first pass. */
    struct binding whole = *filtering->whole;
    struct filtering steady = *filtering;
    whole.environment.should_stop = NULL;
    steady.whole = &whole;
    struct pass pass = {&steady, findings, NEW_ARRAY(work, size_t, dates),
                        NEW_ARRAY(work, double, dates),
                        .is_doubtful = NEW_ARRAY(work, bool, dates)};
    for (size_t date = 0; date < dates; date++) {
        size_t *count = &pass.counts[date];
        for (*count = FEWEST_SCOUTS;
             *count < MOST_SCOUTS && (double)*count * findings.ess[date] < EFFECTIVE_SCOUTS;)
            *count *= 2;
    }
    follow(&pass, false);

    /* Few scouts see that the data favour some rare state, but tell its weight only roughly. */
    size_t first = pass.collapse, doubt = SPL_NONE;
    for (size_t date = dates; date--;) {
        doubt = pass.is_doubtful[date] ? date : doubt;
        if (doubt != SPL_NONE && doubt - date <= DATES_TO_SHOW)
            pass.counts[date] = MOST_SCOUTS;
    }
    return doubt != SPL_NONE && follow(&pass, true) ? pass.collapse : first;
}
