#include "filter/lag.h"

#include "statistics/tally.h"

/* A bias counts if chance would show it in about one run in so many. */
#define RUNS_TO_A_FLUKE 1000.0

/* The likelihoods of the latest dates show it too, without the noise of those before. */
static const size_t windows[] = {4, 16, 64, SIZE_MAX};

struct likelihoods {
    size_t islands;
    double logs[COUNT_OF(windows)][ISLANDS];
    double sure_correlation;
};

/* The logarithms show a correlation more surely than the likelihoods themselves would. */
static double bias_in(const struct likelihoods *likelihoods, const double *logs,
                      const double *means, size_t stride)
{
    const struct moments of_logs = moments_of_values(logs, likelihoods->islands, 1);
    const struct moments own = moments_of_values(means, likelihoods->islands * stride, stride);
    double greatest = -INFINITY, weights = 0, weighted = 0, products = 0;
    for (size_t i = 0; i < likelihoods->islands; i++) {
        greatest = fmax(greatest, logs[i]);
        products += (logs[i] - of_logs.mean) * (means[i * stride] - own.mean);
    }
    if (!(own.squares > 0 &&
          fabs(products) > likelihoods->sure_correlation * sqrt(own.squares * of_logs.squares)))
        return 0;
    for (size_t i = 0; i < likelihoods->islands; i++) {
        weights += exp(logs[i] - greatest);
        weighted += exp(logs[i] - greatest) * (means[i * stride] - own.mean);
    }
    return fmax(fabs(weighted / weights), fabs(products) / (own.count - 1)) /
           sqrt(own.squares / (own.count - 1) / own.count);
}

static void note_bias(struct lag *lag, size_t date, const struct likelihoods *likelihoods,
                      const double *means, size_t stride)
{
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        double bias = bias_in(likelihoods, likelihoods->logs[i], means, stride);
        *lag = bias > lag->bias ? (struct lag){bias, date} : *lag;
    }
}

struct lag lag_find(const struct diversity *diversity, const struct island_record *records,
                    const double *means, size_t outputs)
{
    const struct filter *filter = diversity->filtering->filter;
    struct lag lag = {0};
    if (diversity->islands < FEWEST_ISLANDS)
        return lag;
    /* By Fisher's transform, a correlation is nearly normal. */
    double sure = sqrt(2 * log(RUNS_TO_A_FLUKE * (double)(diversity->numbers + outputs)));
    struct likelihoods likelihoods = {
        diversity->islands, .sure_correlation = tanh(sure / sqrt((double)diversity->islands - 3))};
    size_t first_kept = filter->date_count - diversity->numbers / filter->width;
    for (size_t date = 0; date < filter->date_count; date++) {
        for (size_t which = 0; which < COUNT_OF(windows); which++)
            for (size_t i = 0; i < diversity->islands; i++)
                likelihoods.logs[which][i] +=
                    records[i].log_means[date] -
                    (date >= windows[which] ? records[i].log_means[date - windows[which]] : 0);
        for (size_t i = 0; date >= first_kept && i < filter->width; i++)
            note_bias(&lag, date, &likelihoods,
                      diversity->means + (date - first_kept) * filter->width + i,
                      diversity->numbers);
    }
    for (size_t i = 0; i < outputs; i++)
        note_bias(&lag, filter->date_count - 1, &likelihoods, means + i, outputs);
    return lag;
}
