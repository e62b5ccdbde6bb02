#include "filter/diversity.h"

#include "statistics/tally.h"

/* By which a sound filter's means may have fewer particles than its ESS. */
enum { USUAL_LOSS = 4 };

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

const struct number_error *diversity_errors(const struct diversity *diversity)
{
    struct number_error *errors =
        NEW_ARRAY(diversity->filtering->job->work, struct number_error, diversity->numbers);
    for (size_t i = 0; i < diversity->numbers; i++)
        errors[i] = (struct number_error){sqrt(between(diversity, i) / (double)diversity->islands),
                                          sqrt(between(diversity, i) + within(diversity, i))};
    return errors;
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
