/* Runs the functions in probes.cl on the host, or on the default OpenCL device. */
#ifndef SPL_TESTS_UNIT_PROBER_H
#define SPL_TESTS_UNIT_PROBER_H

#include <CL/cl.h>

#include "kernel/host.h"

#include "probes.cl"

/* A zeroed one is the host. */
struct prober {
    unsigned lanes;
    bool is_single;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
};

/* Returns false if there is no device. */
bool prober_open_device(struct prober *prober, unsigned lanes, bool is_single);
void prober_close(struct prober *prober);

/* Replaces each value by the function's result. */
void prober_apply(const struct prober *prober, enum probe which, uint64_t *values, size_t count);

#endif
