/* Measures how many fused multiply-adds a second the OpenCL device of a given name can do. It
 * prints the best of several launches, at each vector width. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "peer.h"

enum { MOST_HANDLES = 16, CHAINS = 12, GROUP = 64, GROUPS_A_UNIT = 64, LAUNCHES = 4 };
#define LAUNCH_SECONDS 0.05

/* Twelve chains hide the latency of two pipelines, and fit in sixteen registers. Each adds 1 a
 * turn, so the sum shows that all the work was done. */
static const char *source =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11)\n"
    "#define START(i) REAL x##i = (REAL)(lanes[0] * i);\n"
    "#define TURN(i) x##i = fma(x##i, factor, factor);\n"
    "#define ADD(i) + (x##i - i)\n"
    "__kernel void spin(__global const REAL *lanes, __global REAL *sums, int turns) {\n"
    "    REAL factor = lanes[1];\n"
    "    EACH(START)\n"
    "    for (int turn = 0; turn < turns; turn++) { EACH(TURN) EACH(TURN) }\n"
    "    sums[get_global_id(0)] = 0 EACH(ADD);\n"
    "}\n";

static void require(cl_int code)
{
    if (code != CL_SUCCESS) {
        fprintf(stderr, "OpenCL failed with the code %d\n", code);
        exit(1);
    }
}

static cl_device_id find_device(const char *wanted)
{
    cl_platform_id platforms[MOST_HANDLES];
    cl_uint platform_count = 0;
    require(clGetPlatformIDs(MOST_HANDLES, platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count && p < MOST_HANDLES; p++) {
        cl_device_id devices[MOST_HANDLES];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_HANDLES, devices, &count);
        for (cl_uint d = 0; d < count && d < MOST_HANDLES; d++) {
            char name[256] = "";
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            if (strstr(name, wanted))
                return devices[d];
        }
    }
    require(CL_DEVICE_NOT_FOUND);
    return NULL;
}

static cl_kernel build(cl_context context, int width)
{
    char options[32];
    snprintf(options, sizeof options, "-DREAL=double%.0d", width == 1 ? 0 : width);
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    require(code);
    require(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "spin", &code);
    require(code);
    clReleaseProgram(program);
    return kernel;
}

static double best_rate(cl_context context, cl_command_queue queue, size_t items, int width)
{
    double ones[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, best = 0;
    cl_kernel kernel = build(context, width);
    cl_mem buffers[] = {
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof ones, ones, NULL),
        clCreateBuffer(context, CL_MEM_WRITE_ONLY, items * width * sizeof(double), NULL, NULL)};
    for (cl_uint i = 0; i < 2; i++)
        require(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));

    size_t group = GROUP;
    for (cl_int turns = 64, launch = 0; launch < LAUNCHES;) {
        require(clSetKernelArg(kernel, 2, sizeof turns, &turns));
        double start = peer_seconds(), sum = 0;
        require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
        require(
            clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL));
        double seconds = peer_seconds() - start, rate = sum * (double)items * width / seconds;
        require(sum == 2.0 * CHAINS * turns ? CL_SUCCESS : CL_INVALID_VALUE);
        best = rate > best ? rate : best;
        if (seconds < LAUNCH_SECONDS)
            turns *= 2;
        else
            launch++;
    }
    for (int i = 0; i < 2; i++)
        clReleaseMemObject(buffers[i]);
    clReleaseKernel(kernel);
    return best;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("the argument is a device's name\n", stderr);
        return 2;
    }
    cl_device_id device = find_device(argv[1]);
    cl_uint units = 0;
    require(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    cl_int code = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    require(code);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &code);
    require(code);
    for (int width = 1; width <= 8; width *= 2)
        printf("%.6g\n", best_rate(context, queue, (size_t)units * GROUPS_A_UNIT * GROUP, width));
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
