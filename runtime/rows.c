#include "rows.h"

/* In the order of the kernel's parameters. */
enum { ARGUMENT_INPUTS, ARGUMENT_HAS_GAPS, ARGUMENT_VALUES, ARGUMENT_COLUMNS };

struct arguments {
    const struct rows_launch *launch;
    cl_mem buffers[ARGUMENT_COLUMNS + MOST_KERNEL_COLUMNS];
    cl_uint count;
    cl_int code; /* of the first failure, after which nothing more is passed */
};

static void pass(struct arguments *arguments, cl_mem_flags flags, const void *bytes, size_t size)
{
    if (arguments->code != CL_SUCCESS)
        return;
    const struct rows_launch *launch = arguments->launch;
    cl_mem *buffer = &arguments->buffers[arguments->count];
    *buffer =
        clCreateBuffer(launch->session->context, flags, size, (void *)bytes, &arguments->code);
    if (arguments->code == CL_SUCCESS)
        arguments->code =
            clSetKernelArg(launch->kernel->kernel, arguments->count++, sizeof(cl_mem), buffer);
}

static cl_int fetch(const struct arguments *arguments, size_t argument, void *bytes, size_t size)
{
    return clEnqueueReadBuffer(arguments->launch->session->queue, arguments->buffers[argument],
                               CL_TRUE, 0, size, bytes, 0, NULL, NULL);
}

spl_status rows_run(const struct rows_launch *launch, size_t first, size_t count, bool *has_gaps,
                    struct fault *fault)
{
    double *values = launch->values + first * launch->outputs;
    size_t size = count * launch->outputs * sizeof *values;
    cl_int gaps = 0;
    struct arguments arguments = {.launch = launch};
    pass(&arguments, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, launch->inputs.bytes,
         launch->inputs.size);
    pass(&arguments, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &gaps, sizeof gaps);
    pass(&arguments, CL_MEM_WRITE_ONLY | CL_MEM_USE_HOST_PTR, values, size);
    for (size_t i = 0; i < launch->parameters; i++)
        if (launch->columns[i])
            pass(&arguments, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, launch->columns[i] + first,
                 count * sizeof(double));

    cl_command_queue queue = launch->session->queue;
    size_t group = launch->kernel->group_size, items = count / BLOCK_ROWS * group;
    cl_event event = NULL;
    cl_int code = arguments.code, state = CL_COMPLETE;
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(queue, launch->kernel->kernel, 1, NULL, &items, &group, 0,
                                      NULL, &event);
    if (code == CL_SUCCESS)
        code = fetch(&arguments, ARGUMENT_VALUES, values, size);
    if (code == CL_SUCCESS)
        code = fetch(&arguments, ARGUMENT_HAS_GAPS, &gaps, sizeof gaps);
    if (code == CL_SUCCESS)
        code = clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);

    clFinish(queue);
    if (event)
        clReleaseEvent(event);
    for (cl_uint i = 0; i < arguments.count; i++)
        clReleaseMemObject(arguments.buffers[i]);
    *has_gaps = *has_gaps || gaps;
    return fault_check(fault, code == CL_SUCCESS && state < 0 ? state : code, "compute the rows");
}
