/* Runs programs on some backends, and compares each output on each path with what the interpreter
 * makes of the unoptimised IR. NaN has to meet NaN, so nothing is lost when a path has no value.
 *
 * Usage: compare PATHS BACKEND...  Each is `reference`, or a lane count for the default device.
 *
 * A request on standard input is lines of `SETTING VALUE`, an empty line, a program and a zero
 * byte. Any other name than a setting's is a parameter's. The answer is a line for each output,
 * with its name and its unoptimised value on each path, a line that starts with `!` for each
 * fault, and an empty line. */
#include <stdio.h>
#include <stdlib.h>

#include "api/handles.h"
#include "engine/launches.h"
#include "ir/analysis.h"
#include "montecarlo/tuning.h"

#define TOLERANCE 1e-9

struct paths {
    size_t count, outputs;
    double *values; /* each output's paths in turn */
};

/* It gathers no dates, and computes nothing ahead of the paths. */
static const struct plan *unoptimised(struct work *work, const struct plan *optimised)
{
    struct plan *plan = NEW(work, struct plan);
    *plan = *optimised;
    struct model written = *plan->model;
    written.gathering = (struct gathering){0};
    const struct ir_graph *graph =
        passes_run(work, plan_lowered(work, &written, plan->variant), OPTIMISE_NOTHING);
    plan->varying = ir_find_varying(work, graph);
    plan->path = ir_schedule(work, graph, graph->outputs, NULL);
    plan->setup = ir_schedule(work, graph, plan->path->inputs, NULL);
    return plan;
}

/* With the option `bias`, it takes the paths at half the step. */
static void launch(struct job *job, bool is_optimised, struct paths *paths)
{
    struct watch watch = {0};
    job_model(job, job->arguments, 0);
    const struct run *run = run_new(job, &watch);
    struct tuning tuning;
    const struct experiment *experiment =
        tuning_experiment(run, tuning_choose(run, job->arguments, &tuning), &tuning);
    const struct binding *binding = LAST(experiment->sources)->binding;
    if (!is_optimised)
        binding = run_bind(run, unoptimised(run->work, binding->plan),
                           binding->environment.parameters, binding->stepping);
    struct simulator *simulator =
        job_simulator(job, (struct simulation){&binding, 1, &run->streams, run->request.paths, true,
                                               .watch = &watch});
    struct launched launched;
    launches_block(&(struct launches){run->work, simulator, &watch, .end = 1}, 0, 1, &launched);
    paths->outputs = simulator->outputs;
    paths->values = calloc(paths->outputs * paths->count, sizeof(double));
    for (size_t i = 0; paths->values && i < paths->outputs; i++)
        memcpy(paths->values + i * paths->count, launched.values + i * BLOCK_PATHS,
               paths->count * sizeof(double));
}

static spl_status simulate(spl_job *job, bool is_optimised, struct paths *paths)
{
    RETURN_STATUS_OF(context_of(job), launch(&job->own, is_optimised, paths));
}

static bool succeeded(const spl_context *context, spl_status status, const char *backend)
{
    if (status == SPL_OK)
        return true;
    const char *error = spl_context_error(context);
    printf("! %s: %.*s\n", backend, (int)strcspn(error, "\n"), error);
    return false;
}

static bool simulate_in(const char *backend, spl_job *job, struct paths *paths)
{
    unsigned lanes = (unsigned)strtoul(backend, NULL, 10);
    spl_context *context = context_of(job);
    spl_status status = spl_context_set_device(context, lanes ? NULL : "reference");
    if (status == SPL_OK)
        status = spl_job_set_lanes(job, lanes);
    if (status == SPL_OK)
        status = simulate(job, strcmp(backend, "unoptimised") != 0, paths);
    return succeeded(context, status == SPL_OK && !paths->values ? SPL_CANCELLED : status, backend);
}

static bool agree(double found, double wanted)
{
    if (!isfinite(wanted))
        return isnan(wanted) ? isnan(found) : found == wanted;
    return fabs(found - wanted) <= TOLERANCE * fmax(1, fabs(wanted));
}

static void compare(const char *backend, spl_job *job, struct paths wanted)
{
    struct paths found = {.count = wanted.count};
    size_t count = simulate_in(backend, job, &found) ? wanted.outputs * wanted.count : 0, i = 0;
    while (i < count && agree(found.values[i], wanted.values[i]))
        i++;
    if (i < count)
        printf("! %s: `%s` is %.17g on path %zu, not %.17g\n", backend,
               spl_job_output_name(job, i / wanted.count), found.values[i], i % wanted.count,
               wanted.values[i]);
    free(found.values);
}

static spl_status set(spl_job *job, const char *name, const char *value)
{
    if (strcmp(name, "seed") == 0)
        return spl_job_set_seed(job, strtoull(value, NULL, 10));
    if (strcmp(name, "dt") == 0)
        return spl_job_set_dt(job, strtod(value, NULL));
    if (strcmp(name, "rng") == 0)
        return spl_job_set_rng(job, value);
    if (strcmp(name, "antithetic") == 0)
        return spl_job_set_antithetic(job, *value == 'T');
    if (strcmp(name, "half_steps") == 0)
        return spl_job_set_bias(job, *value == 'T');
    if (strcmp(name, "numbers_as_inputs") == 0)
        return spl_job_set_numbers_as_inputs(job, *value == 'T');
    return spl_job_set_expression(job, name, value);
}

static spl_status make_job(spl_context *context, char *request, size_t paths, spl_job **job)
{
    char *gap = strstr(request, "\n\n"), *rest = NULL;
    if (!gap)
        return SPL_BAD_CALL;
    *gap = '\0';
    spl_program *program = NULL;
    spl_status status = spl_program_from_string(context, "generated.spl", gap + 2, &program);
    if (status == SPL_OK)
        status = spl_job_new(context, program, NULL, job);
    spl_program_free(program);
    for (char *name = strtok_r(request, " ", &rest); name && status == SPL_OK;
         name = strtok_r(NULL, " ", &rest))
        status = set(*job, name, strtok_r(NULL, "\n", &rest));
    return status == SPL_OK ? spl_job_set_paths(*job, paths) : status;
}

static void print_outputs(const spl_job *job, struct paths paths)
{
    for (size_t i = 0; i < paths.outputs; i++) {
        fputs(spl_job_output_name(job, i), stdout);
        for (size_t path = 0; path < paths.count; path++)
            printf(" %a", paths.values[i * paths.count + path]);
        putchar('\n');
    }
}

static void answer(spl_context *context, char *request, size_t paths, char **backends)
{
    spl_job *job = NULL;
    struct paths wanted = {.count = paths};
    if (succeeded(context, make_job(context, request, paths, &job), "request") &&
        simulate_in("unoptimised", job, &wanted)) {
        print_outputs(job, wanted);
        for (; *backends; backends++)
            compare(*backends, job, wanted);
    }
    free(wanted.values);
    spl_job_free(job);
    putchar('\n');
    fflush(stdout);
}

int main(int argc, char **argv)
{
    size_t paths = argc > 2 ? strtoul(argv[1], NULL, 10) : 0, capacity = 0;
    spl_context *context = NULL;
    if (!paths || paths > BLOCK_PATHS || spl_context_new(&context) != SPL_OK) {
        fputs("usage: compare PATHS BACKEND...\n", stderr);
        return 2;
    }
    char *request = NULL;
    while (getdelim(&request, &capacity, '\0', stdin) > 0)
        answer(context, request, paths, argv + 2);
    free(request);
    spl_context_free(context);
    return 0;
}
