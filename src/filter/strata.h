/* Resampling that lets no class die out, since later data may bring it back. Each class gets some
 * least share of the slots, and its particles carry the weight that makes up for that. Its
 * probability is kept as a logarithm, so it may fall as low as the data take it.
 *
 * That probability is too low if particles move into the class too rarely for any to have done so,
 * or if its own few particles have lost track of the data. At each such date the class gets a
 * *doubt*, the weight of one particle among all the islands'. Doubts are weighed by the later data
 * as probabilities are, and so show whether what the filter could not see has come to matter. */
#ifndef SPL_FILTER_STRATA_H
#define SPL_FILTER_STRATA_H

#include "filter/classes.h"

/* A log probability that no data could make up for, and that would leave a class's sums no digits.
 */
#define RULED_OUT (-1e9)

/* Adds two numbers that are kept as logarithms. */
static inline void add_log(double *sum, double term)
{
    double high = *sum > term ? *sum : term, low = *sum > term ? term : *sum;
    *sum = low == -INFINITY ? high : high + log1p(exp(low - high));
}

/* Of an island's slots, for each class. */
double strata_least_share(size_t classes, size_t particles);

/* An island's slots, class by class. */
struct strata;

/* All of one weight. */
struct strata *strata_new(struct work *work, const struct census *census, size_t particles);

/* Whether they are of one weight, so that any way of resampling will do for a single class. */
bool strata_are_even(const struct strata *strata);

/* Rules out the particles that have a NaN among their numbers from `column` on, or an infinite
 * density, if their class is too rare for plain resampling to have kept any: a count that is led so
 * far may run off its table. Returns false if another particle has one. */
bool strata_clear_flaws(const struct strata *strata, struct swarm swarm, size_t column);

/* The doubt so far, as a share of the likelihood, beyond what it would be if data said nothing. */
double strata_doubt(const struct strata *strata);

/* The weights at one date. Islands may use it in turn. */
struct scales;

struct scales *scales_new(struct work *work, const struct census *census, size_t particles);

struct weighed {
    double log_mean, ess; /* as an island's record has them */
};

/* Whether the data rule out any particle that is like those of that class. */
typedef bool class_ruling(void *data, struct swarm swarm, size_t which);

/* A class whose particles all have a density of 0 goes on as *ghosts*, too light to show in any
 * result, unless it is ruled out. Its doubt is what one of its particles would weigh with the
 * date's greatest density.
 *
 * The log densities are the last column. If they leave no weight, `log_mean` is not
 * finite, and nothing can be drawn. */
struct weighed strata_weigh(const struct strata *strata, const struct census *census,
                            struct swarm swarm, struct scales *scales, class_ruling *is_ruled_out,
                            void *data);

/* Each of these takes a uniform, and gives every slot an ancestor. The first draws them by their
 * weights alone, to be kept. The second draws them class by class, and gives the strata to go on
 * with. */
void scales_draw(struct scales *scales, const struct census *census, double u, uint32_t *ancestors);
void strata_draw(struct strata *strata, const struct census *census, struct scales *scales,
                 double u, uint32_t *ancestors);

#endif
