#include "device/launch.h"

#include "clock.h"

#define LONGEST_NAP_SECONDS 0.002
#define ASKING_SECONDS 0.02
/* A cancelled launch gets this long to end. After that it is left to run out on its own. */
#define GRACE_SECONDS 0.3

/* Polling lets the host cancel in the middle of a launch. Waiting takes less from the cores. */
static spl_status await(cl_event event, struct watch *watch, struct fault *fault)
{
    double start = clock_seconds(), asked = start;
    cl_int code = watch->callback ? CL_SUCCESS : clWaitForEvents(1, &event);
    for (;;) {
        cl_int state = CL_COMPLETE;
        if (code == CL_SUCCESS)
            code = clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                                  NULL);
        if (code != CL_SUCCESS || state <= CL_COMPLETE)
            return fault_check(fault, code == CL_SUCCESS ? state : code, "run the kernel");

        double now = clock_seconds();
        if (watch->is_cancelled && now - asked > GRACE_SECONDS)
            return SPL_CANCELLED;
        if (!watch->is_cancelled && now - asked > ASKING_SECONDS) {
            watch_should_stop(watch);
            asked = now;
        }
        double nap = fmin(LONGEST_NAP_SECONDS, (now - start) / 64);
        nanosleep(&(struct timespec){.tv_nsec = (long)(nap * 1e9)}, NULL);
    }
}

spl_status launch_await(struct built_kernel *kernel, cl_event event, struct watch *watch,
                        struct fault *fault)
{
    spl_status status = await(event, watch, fault);
    clReleaseEvent(event);
    if (status == SPL_OK)
        kernel_has_launched(kernel);
    return status;
}

spl_status launch_kernel(const struct session *session, struct built_kernel *kernel, cl_int code,
                         size_t blocks, struct watch *watch, struct fault *fault)
{
    size_t items = blocks * kernel->group_size;
    cl_event event = NULL;
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(session->queue, kernel->kernel, 1, NULL, &items,
                                      &kernel->group_size, 0, NULL, &event);
    if (code == CL_SUCCESS)
        code = clFlush(session->queue);
    if (code == CL_SUCCESS)
        return launch_await(kernel, event, watch, fault);
    if (event)
        clReleaseEvent(event);
    return fault_check(fault, code, "launch the kernel");
}
