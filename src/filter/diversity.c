#include "filter/diversity.h"

#include "statistics/tally.h"

enum {
    FEWEST_ISLANDS = 8, /* whose spread tells anything */
    USUAL_LOSS = 4,     /* by which a sound filter's means may have fewer particles than its ESS */
};

/* A bias counts if it is so many standard errors, and if chance would show it in about one run in
 * so many. */
#define LARGEST_BIAS 2.5
#define RUNS_TO_A_FLUKE 300.0

struct diversity diversity_new(const struct filtering *filtering)
{
    struct work *work = filtering->job->work;
    const struct filter *filter = filtering->filter;
    size_t numbers = filter->width * (filter->keeps_earlier ? filter->date_count : 1);
    size_t all = ISLANDS * numbers;
    return (struct diversity){filtering, 0, numbers, NEW_ARRAY(work, double, all),
                              .variances = NEW_ARRAY(work, double, all)};
}

static struct moments moments_of(const double *values, size_t count, size_t stride)
{
    return moments_of_values(values, count * stride, stride);
}

void diversity_add(struct diversity *diversity, const struct island *island)
{
    const struct filtering *filtering = diversity->filtering;
    size_t width = filtering->filter->width, earlier = diversity->numbers - width;
    diversity->has_lost_a_value[diversity->islands] = island->has_lost_a_value;
    size_t place = diversity->islands++ * diversity->numbers;
    for (size_t i = 0; i < diversity->numbers; i++) {
        struct moments moments =
            i < earlier
                ? moments_of(island->earlier + PARTICLES_HEADER + i, filtering->kept, earlier)
                : moments_of(island->last + PARTICLES_HEADER + (i - earlier), filtering->particles,
                             width);
        diversity->means[place + i] = moments.mean;
        diversity->variances[place + i] = moments.squares / moments.count;
    }
}

void diversity_pack(const struct diversity *diversity, size_t island, struct packer *packer)
{
    pack_word(packer, diversity->has_lost_a_value[island]);
    for (size_t i = island * diversity->numbers; i < (island + 1) * diversity->numbers; i++) {
        pack_real(packer, diversity->means[i]);
        pack_real(packer, diversity->variances[i]);
    }
}

void diversity_unpack(struct diversity *diversity, struct unpacker *from)
{
    diversity->has_lost_a_value[diversity->islands] = unpack_word(from);
    size_t place = diversity->islands++ * diversity->numbers;
    for (size_t i = place; i < place + diversity->numbers; i++) {
        diversity->means[i] = unpack_real(from);
        diversity->variances[i] = unpack_real(from);
    }
}

static double between(const struct diversity *diversity, size_t number)
{
    return moments_of(diversity->means + number, diversity->islands, diversity->numbers).squares /
           ((double)diversity->islands - 1);
}

static double within(const struct diversity *diversity, size_t number)
{
    return moments_of(diversity->variances + number, diversity->islands, diversity->numbers).mean;
}

const double *diversity_errors(const struct diversity *diversity)
{
    double *errors = NEW_ARRAY(diversity->filtering->job->work, double, diversity->numbers);
    for (size_t i = 0; i < diversity->numbers; i++)
        errors[i] = sqrt(between(diversity, i) / (double)diversity->islands);
    return errors;
}

static bool is_biased(const struct diversity *diversity, size_t number, const double *likelihoods)
{
    double islands = (double)diversity->islands, bias = 0, spread = between(diversity, number);
    struct moments logs = moments_of(likelihoods, diversity->islands, 1);
    const double *means = diversity->means + number;
    for (size_t i = 0; i < diversity->islands; i++)
        bias += (likelihoods[i] - logs.mean) * (means[i * diversity->numbers] - *means);
    bias = fabs(bias) / (islands - 1);
    double sure = sqrt(2 * log(RUNS_TO_A_FLUKE * (double)diversity->numbers));
    double correlation = tanh(sure / sqrt(islands - 3)); /* by Fisher's transform */
    return spread > 0 && bias > LARGEST_BIAS * sqrt(spread / islands) &&
           bias > correlation * sqrt(spread * logs.squares / (islands - 1));
}

size_t diversity_find_bias(const struct diversity *diversity, const struct island_record *records)
{
    const struct filter *filter = diversity->filtering->filter;
    double likelihoods[ISLANDS] = {0};
    size_t first_kept = filter->date_count - diversity->numbers / filter->width;
    for (size_t date = 0; diversity->islands >= FEWEST_ISLANDS && date < filter->date_count;
         date++) {
        for (size_t i = 0; i < diversity->islands; i++)
            likelihoods[i] += records[i].log_means[date];
        for (size_t i = 0; date >= first_kept && i < filter->width; i++)
            if (is_biased(diversity, (date - first_kept) * filter->width + i, likelihoods))
                return date;
    }
    return SPL_NONE;
}

struct scarcity diversity_judge(const struct diversity *diversity, double ess)
{
    const struct filtering *filtering = diversity->filtering;
    size_t lost = 0;
    for (size_t i = 0; i < diversity->islands; i++)
        lost += diversity->has_lost_a_value[i];
    struct scarcity worst = {INFINITY, .has_lost_a_value = lost == diversity->islands};
    if (diversity->islands < FEWEST_ISLANDS || ess == 1)
        return worst;
    size_t width = filtering->filter->width, dates = filtering->filter->date_count;
    for (size_t i = 0; i < diversity->numbers; i++) {
        size_t date = dates - diversity->numbers / width + i / width;
        double usual = fmin(ess * (double)filtering->particles,
                            date + 1 < dates ? (double)filtering->kept : INFINITY);
        double spread = between(diversity, i);
        double particles = spread > 0 ? 1 + within(diversity, i) / spread : INFINITY;
        if (USUAL_LOSS * particles < usual && particles < worst.particles) {
            worst.particles = particles;
            worst.date = date;
        }
    }
    return worst;
}
