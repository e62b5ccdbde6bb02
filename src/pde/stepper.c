#include "pde/stepper.h"

#include <math.h>

#include "clock.h"
#include "device/driver.h"
#include "opencl/trim.h"

/* In node-steps: what is done between two questions to the host, and what repays opening a device
 * and building the kernel for it. */
#define WORK_BETWEEN_ASKING 2e6
#define WORTH_A_CACHED_KERNEL 4e7
#define WORTH_A_BUILD 5e8

/* 1/2 + sqrt 3 / 6. It is less accurate, but stable where drift outweighs diffusion. */
#define SWEPT_IMPLICITNESS 0.7886751345948129
/* The explicit rule is stable while the step times the radius is under 2. */
#define STABLE_REACH 1.8

enum {
    /* With fewer numbers a pass takes no longer than its launch. The second is for a job that sets
     * its lanes, and so asks for the kernel. */
    FEWEST_LAUNCHED = 1 << 17,
    FEWEST_ASKED_FOR = 1 << 11,
    /* The host takes as many copies at a time as stay in its cache. */
    HOST_NUMBERS = 1 << 13,
    CPU_NODES = 4096,
    CPU_LINES = 256,
};

struct stepper {
    struct solver *solver;
    const struct mesh *mesh;
    struct mesh_pass pass;
    struct mesh_arrays arrays;
    double *weights;
    size_t copies, host_copies;
    double factored, radius; /* the step that the factors are for; 0 until they are known */
    struct mesh_device *device;
    unsigned lanes; /* of an item; 0 for what suits a CPU */
};

void solver_advance(struct solver *solver, double work)
{
    solver->work += work;
    solver->unasked_work += work;
    if (solver->unasked_work < WORK_BETWEEN_ASKING && work > 0)
        return;
    solver->unasked_work = 0;
    /* Whether another level will follow is not known, so the bar leaves room for a little more. */
    double share = 0.9 * fmin(1, solver->work / fmax(solver->expected_work, 1));
    share *= 1 - exp(-solver->work / WORTH_A_BUILD * 4);
    uint64_t done = solver->progress + 1 + (uint64_t)(share * ROW_PROGRESS);
    solver->watch->paths_done = done > solver->watch->paths_done ? done : solver->watch->paths_done;
    if (watch_should_stop(solver->watch))
        work_stop(solver->job->work, SPL_CANCELLED);
}

/* NULL if the host is to do the work. */
static struct built_kernel *find_kernel(struct stepper *stepper, size_t numbers, double work)
{
    struct job *job = stepper->solver->job;
    struct engine *engine = job->engine;
    bool is_asked_for = job->options.lanes;
    struct kernel_source source = {kernel_library(KERNEL_MESH), PRECISION_F64, 1,
                                   .kind = KERNEL_MESH};
    if (numbers < (is_asked_for ? FEWEST_ASKED_FOR : FEWEST_LAUNCHED) || driver_is_lost())
        return NULL;
    if (!is_asked_for && !engine_has_named_device(engine) && !engine_kept_kernel(engine, &source) &&
        work < WORTH_A_BUILD &&
        (work < WORTH_A_CACHED_KERNEL || !cache_has_seen(trim_kernel(job->work, source.text))))
        return NULL;
    const struct device *device = engine_device(job->work, engine);
    if (device->kind == DEVICE_REFERENCE || !device->has_f64 ||
        (!is_asked_for && device->compute_units < 2))
        return NULL;
    source.lanes = device_lanes(device);
    stepper->lanes = is_asked_for ? options_lanes(&job->options) : device->kind != DEVICE_CPU;
    stepper->solver->device = device;
    double start = clock_seconds();
    struct built_kernel *kernel = engine_kernel(job->work, engine, &source);
    engine->compile_seconds += clock_seconds() - start;
    return kernel;
}

struct stepper *stepper_new(struct solver *solver, const struct mesh *mesh, size_t most_copies,
                            double work)
{
    struct work *own = solver->job->work;
    size_t nodes = mesh->nodes, margin = stepper_margin(mesh), numbers = nodes * most_copies;
    struct stepper *stepper = NEW(own, struct stepper);
    *stepper =
        (struct stepper){solver,
                         mesh,
                         {.axes = (int)mesh->axes,
                          .counts = {(int)mesh->knots[0].count, (int)mesh->knots[1].count,
                                     (int)mesh->knots[2].count},
                          .nodes = (int)nodes},
                         .weights = NEW_ARRAY(own, double, weight_arrays(mesh->axes) * nodes)};
    struct built_kernel *kernel = find_kernel(stepper, numbers, work);
    if (kernel) {
        stepper->device = NEW(own, struct mesh_device);
        *stepper->device = (struct mesh_device){solver->job->engine->session, .kernel = kernel};
        work_defer(own, &own->arena, mesh_device_close, stepper->device);
        mesh_device_open(stepper->device,
                         (size_t[]){numbers + 2 * margin, numbers, numbers + 2 * margin,
                                    weight_arrays(mesh->axes) * nodes,
                                    MESH_FACTORS * mesh->axes * nodes},
                         (int)margin);
        return stepper;
    }
    size_t bundle = mesh->axes == 1 ? MESH_INTERLEAVED : 1;
    stepper->host_copies = (HOST_NUMBERS / nodes / bundle + 1) * bundle;
    numbers = nodes * (stepper->host_copies < most_copies ? stepper->host_copies : most_copies);
    stepper->arrays = (struct mesh_arrays){
        NULL, NEW_ARRAY(own, double, numbers),
        NEW_ARRAY(own, double, numbers + 2 * margin) + margin, stepper->weights,
        NEW_ARRAY(own, double, MESH_FACTORS * mesh->axes * nodes)};
    return stepper;
}

