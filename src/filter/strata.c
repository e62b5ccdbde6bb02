#include "filter/strata.h"

#include <float.h>

#include "filter/filter.h"

enum {
    SLOTS_FOR_A_SPARE_ONE = 4, /* the classes' least shares add up to one slot in so many */
    FEWEST_SLOTS = 4,          /* of a class */
    USUAL_GROWTH = 10,         /* of a doubt, by chance */
};

/* A class whose particles keep this share of their count has had no choice among them to make. */
#define EVEN_WEIGHTS 0.75

/* The log of a ghost's density, over the greatest of its date. */
#define GHOSTLY (-1e6)

/* Probabilities and doubts are logarithms throughout. */
struct stratum {
    uint64_t key;
    size_t first, end;
    double mass, doubt;
};

struct strata {
    size_t particles, count;
    struct stratum *each;
    double doubt, doubt_given; /* in all, and as plain numbers */
};

/* The particles that have gone from one stratum to one class. */
struct cohort {
    uint32_t from, to, count;
    double greatest, sum, squares; /* as in a weighing */
    double scale;                  /* which gives its weights their share of the class */
};

/* Sums over some particles: of their carried weights, and of those times the density and its
 * square.
 */
struct sums {
    double prior, mass, second;
};

struct class_weights {
    struct sums sums;
    double doubt, arrivals; /* the second is the part of `prior` that was in other classes */
    size_t count, cohort;   /* the latest, from 1 */
    bool is_lost;           /* its particles have become ghosts at this date */
};

/* Deals some slots to the particles of one class, or to all. */
struct dealer {
    size_t first, end;
    double reached;
};

struct scales {
    size_t particles, cohort_count;
    struct cohort *cohorts;
    uint32_t *cohort_of;
    float *weights; /* over the cohort's greatest */
    struct class_weights *classes;
    struct dealer *dealers;
    double *slots, *families; /* each class's, and each family's `prior` */
    double mass;
};

struct strata *strata_new(struct work *work, const struct census *census, size_t particles)
{
    struct strata *strata = NEW(work, struct strata);
    *strata = (struct strata){particles, 1, .each = NEW_ARRAY(work, struct stratum, census->most)};
    *strata->each = (struct stratum){.end = particles, .doubt = -INFINITY};
    return strata;
}

static bool is_of_ghosts(double mass)
{
    return mass < GHOSTLY / 2;
}

bool strata_clear_flaws(const struct strata *strata, struct swarm swarm, size_t column)
{
    for (; column < swarm.columns; column++) {
        const struct stratum *stratum = strata->each;
        bool is_density = column + 1 == swarm.columns;
        for (size_t first = 0; first < swarm.particles; first += BLOCK_PATHS) {
            const double *numbers = swarm_at(swarm, column, first);
            for (size_t i = 0; i < BLOCK_PATHS; i++) {
                if (is_density ? numbers[i] < INFINITY : !isnan(numbers[i]))
                    continue;
                while (stratum->end <= first + i)
                    stratum++;
                if (stratum->mass > -log(ISLANDS * (double)swarm.particles))
                    return false;
                *swarm_at(swarm, swarm.columns - 1, first + i) = -INFINITY;
            }
        }
    }
    return true;
}

bool strata_are_even(const struct strata *strata)
{
    return strata->count == 1;
}

double strata_doubt(const struct strata *strata)
{
    return fmax(0, strata->doubt - USUAL_GROWTH * strata->doubt_given);
}

struct scales *scales_new(struct work *work, const struct census *census, size_t particles)
{
    struct scales *scales = NEW(work, struct scales);
    *scales = (struct scales){particles,
                              .cohorts = NEW_ARRAY(work, struct cohort, particles),
                              NEW_ARRAY(work, uint32_t, particles),
                              NEW_ARRAY(work, float, particles),
                              NEW_ARRAY(work, struct class_weights, census->most),
                              NEW_ARRAY(work, struct dealer, census->most),
                              NEW_ARRAY(work, double, census->most),
                              NEW_ARRAY(work, double, census->most)};
    return scales;
}

static void add_sums(struct sums *sums, struct sums more)
{
    add_log(&sums->prior, more.prior);
    add_log(&sums->mass, more.mass);
    add_log(&sums->second, more.second);
}

/* The share of its particles that the densities would leave effective, had all one weight. */
static double ess_of(struct sums sums)
{
    return exp(2 * sums.mass - sums.prior - sums.second);
}

