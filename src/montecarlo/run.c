#include "montecarlo/run.h"

#include "base/diagnostic.h"

#define SOBOL_UNITS ((uint64_t)SOBOL_REPLICATES << 32)

struct streams run_streams(const struct run *run, struct sampling sampling, uint64_t salt)
{
    struct streams streams = {
        sampling, .tables = NEW_ARRAY(run->work, uint64_t, streams_table_size(sampling.rng))};
    streams_seed(&streams, run->job->options.seed ^ salt);
    return streams;
}

static void refuse_with_filter(struct work *work, const struct options *options)
{
    const char *option = options_sampling(options).rng == RNG_SOBOL ? "the generator sobol"
                         : options->antithetic                      ? "antithetic"
                         : options->bias                            ? "bias"
                         : options->tolerance > 0                   ? "tolerance"
                                                                    : NULL;
    if (option)
        fail(work, ERROR_ARGUMENT, NO_SPAN, "its errors fall with more paths",
             "%s cannot be used with a filter", option);
}

/* Each island has whole blocks. */
static uint64_t paths_of_island(struct work *work, const struct options *options)
{
    uint64_t blocks = (blocks_for(options->paths) - 1) / ISLANDS + 1;
    if (blocks > UINT64_MAX / BLOCK_PATHS / ISLANDS)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "there are too many paths to count");
    return blocks * BLOCK_PATHS;
}

static uint64_t count_paths(struct work *work, const struct options *options)
{
    bool is_sobol = options_sampling(options).rng == RNG_SOBOL;
    uint64_t unit = options->antithetic ? 2 : 1;
    uint64_t units = options->paths / unit + options->paths % unit;
    uint64_t most = is_sobol ? SOBOL_UNITS : UINT64_MAX / unit;
    if (units > most && options->tolerance == 0)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "%s can give at most %s paths",
             is_sobol ? "sobol" : "antithetic pairs", text_of_count(work, most * unit));
    return (units < most ? units : most) * unit;
}

static const enum output_range *find_ranges(struct work *work, const struct plan *plan)
{
    size_t outputs = model_outputs(plan->model);
    enum output_range *ranges = NEW_ARRAY(work, enum output_range, outputs);
    for (size_t i = 0; i < outputs; i++)
        ranges[i] = plan->model->lowered.outputs.items[i].type == IR_BOOL ? RANGE_BOOL : RANGE_ANY;
    /* A result is a number or a table of them. */
    for (size_t i = 0, output = 0; i < plan->path->results.count; i++) {
        const struct ir_node *node = plan->path->results.items[i];
        for (size_t n = ir_width(node); n-- > 0 && output < outputs; output++)
            ranges[output] = plan->varying[node->id] ? ranges[output] : RANGE_CONSTANT;
    }
    return ranges;
}

static struct statistics_request request_of(const struct run *run)
{
    const struct options *options = &run->job->options;
    size_t outputs = model_outputs(run->model);
    size_t greeks = run->greeks ? run->greeks->list.count : 0;
    size_t derivatives =
        (greeks * (1 + run->stretches_greeks + run_has_blends(run)) + run->has_bias) * outputs;
    if (!run->model->is_random)
        return (struct statistics_request){
            .paths = 1, .outputs = outputs, .derivatives = derivatives};
    double *levels = NEW_ARRAY(run->work, double, options->quantiles.count);
    for (size_t i = 0; i < options->quantiles.count; i++)
        levels[i] = options->quantiles.items[i].number;
    uint64_t island_paths = run->model->filter ? paths_of_island(run->work, options) : 0;
    return (struct statistics_request){options_sampling(options),
                                       island_paths ? ISLANDS * island_paths
                                                    : count_paths(run->work, options),
                                       options->tolerance,
                                       levels,
                                       options->quantiles.count,
                                       outputs,
                                       find_ranges(run->work, run->plan),
                                       derivatives,
                                       island_paths};
}

struct run *run_new(struct job *job, struct watch *watch)
{
    struct run *run = NEW(job->work, struct run);
    *run = (struct run){job,
                        job->work,
                        watch,
                        job->model,
                        job_plan(job, job_variant(job)),
                        .has_bias = job->options.bias && job->model->is_random};
    if (job->model->filter) {
        refuse_with_filter(job->work, &job->options);
        run->island = island_blank(job->work, job->model->lowered.filter);
    }
    run->greeks = job_greeks(job);
    run->stretches_greeks = run->greeks && job->model->is_random;
    run->streams = run_streams(run, options_sampling(&job->options), 0);
    run->request = request_of(run);
    return run;
}

union ir_cell *run_parameters(const struct run *run, const struct argument *arguments)
{
    union ir_cell *parameters = model_parameters(run->work, run->model->entry, arguments);
    parameters[run->model->entry->parameters.count + PARAMETER_LAST].table = run->island.last;
    parameters[run->model->entry->parameters.count + PARAMETER_EARLIER].table = run->island.earlier;
    return parameters;
}

struct binding *run_bind(const struct run *run, const struct plan *plan,
                         const union ir_cell *parameters, struct stepping stepping)
{
    struct ir_environment environment = {
        .parameters = parameters, .should_stop = watch_should_stop, .data = run->watch};
    return binding_new(run->work, plan, environment, stepping);
}

const struct plan *run_halved_plan(const struct run *run, enum ir_halving halving)
{
    return job_plan(run->job, (struct variant){run->plan->variant.sampling, .halving = halving});
}

/* A reverse sweep is dear, and a bias is only a third of the change that shows it, so half of the
 * paths measure it well enough. Under Sobol they would not, as the bias is most of the error. */
uint64_t run_stretched_blocks(const struct run *run, struct greek_scheme scheme)
{
    const struct greeks *greeks = run->greeks;
    bool is_halved = scheme.method == METHOD_SMOOTHED_ADJOINT && greeks->is_reversed &&
                     !greeks->jumps.may_blend && greeks->jumps.bias_order == 2 &&
                     run->request.sampling.rng != RNG_SOBOL && run->request.tolerance == 0 &&
                     !run->request.island_paths;
    return is_halved ? blocks_for(run->request.paths) / 2 : 0;
}
