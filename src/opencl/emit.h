/* A path's schedule as OpenCL C. One emitter serves every lane count. */
#ifndef SPL_OPENCL_EMIT_H
#define SPL_OPENCL_EMIT_H

#include "ir/machine.h"
#include "kernel.h"
#include "lower/lower.h"

struct emit_request {
    const struct ir_schedule *path;
    const bool *varying; /* by node id */
    const char *entry_name;
    const struct output *outputs;
    size_t output_count;    /* derivatives may follow them */
    bool gives_only_values; /* as training and a filter need */
    unsigned lanes;
    enum precision precision;
    enum kernel_kind kind;
    struct remedies remedies;
};

/* The text depends on nothing but the request, so it identifies the kernel. It has the whole
 * library, which trim_kernel cuts down. */
struct kernel_source emit_kernel(struct work *work, struct emit_request request);

/* Lays out the values of the schedule's inputs, for each row, as that kernel reads them. */
struct kernel_inputs emit_inputs(struct work *work, const struct ir_schedule *path,
                                 const union ir_cell *const *rows, size_t row_count,
                                 enum precision precision);

/* What a Brownian bridge needs for the longest grid among them. */
int emit_bridge_depth(const struct ir_schedule *path, const union ir_cell *const *rows,
                      size_t row_count);

/* How many numbers one row takes. */
size_t emit_row_size(const struct ir_schedule *path, const union ir_cell *values);

#endif