static void form_cohorts(const struct strata *strata, const struct census *census,
                         struct swarm swarm, struct scales *scales)
{
    const struct stratum *stratum = strata->each;
    size_t earlier = 0; /* the cohorts of the strata before this one */
    scales->cohort_count = 0;
    for (size_t first = 0; first < swarm.particles; first += BLOCK_PATHS) {
        const double *densities = swarm_at(swarm, swarm.columns - 1, first);
        for (size_t i = 0; i < BLOCK_PATHS; i++) {
            if (first + i == stratum->end) {
                stratum++;
                earlier = scales->cohort_count;
            }
            uint32_t which = census->of_slot[first + i];
            size_t *latest = &scales->classes[which].cohort;
            if (*latest <= earlier) {
                scales->cohorts[scales->cohort_count] = (struct cohort){
                    (uint32_t)(stratum - strata->each), which, .greatest = -DBL_MAX};
                *latest = ++scales->cohort_count;
            }
            struct cohort *cohort = &scales->cohorts[*latest - 1];
            scales->cohort_of[first + i] = (uint32_t)*latest - 1;
            cohort->greatest = densities[i] > cohort->greatest ? densities[i] : cohort->greatest;
        }
    }
}

static void find_lost_classes(const struct strata *strata, const struct census *census,
                              struct swarm swarm, struct scales *scales, class_ruling *is_ruled_out,
                              void *data)
{
    double greatest = -DBL_MAX;
    for (size_t i = 0; i < scales->cohort_count; i++) {
        const struct cohort *cohort = &scales->cohorts[i];
        scales->classes[cohort->to].is_lost = true;
        if (!is_of_ghosts(strata->each[cohort->from].mass))
            greatest = fmax(greatest, cohort->greatest);
    }
    for (size_t i = 0; i < scales->cohort_count; i++) {
        const struct cohort *cohort = &scales->cohorts[i];
        if (cohort->greatest > -DBL_MAX)
            scales->classes[cohort->to].is_lost = false;
    }
    bool has_any = false;
    for (size_t i = 0; i < census->count; i++) {
        bool *is_lost = &scales->classes[i].is_lost;
        *is_lost = *is_lost && greatest > -DBL_MAX && !is_ruled_out(data, swarm, i);
        has_any |= *is_lost;
    }
    for (size_t slot = 0; has_any && slot < swarm.particles; slot++)
        if (scales->classes[census->of_slot[slot]].is_lost)
            *swarm_at(swarm, swarm.columns - 1, slot) =
                scales->cohorts[scales->cohort_of[slot]].greatest = greatest + GHOSTLY;
}

static void weigh_cohorts(struct swarm swarm, struct scales *scales)
{
    for (size_t first = 0; first < swarm.particles; first += BLOCK_PATHS) {
        const double *densities = swarm_at(swarm, swarm.columns - 1, first);
        for (size_t i = 0; i < BLOCK_PATHS; i++) {
            struct cohort *cohort = &scales->cohorts[scales->cohort_of[first + i]];
            double weight = scales->weights[first + i] =
                expf((float)(densities[i] - cohort->greatest));
            cohort->count++;
            cohort->sum += weight;
            cohort->squares += weight * weight;
        }
    }
}

struct weighed strata_weigh(const struct strata *strata, const struct census *census,
                            struct swarm swarm, struct scales *scales, class_ruling *is_ruled_out,
                            void *data)
{
    const struct sums none = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < census->count; i++)
        scales->classes[i] = (struct class_weights){none, -INFINITY, .arrivals = -INFINITY};
    form_cohorts(strata, census, swarm, scales);
    find_lost_classes(strata, census, swarm, scales, is_ruled_out, data);
    weigh_cohorts(swarm, scales);
    double squares = -INFINITY;
    for (size_t i = 0; i < scales->cohort_count; i++) {
        struct cohort *cohort = &scales->cohorts[i];
        const struct stratum *from = &strata->each[cohort->from];
        struct class_weights *to = &scales->classes[cohort->to];
        double each = from->mass - log((double)(from->end - from->first));
        const struct sums own = {each + log(cohort->count),
                                 each + cohort->greatest + log(cohort->sum),
                                 each + 2 * cohort->greatest + log(cohort->squares)};
        cohort->scale = each + cohort->greatest;
        to->count += cohort->count;
        add_sums(&to->sums, own);
        add_log(&to->doubt, own.mass + (from->doubt - from->mass));
        if (from->key != census->classes[cohort->to].key)
            add_log(&to->arrivals, own.prior);
        add_log(&squares, each + own.second);
    }
    struct sums all = none;
    for (size_t i = 0; i < census->count; i++) {
        struct class_weights *own = &scales->classes[i];
        add_sums(&all, own->sums);
        if (own->is_lost) {
            add_log(&own->doubt, own->sums.mass);
            own->doubt -= GHOSTLY + log((double)own->count);
        }
    }
    for (size_t i = 0; i < scales->cohort_count; i++) {
        struct cohort *cohort = &scales->cohorts[i];
        double mass = scales->classes[cohort->to].sums.mass;
        cohort->scale = cohort->sum > 0 ? exp(cohort->scale - mass) : 0;
    }
    scales->mass = all.mass;
    /* The ESS is that of plain resampling, unless that would have left too few particles. */
    double particles = (double)swarm.particles, ess = ess_of(all);
    if (ess * particles < FEW_PARTICLES)
        ess = fmax(ess, exp(2 * all.mass - squares) / particles);
    return (struct weighed){all.mass - all.prior, fmin(ess, 1)};
}

