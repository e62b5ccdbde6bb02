/* The arrays of kernel/mesh.cl on a device, and the launches of its passes. After a failure the
 * calls do nothing, and `mesh_device_wait` reports it. */
#ifndef SPL_DEVICE_MESH_H
#define SPL_DEVICE_MESH_H

#include "device/session.h"
#include "kernel/host.h"

#include "kernel/mesh.cl"

/* In the order of the kernel's parameters. */
enum mesh_buffer { BUFFER_VALUES, BUFFER_CHANGE, BUFFER_MIDDLE, BUFFER_WEIGHTS, BUFFER_FACTORS };

struct mesh_device {
    const struct session *session;
    struct built_kernel *kernel;
    cl_mem buffers[BUFFER_FACTORS + 1];
    cl_int code;
    bool has_launched;
};

/* `sizes` counts the numbers of each buffer, margins included. They start as 0. */
void mesh_device_open(struct mesh_device *device, const size_t *sizes, int margin);
/* It takes a `struct mesh_device`. */
void mesh_device_close(void *device);

/* These two are done with the host's memory when they return. */
void mesh_device_write(struct mesh_device *device, enum mesh_buffer buffer, size_t first,
                       size_t count, const double *numbers);
void mesh_device_read(struct mesh_device *device, enum mesh_buffer buffer, size_t first,
                      size_t count, double *numbers);

void mesh_device_launch(struct mesh_device *device, const struct mesh_pass *pass);
spl_status mesh_device_wait(struct mesh_device *device, struct fault *fault);

#endif
