/* Running a plan's paths in the interpreter. */
#ifndef SPL_PLAN_REFERENCE_H
#define SPL_PLAN_REFERENCE_H

#include "estimate.h"
#include "plan/binding.h"
#include "streams.h"

/* A row for each binding, all of one plan. It lives in the arena, and its launches allocate
 * nothing. */
struct simulator *reference_new(struct work *work, const struct binding *const *bindings,
                                size_t rows, const struct streams *streams, uint64_t paths,
                                bool keeps_values);

/* Simulates a path in each lane, from `first_path` on. Returns false if it was told to stop. */
bool reference_run(struct ir_machine *machine, const struct streams *streams, uint64_t first_path);

#define NO_FAILURE SIZE_MAX

/* The first of a path's results that is not a finite number, and that `value`; or NO_FAILURE. */
size_t reference_find_failure(struct work *work, const struct binding *binding,
                              const struct streams *streams, uint64_t path, double *value);

#endif
