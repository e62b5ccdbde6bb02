#include "filter/lag.h"

#include "statistics/tally.h"

/* A bias counts if it is LARGEST_BIAS standard errors, and if chance would show it in about one of
 * RUNS_TO_A_FLUKE. */
#define LARGEST_BIAS 3.0
#define RUNS_TO_A_FLUKE 3000.0

struct likelihoods {
    size_t islands;
    double logs[ISLANDS];
    double sure_correlation;
};

/* The logarithms show a correlation more surely than the likelihoods themselves would. */
static bool is_biased(const struct likelihoods *likelihoods, const double *means, size_t stride)
{
    const struct moments logs = moments_of_values(likelihoods->logs, likelihoods->islands, 1);
    const struct moments own = moments_of_values(means, likelihoods->islands * stride, stride);
    double greatest = -INFINITY, weights = 0, weighted = 0, products = 0;
    for (size_t i = 0; i < likelihoods->islands; i++)
        greatest = fmax(greatest, likelihoods->logs[i]);
    for (size_t i = 0; i < likelihoods->islands; i++) {
        double gap = means[i * stride] - own.mean, weight = exp(likelihoods->logs[i] - greatest);
        weights += weight;
        weighted += weight * gap;
        products += (likelihoods->logs[i] - logs.mean) * gap;
    }
    double bias = fmax(fabs(weighted / weights), fabs(products) / (own.count - 1));
    return own.squares > 0 &&
           bias > LARGEST_BIAS * sqrt(own.squares / (own.count - 1) / own.count) &&
           fabs(products) > likelihoods->sure_correlation * sqrt(own.squares * logs.squares);
}

size_t lag_find(const struct diversity *diversity, const struct island_record *records,
                const double *means, size_t outputs)
{
    const struct filter *filter = diversity->filtering->filter;
    if (diversity->islands < FEWEST_ISLANDS)
        return SPL_NONE;
    /* By Fisher's transform, a correlation is nearly normal. */
    double sure = sqrt(2 * log(RUNS_TO_A_FLUKE * (double)(diversity->numbers + outputs)));
    struct likelihoods likelihoods = {
        diversity->islands, .sure_correlation = tanh(sure / sqrt((double)diversity->islands - 3))};
    size_t first_kept = filter->date_count - diversity->numbers / filter->width;
    for (size_t date = 0; date < filter->date_count; date++) {
        for (size_t i = 0; i < diversity->islands; i++)
            likelihoods.logs[i] += records[i].log_means[date];
        for (size_t i = 0; date >= first_kept && i < filter->width; i++)
            if (is_biased(&likelihoods, diversity->means + (date - first_kept) * filter->width + i,
                          diversity->numbers))
                return date;
    }
    for (size_t i = 0; i < outputs; i++)
        if (is_biased(&likelihoods, means + i, outputs))
            return filter->date_count - 1;
    return SPL_NONE;
}
