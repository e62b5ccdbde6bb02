#include "filter/scouts.h"

#include "filter/troops.h"

enum {
    EFFECTIVE_SCOUTS = 64, /* that there should be at the worst date, if none were pushed */
    MOST_SCOUTS = 16384,
    ERRORS_TO_MISS = 3,
    /* Sound islands miss a little at every date, so only what they miss within so many counts. */
    RECENT_DATES = 16,
};

/* Shares of the weight that are too much whatever the errors are: that an island lacks on average,
 * and that all of them have missed of late. */
#define MOST_LACKING 0.1
#define MOST_MISSED 0.05

/* An island without a particle in a zone lacks its mass. Those with one make up for that, unless
 * they would have to hold more than all of their weight there. */
static double lacking_mass(const struct troops *troops)
{
    double sum = 0;
    for (size_t i = 0; i < troops->count; i++) {
        const struct troop *troop = &troops->each[i];
        double mass = exp(troop->log_mass);
        double of_one = troops->islands * exp(troop->log_mass - troop->log_count);
        sum += mass * exp(-exp(troop->log_count) / troops->islands) *
               (of_one < 1 - mass ? of_one / (1 - mass) : 1);
    }
    return sum;
}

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
    const struct gaps all = gaps_of(troops, column, plain.sum / plain.mass, false);
    const struct gaps missed = gaps_of(troops, column, plain.sum / plain.mass, true);
    double shift = fmax(fabs(missed.sum), missed.sizes - missed.mass * all.sizes / all.mass);
    return shift >
           ERRORS_TO_MISS * error + SEEN * missed.squares / missed.sizes / troops->particles;
}

static bool misses_in_results(const struct troops *troops, const struct filter *filter,
                              struct findings findings, size_t date)
{
    bool is_last = date + 1 == filter->date_count;
    double missed = missed_mass(troops);
    if ((!is_last && !filter->keeps_earlier) || missed < SEEN / troops->particles)
        return false;
    const double *errors = findings.errors + (filter->keeps_earlier ? date : 0) * filter->width;
    for (size_t i = 0; i < filter->width; i++)
        if (misses_in_column(troops, troops->moved.columns - 1 - filter->width + i, errors[i]))
            return true;
    return is_last &&
           missed > ERRORS_TO_MISS * findings.likelihood_error + 1 / sqrt(troops->particles);
}

/* Whether one particle in some zone would outweigh the rest of its island, were it there. */
static bool has_surprise(const struct troops *troops)
{
    for (size_t i = 0; i < troops->count; i++)
        if (troops->each[i].log_mass - troops->each[i].log_count > -log(troops->islands))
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
        work_open_scope(work);
        troops_step(troops, date, findings.log_means[date]);
        missed[date] = missed_mass(troops);
        verdict.has_surprise |= has_surprise(troops);
        double earlier = date < RECENT_DATES ? 0 : missed[date - RECENT_DATES];
        if (lacking_mass(troops) > MOST_LACKING || missed[date] - earlier > MOST_MISSED) {
            verdict.date = date;
        } else if (misses_in_results(troops, filter, findings, date)) {
            for (verdict.date = date; verdict.date && missed[verdict.date - 1] > missed[date] / 2;)
                verdict.date--;
        }
        troops_resample(troops);
        work_close_scope(work);
    }
    work_close_scope(work);
    return verdict;
}

size_t scouts_find_collapse(const struct filtering *filtering, struct findings findings)
{
    /* The islands that are done when a run is cancelled still need their check. */
    struct binding whole = *filtering->whole;
    struct filtering steady = *filtering;
    whole.environment.should_stop = NULL;
    steady.whole = &whole;
    size_t scouts = BLOCK_PATHS;
    while (scouts < MOST_SCOUTS && (double)scouts * findings.ess < EFFECTIVE_SCOUTS)
        scouts *= 2;
    struct verdict verdict = follow(&steady, findings, scouts);
    /* Few scouts see that the data favour some rare state, but may miss the likeliest way there. */
    if (verdict.date == SPL_NONE && verdict.has_surprise && scouts < MOST_SCOUTS)
        verdict = follow(&steady, findings, MOST_SCOUTS);
    return verdict.date;
}
