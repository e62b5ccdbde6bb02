/* Takes over the resampling of those islands of a group whose particles have classes. It works on
 * the host, so a filter without classes reads nothing after its first date. */
#ifndef SPL_FILTER_KEEPER_H
#define SPL_FILTER_KEEPER_H

#include "filter/filter.h"
#include "filter/routines.h"

struct keeper;

/* It follows the task's date, and fills in the islands as it goes. */
struct keeper *keeper_new(const struct filtering *filtering, struct site *site,
                          const struct filter_task *task, struct island *islands);

/* With what the launch that starts the particles gave. */
void keeper_start(struct keeper *keeper, struct routine_arrays start);

/* After the routines have resampled a date. The first replaces the ancestors of the values that are
 * to be kept, and the second, once they are kept, the states that go on. */
void keeper_weigh(struct keeper *keeper, struct routine_arrays arrays);
void keeper_resample(const struct keeper *keeper, struct routine_arrays arrays);

#endif
