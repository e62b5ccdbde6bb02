/* The simulator that runs a plan's paths in the interpreter. */
#ifndef SPL_ENGINE_INTERPRETER_H
#define SPL_ENGINE_INTERPRETER_H

#include "plan/binding.h"
#include "simulator.h"

/* When a kernel's results may stay on its device. */
enum staying {
    STAYS_NEVER,
    STAYS_IF_REMOTE, /* if they are large, and the device is not the host's own processor */
    STAYS_IF_LARGE,
    STAYS_ALWAYS, /* if the device has f64; so it takes a kernel */
};

/* When a simulator that keeps values may give no summaries. */
enum skipping {
    SKIPS_NEVER,
    SKIPS_ALWAYS,
    SKIPS_UNLESS_SUMMED, /* by a kernel as it goes: in f32, those sums have digits of their own */
};

/* What any simulator is made for. */
struct simulation {
    const struct binding *const *bindings; /* one for each row, and all of one plan */
    size_t rows;
    const struct streams *streams;
    uint64_t paths;
    bool keeps_values;
    struct watch *watch;
    enum skipping skips_summaries;
    enum staying staying;
    struct states states;
};

struct simulator *interpreter_new(struct work *work, struct simulation simulation);

/* Roughly how long that would take, or `most` if longer. It counts the operations of each row's
 * first paths, and so allows for loops of any kind. */
double interpreter_seconds(struct work *work, struct simulation simulation, double most);

#endif
