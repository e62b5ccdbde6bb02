#include "device/rows.h"

_Static_assert((int)BLOCK_ROWS == (int)BLOCK_PATHS, "a row counts as a path");

/* In the order of the kernel's parameters. */
enum { ARGUMENT_INPUTS, ARGUMENT_HAS_GAPS, ARGUMENT_VALUES, ARGUMENT_COLUMNS };

struct arguments {
    const struct rows_launcher *launcher;
    cl_mem buffers[ARGUMENT_COLUMNS + MOST_KERNEL_COLUMNS];
    cl_uint count;
    cl_int code; /* of the first failure, after which nothing more is passed */
};

static void pass(struct arguments *arguments, cl_mem_flags flags, const void *bytes, size_t size)
{
    if (arguments->code != CL_SUCCESS)
        return;
    const struct rows_launcher *launcher = arguments->launcher;
    cl_mem *buffer = &arguments->buffers[arguments->count];
    *buffer =
        clCreateBuffer(launcher->session->context, flags, size, (void *)bytes, &arguments->code);
    if (arguments->code == CL_SUCCESS)
        arguments->code =
            clSetKernelArg(launcher->kernel->kernel, arguments->count++, sizeof(cl_mem), buffer);
}

static spl_status fetch(const struct arguments *arguments, size_t argument, void *bytes,
                        size_t size, struct fault *fault)
{
    cl_int code =
        clEnqueueReadBuffer(arguments->launcher->session->queue, arguments->buffers[argument],
                            CL_TRUE, 0, size, bytes, 0, NULL, NULL);
    return fault_check(fault, code, "return its results");
}

spl_status rows_launch(struct simulator *simulator, uint64_t first_block, size_t blocks)
{
    const struct rows_launcher *launcher = (struct rows_launcher *)simulator;
    size_t first = (size_t)first_block * BLOCK_ROWS, count = blocks * BLOCK_ROWS;
    double *values = launcher->values + first * simulator->outputs;
    size_t size = count * simulator->outputs * sizeof *values;
    cl_int gaps = 0;
    struct arguments arguments = {.launcher = launcher};
    pass(&arguments, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, launcher->inputs.bytes,
         launcher->inputs.size);
    pass(&arguments, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &gaps, sizeof gaps);
    pass(&arguments, CL_MEM_WRITE_ONLY | CL_MEM_USE_HOST_PTR, values, size);
    for (size_t i = 0; i < launcher->parameters; i++)
        if (launcher->columns[i])
            pass(&arguments, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, launcher->columns[i] + first,
                 count * sizeof(double));

    spl_status status = launch_kernel(launcher->session, launcher->kernel, arguments.code, blocks,
                                      launcher->watch, &simulator->fault);
    if (status == SPL_OK)
        status = fetch(&arguments, ARGUMENT_VALUES, values, size, &simulator->fault);
    if (status == SPL_OK)
        status = fetch(&arguments, ARGUMENT_HAS_GAPS, &gaps, sizeof gaps, &simulator->fault);
    clFinish(launcher->session->queue);
    for (cl_uint i = 0; i < arguments.count; i++)
        clReleaseMemObject(arguments.buffers[i]);
    *launcher->has_gaps |= gaps != 0;
    return status;
}
