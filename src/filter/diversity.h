/* Where a process changes little, its particles become copies of ever fewer ancestors, which no
 * date's weights show. The islands' means do: they spread as the means of so many particles would.
 */
#ifndef SPL_FILTER_DIVERSITY_H
#define SPL_FILTER_DIVERSITY_H

#include "bytes.h"
#include "filter/filter.h"

enum { FEWEST_ISLANDS = 8 }; /* whose spread tells anything */

/* For each island, and each number of the value at each date that is kept. */
struct diversity {
    const struct filtering *filtering;
    size_t islands, numbers; /* the second of one island */
    double *means, *variances;
    bool has_lost_a_value[ISLANDS];
};

struct diversity diversity_new(const struct filtering *filtering);
void diversity_add(struct diversity *diversity, const struct island *island);

/* Of one island. Unpacking adds it. */
void diversity_pack(const struct diversity *diversity, size_t island, struct packer *packer);
void diversity_unpack(struct diversity *diversity, struct unpacker *from);

struct number_error {
    double of_mean, spread; /* a standard error, and a particle's standard deviation */
};

/* For each of the numbers. */
const struct number_error *diversity_errors(const struct diversity *diversity);

struct scarcity {
    double particles; /* the fewest that count, if that is far below the ESS; or infinity */
    size_t date;
    bool has_lost_a_value; /* on every island */
};

/* `ess` is the least over the dates, as a share. */
struct scarcity diversity_judge(const struct diversity *diversity, double ess);

#endif