/* Systematic resampling, as merge_block does it: each particle marks the first slot that is still
 * free, and the marks that stay are carried forward. */
static inline void deal(struct dealer *dealer, double slots, size_t particle, uint32_t *ancestors)
{
    size_t next = (size_t)(int64_t)dealer->reached;
    if (slots > 0 && next < dealer->end)
        ancestors[next] = (uint32_t)particle;
    dealer->reached += slots;
}

static void carry_marks(struct dealer dealer, uint32_t *ancestors)
{
    for (size_t i = dealer.first + 1; i < dealer.end; i++)
        ancestors[i] = ancestors[i] > ancestors[i - 1] ? ancestors[i] : ancestors[i - 1];
}

/* Each class's particles share its `slots`, from its own dealer or from the first. */
static void deal_all(struct scales *scales, bool by_class, uint32_t *ancestors)
{
    memset(ancestors, 0, scales->particles * sizeof *ancestors);
    for (size_t i = 0; i < scales->particles; i++) {
        const struct cohort *cohort = &scales->cohorts[scales->cohort_of[i]];
        deal(&scales->dealers[by_class ? cohort->to : 0],
             scales->weights[i] * cohort->scale * scales->slots[cohort->to], i, ancestors);
    }
}

static double share_of(const struct scales *scales, size_t which)
{
    return exp(scales->classes[which].sums.mass - scales->mass);
}

void scales_draw(struct scales *scales, const struct census *census, double u, uint32_t *ancestors)
{
    for (size_t i = 0; i < census->count; i++)
        scales->slots[i] = share_of(scales, i) * (double)scales->particles;
    *scales->dealers = (struct dealer){0, scales->particles, u};
    deal_all(scales, false, ancestors);
    carry_marks(*scales->dealers, ancestors);
}

/* The doubt that this date adds to a class. */
static double new_doubt(const struct scales *scales, const struct census *census, size_t which)
{
    const struct class_weights *own = &scales->classes[which];
    double particles = (double)scales->particles, ess = ess_of(own->sums);
    double one_in_all = -log(ISLANDS * particles);
    if (ess < EVEN_WEIGHTS && ess * (double)own->count < COLLAPSED_PARTICLES)
        return one_in_all;
    double family = scales->families[census->classes[which].family];
    double others = family + log1p(-fmin(1, exp(own->sums.prior - family)));
    return own->arrivals < others - log(2 * particles) ? others + one_in_all : -INFINITY;
}

double strata_least_share(size_t classes, size_t particles)
{
    return fmax(1 / (double)(SLOTS_FOR_A_SPARE_ONE * classes), FEWEST_SLOTS / (double)particles);
}

/* None for a class that the data have ruled out. */
static double share_wanted(const struct scales *scales, const struct census *census, size_t which)
{
    return scales->classes[which].sums.mass - scales->mass > RULED_OUT
               ? fmax(share_of(scales, which), strata_least_share(census->count, scales->particles))
               : 0;
}

void strata_draw(struct strata *strata, const struct census *census, struct scales *scales,
                 double u, uint32_t *ancestors)
{
    double wanted = 0, dealt = 0, slots = (double)scales->particles;
    for (size_t i = 0; i < census->count; i++)
        scales->families[i] = -INFINITY;
    for (size_t i = 0; i < census->count; i++) {
        add_log(&scales->families[census->classes[i].family], scales->classes[i].sums.prior);
        wanted += share_wanted(scales, census, i);
    }
    strata->count = 0;
    strata->doubt = 0;
    for (size_t i = 0, first = 0; i < census->count; i++) {
        dealt += share_wanted(scales, census, i);
        size_t end = (size_t)round(dealt / wanted * slots);
        scales->dealers[i] = (struct dealer){first, end, (double)first + u};
        scales->slots[i] = (double)(end - first);
        if (end == first)
            continue;
        const struct class_weights *own = &scales->classes[i];
        struct stratum *stratum = &strata->each[strata->count++];
        *stratum =
            (struct stratum){census->classes[i].key, first, end, own->sums.mass - scales->mass,
                             .doubt = own->doubt - scales->mass};
        double more = new_doubt(scales, census, i);
        add_log(&stratum->doubt, more);
        strata->doubt += exp(stratum->doubt);
        strata->doubt_given += exp(more);
        first = end;
    }
    deal_all(scales, true, ancestors);
    for (size_t i = 0; i < census->count; i++)
        carry_marks(scales->dealers[i], ancestors);
}
