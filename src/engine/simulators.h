/* Simulators for a job's plans, on its device or in the interpreter. */
#ifndef SPL_ENGINE_SIMULATORS_H
#define SPL_ENGINE_SIMULATORS_H

#include "engine/interpreter.h"
#include "engine/job.h"

/* Where a row has to run. If that is the interpreter, a kernel with its digits may stand in. */
const struct device *job_device(struct job *job, const struct binding *row, uint64_t paths);

/* What the job gets on that device. */
enum precision job_precision(const struct job *job, const struct device *device);
/* The same, but it notes or refuses a difference from what was asked. */
enum precision job_check_precision(const struct job *job, const struct device *device);

/* A plan's kernel, with the lanes that the job or its device asks for. */
struct kernel_source job_kernel(struct job *job, const struct plan *plan, enum precision precision);

/* It lasts as long as the arena. It sets `job->device`. */
struct simulator *job_simulator(struct job *job, struct simulation simulation);

#endif
