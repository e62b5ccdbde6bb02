/* Simulators for bound plans, on the job's device or in the interpreter. */
#ifndef SPL_API_SIMULATORS_H
#define SPL_API_SIMULATORS_H

#include "api/handles.h"

/* Rows of one plan. */
struct bound_rows {
    const struct binding *const *bindings;
    size_t count;
};

enum { MOST_SIMULATORS = MOST_SOURCES + 1 };

struct simulator_request {
    struct bound_rows rows[MOST_SIMULATORS]; /* with no rows, that simulator is NULL */
    const struct streams *streams;
    uint64_t paths;
    bool keeps_values;
    struct watch *watch;
};

/* It must not escape, as the simulators hold OpenCL objects. */
typedef spl_status simulator_task(struct simulator *const *simulators, void *data);

/* Runs the task while the simulators exist. Returns false if it was cancelled. */
bool with_simulators(spl_job *job, struct simulator_request request, simulator_task *task,
                     void *data);

/* A plain entry is always evaluated on the host. */
const struct device *job_device(spl_job *job);

#endif