double *stepper_weights(const struct stepper *stepper)
{
    return stepper->weights;
}

void stepper_reweigh(struct stepper *stepper)
{
    const struct mesh *mesh = stepper->mesh;
    stepper->factored = 0;
    if (stepper->solver->is_explicit)
        stepper->radius = weights_radius(mesh, stepper->weights);
    if (stepper->device)
        mesh_device_write(stepper->device, BUFFER_WEIGHTS, 0,
                          weight_arrays(mesh->axes) * mesh->nodes, stepper->weights);
}

static void await(const struct stepper *stepper)
{
    struct fault fault;
    engine_require(stepper->solver->job->work, mesh_device_wait(stepper->device, &fault), &fault);
}

void stepper_take(struct stepper *stepper, double *values, size_t copies)
{
    stepper->arrays.values = values;
    stepper->copies = copies;
    stepper->pass.has_few_lines = stepper->mesh->axes == 1 && copies < MESH_INTERLEAVED;
    if (stepper->device)
        mesh_device_write(stepper->device, BUFFER_VALUES, stepper_margin(stepper->mesh),
                          copies * stepper->mesh->nodes, values);
}

void stepper_return(struct stepper *stepper)
{
    if (!stepper->device)
        return;
    mesh_device_read(stepper->device, BUFFER_VALUES, stepper_margin(stepper->mesh),
                     stepper->copies * stepper->mesh->nodes, stepper->arrays.values);
    await(stepper);
}

static void run_on_host(const struct mesh_pass *given, struct mesh_arrays arrays)
{
    const struct mesh_pass pass = *given;
    for (int item = 0, items = mesh_items(&pass); item < items; item++)
        mesh_work(&pass, arrays, item);
}

IR_WITH_FMA static void run_in_vectors(const struct mesh_pass *pass, struct mesh_arrays arrays)
{
    run_on_host(pass, arrays);
}

static void run_pass(struct stepper *stepper, struct mesh_arrays arrays, int kind, int axis)
{
    struct mesh_pass *pass = &stepper->pass;
    pass->kind = kind;
    pass->axis = axis;
    pass->lanes = stepper->lanes ? (int)stepper->lanes : kind == MESH_SOLVE ? CPU_LINES : CPU_NODES;
    if (stepper->device)
        mesh_device_launch(stepper->device, pass);
    else if (ir_has_fma())
        run_in_vectors(pass, arrays);
    else
        run_on_host(pass, arrays);
}

static void take_step(struct stepper *stepper, struct mesh_arrays arrays)
{
    for (int stage = 0; stage < 2; stage++) {
        stepper->pass.is_second = stage;
        run_pass(stepper, arrays, MESH_STENCIL, 0);
        if (stepper->solver->is_explicit)
            run_pass(stepper, arrays, MESH_ADD, 0);
        for (int axis = 0; !stepper->solver->is_explicit && axis < stepper->pass.axes; axis++)
            run_pass(stepper, arrays, MESH_SOLVE, axis);
    }
}

void stepper_run(struct stepper *stepper, double length, size_t steps)
{
    /* The least that are stable with mixed terms: in 't Hout and Mishra (2013). On one axis it also
     * damps a kink at once. */
    static const double implicitness[] = {1 - M_SQRT1_2, 1.0 / 3, 0.45};
    struct solver *solver = stepper->solver;
    size_t nodes = stepper->mesh->nodes;
    if (solver->is_explicit)
        steps =
            (size_t)fmax((double)steps, fmin(1e15, ceil(length * stepper->radius / STABLE_REACH)));
    double step = stepper->pass.step = length / (double)steps;
    /* Equal intervals differ in their last bits. */
    if (!solver->is_explicit && fabs(step - stepper->factored) > 1e-9 * step) {
        stepper->pass.implicit = (stepper->mesh->is_swept && stepper->pass.axes > 1
                                      ? SWEPT_IMPLICITNESS
                                      : implicitness[stepper->pass.axes - 1]) *
                                 step;
        for (int axis = 0; axis < stepper->pass.axes; axis++)
            run_pass(stepper, stepper->arrays, MESH_FACTOR, axis);
        stepper->factored = step;
    }
    size_t most = stepper->device ? stepper->copies : stepper->host_copies;
    for (size_t first = 0; first < stepper->copies; first += most) {
        struct mesh_arrays arrays = stepper->arrays;
        size_t copies = stepper->copies - first < most ? stepper->copies - first : most;
        arrays.values += first * nodes;
        stepper->pass.copies = (int)copies;
        for (size_t i = 0; i < steps; i++) {
            take_step(stepper, arrays);
            double work = (double)(copies * nodes);
            if (stepper->device && solver->unasked_work + work >= WORK_BETWEEN_ASKING)
                await(stepper);
            solver_advance(solver, work);
        }
    }
    solver->steps += steps;
    solver->node_steps += (double)steps * (double)(stepper->copies * nodes);
}
