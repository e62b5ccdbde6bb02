#include "device/mesh.h"

#include "device/driver.h"

enum { ARGUMENT_PASS, ARGUMENT_MARGIN, ARGUMENT_BUFFERS };

/* For a larger launch PoCL would build the kernel a second time. The items loop instead. */
enum { MOST_CPU_ITEMS = 1 << 15 };

void mesh_device_open(struct mesh_device *device, const size_t *sizes, int margin)
{
    cl_kernel kernel = device->kernel->kernel;
    const double zero = 0;
    device->code = clSetKernelArg(kernel, ARGUMENT_MARGIN, sizeof margin, &margin);
    for (cl_uint i = 0; i <= BUFFER_FACTORS && device->code == CL_SUCCESS; i++) {
        size_t bytes = sizes[i] * sizeof zero;
        device->buffers[i] =
            clCreateBuffer(device->session->context, CL_MEM_READ_WRITE, bytes, NULL, &device->code);
        if (device->code == CL_SUCCESS)
            device->code = clEnqueueFillBuffer(device->session->queue, device->buffers[i], &zero,
                                               sizeof zero, 0, bytes, 0, NULL, NULL);
        if (device->code == CL_SUCCESS)
            device->code =
                clSetKernelArg(kernel, ARGUMENT_BUFFERS + i, sizeof(cl_mem), &device->buffers[i]);
    }
}

void mesh_device_close(void *device)
{
    const struct mesh_device *own = device;
    if (driver_is_lost())
        return;
    clFinish(own->session->queue);
    for (size_t i = 0; i <= BUFFER_FACTORS; i++)
        if (own->buffers[i])
            clReleaseMemObject(own->buffers[i]);
}

void mesh_device_write(struct mesh_device *device, enum mesh_buffer buffer, size_t first,
                       size_t count, const double *numbers)
{
    if (device->code == CL_SUCCESS)
        device->code = clEnqueueWriteBuffer(device->session->queue, device->buffers[buffer],
                                            CL_TRUE, first * sizeof *numbers,
                                            count * sizeof *numbers, numbers, 0, NULL, NULL);
}

void mesh_device_read(struct mesh_device *device, enum mesh_buffer buffer, size_t first,
                      size_t count, double *numbers)
{
    if (device->code == CL_SUCCESS)
        device->code = clEnqueueReadBuffer(device->session->queue, device->buffers[buffer], CL_TRUE,
                                           first * sizeof *numbers, count * sizeof *numbers,
                                           numbers, 0, NULL, NULL);
}

void mesh_device_launch(struct mesh_device *device, const struct mesh_pass *pass)
{
    const struct built_kernel *kernel = device->kernel;
    int count = mesh_items(pass), group = (int)kernel->group_size;
    if (device->session->device->kind == DEVICE_CPU)
        count = mesh_least(count, MOST_CPU_ITEMS);
    size_t items = (size_t)mesh_parts(count, group) * kernel->group_size;
    if (device->code == CL_SUCCESS)
        device->code = clSetKernelArg(kernel->kernel, ARGUMENT_PASS, sizeof *pass, pass);
    if (device->code == CL_SUCCESS)
        device->code = clEnqueueNDRangeKernel(device->session->queue, kernel->kernel, 1, NULL,
                                              &items, &kernel->group_size, 0, NULL, NULL);
    device->has_launched = true;
}

spl_status mesh_device_wait(struct mesh_device *device, struct fault *fault)
{
    if (device->code == CL_SUCCESS)
        device->code = clFinish(device->session->queue);
    if (device->code == CL_SUCCESS && device->has_launched)
        kernel_has_launched(device->kernel);
    return fault_check(fault, device->code, "step the mesh");
}
