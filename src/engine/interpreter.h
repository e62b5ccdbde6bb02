/* The simulator that runs a plan's paths in the interpreter. */
#ifndef SPL_ENGINE_INTERPRETER_H
#define SPL_ENGINE_INTERPRETER_H

#include "plan/binding.h"
#include "simulator.h"

/* What any simulator is made for. */
struct simulation {
    const struct binding *const *bindings; /* one for each row, and all of one plan */
    size_t rows;
    const struct streams *streams;
    uint64_t paths;
    bool keeps_values;
    struct watch *watch;
};

struct simulator *interpreter_new(struct work *work, struct simulation simulation);

/* Roughly how long that would take, or `most` if longer. It counts the operations of each row's
 * first paths, and so allows for loops of any kind. */
double interpreter_seconds(struct work *work, struct simulation simulation, double most);

#endif
