#include "pde/pde.h"

#include <math.h>

#include "greeks/warnings.h"
#include "pde/bumps.h"
#include "pde/remarks.h"
#include "plan/fragment.h"

/* As a share of the value, by the number of axes. */
static const double default_tolerances[] = {1e-5, 1e-5, 1e-4, 1e-3};

struct pricing {
    spl_batch *batch;
    struct work *work;
    const struct argument *arguments;
    const struct binding *binding;
    const struct greeks *greeks;
    struct refiner refiner;
    struct solutions *solutions;
    struct refined prices;
    const struct bumped *bumped;
};

/* It has only what the grids need: the equation has no use for compiled paths. */
static const struct binding *bind_grids(struct pricing *pricing, const struct model *model)
{
    struct work *work = pricing->work;
    struct plan *plan = NEW(work, struct plan);
    struct binding *binding = NEW(work, struct binding);
    double dt = options_dt(&pricing->batch->job->options);
    plan->model = model;
    *binding = (struct binding){plan,
                                {model_parameters(work, model->entry, pricing->arguments), .dt = dt,
                                 .should_stop = watch_should_stop, .data = &pricing->batch->watch},
                                .stepping = {.dt = dt}};
    const double **grids = binding->environment.grids;
    grids[IR_GRID_DATES] = grid_of_dates(work, binding_times(work, model, &binding->environment),
                                         fragment_numbers(model->lowered.fixed_times));
    grids[IR_GRID_FULL] = grid_with_steps(work, grids[IR_GRID_DATES], dt);
    return binding;
}

static const char *describe_mesh(const struct pricing *pricing, struct march march)
{
    struct text text = {.work = pricing->work};
    for (size_t i = 0; march.problem->peeling.layers.count && i < march.problem->axes; i++)
        text_add(&text, "%s%zu", i ? " x " : "",
                 layout_count(&march.blueprint->layouts[i], march.fineness));
    if (march.problem->has_memory)
        text_add(&text, " x %.0f", march_size(march).most_memory);
    return text.length ? text.bytes : "1";
}

static void state_greeks(struct figures *table, const struct pricing *pricing, size_t output)
{
    for (size_t i = 0; pricing->greeks && i < pricing->greeks->list.count; i++) {
        const struct bumped *own = &pricing->bumped[i];
        struct place place = {output, i};
        figures_word(table, GREEK_NAME, place, pricing->greeks->list.items[i].name);
        FIGURES_NUMBERS(table, GREEK_VALUE, place, own->values[output],
                        own->method == METHOD_NONE ? NAN : 0);
        FIGURES_NUMBERS(table, GREEK_MESH_ERROR, place, own->errors[output]);
        figures_word(table, GREEK_METHOD, place, greek_method_name(own->method));
        figures_numbers(table, GREEK_BUMP, place, own->bumps, HIGHEST_ORDER);
    }
}

static bool meets_tolerance(const struct pricing *pricing)
{
    bool does = pricing->prices.worst == SPL_NONE;
    for (size_t i = 0; pricing->greeks && i < pricing->greeks->list.count; i++)
        does &= pricing->bumped[i].worst == SPL_NONE;
    return does;
}

static const spl_result *state_result(const struct pricing *pricing)
{
    const struct job *job = pricing->batch->job;
    const struct refined *prices = &pricing->prices;
    struct march march = {pricing->solutions->problem, pricing->refiner.blueprint,
                          pricing->solutions->memories, .fineness = prices->fineness};
    struct march_size size = march_size(march);
    struct figures *table = figures_new(pricing->work, 1);
    batch_state_job(table, job,
                    batch_lap(pricing->batch, pricing->refiner.solver.device, PRECISION_F64));
    figures_word(table, RUN_METHOD, OF_RUN, "pde");
    figures_word(table, RUN_SCHEME, OF_RUN,
                 pricing->refiner.solver.is_explicit ? "explicit" : "adi");
    figures_word(table, RUN_MESH, OF_RUN, describe_mesh(pricing, march));
    figures_whole(table, RUN_NODES, OF_RUN, (uint64_t)(size.nodes * size.most_memory));
    figures_whole(table, RUN_NODE_STEPS, OF_RUN, (uint64_t)pricing->refiner.solver.node_steps);
    figures_whole(table, RUN_STEPS, OF_RUN, prices->steps);
    figures_whole(table, RUN_MEETS_TOLERANCE, OF_RUN, meets_tolerance(pricing));
    for (size_t i = 0; i < pricing->refiner.outputs; i++) {
        FIGURES_NUMBERS(table, MEAN_VALUE, OF_OUTPUT(i), prices->values[i]);
        FIGURES_NUMBERS(table, MEAN_STDERR, OF_OUTPUT(i), 0);
        FIGURES_NUMBERS(table, MEAN_MESH_ERROR, OF_OUTPUT(i), prices->errors[i]);
        state_greeks(table, pricing, i);
    }
    figures_finish(table);
    return table->results;
}

static void take_greeks(struct pricing *pricing, struct goal goal)
{
    struct job *job = pricing->batch->job;
    size_t outputs = pricing->refiner.outputs;
    double *scales = NEW_ARRAY(pricing->work, double, outputs), relative = goal.relative;
    for (size_t i = 0; i < outputs; i++) {
        scales[i] =
            goal_for((struct goal){0, 1, .floors = goal.floors}, i, pricing->prices.values[i]);
        if (goal.absolute > 0)
            relative = fmin(i ? relative : 1, goal.absolute / scales[i]);
    }
    pricing->bumped = bumps_take((struct bump_request){
        &pricing->refiner, pricing->greeks, pricing->binding, pricing->solutions,
        pricing->prices.level, relative, scales, pricing->prices.has_cliffs});
    remark_on_greeks(pricing->work, job->model, pricing->greeks, pricing->bumped);
}

static void solve(struct pricing *pricing, const struct model *model)
{
    struct work *work = pricing->work;
    struct job *job = pricing->batch->job;
    const struct problem *problem = problem_new(work, model, &pricing->binding->environment);
    binding_check_times(work, pricing->binding);
    const struct pilot *pilot = pilot_run(problem);
    require_pilot_values(job, pricing->arguments, problem, pilot);
    struct refiner *refiner = &pricing->refiner;
    refiner->blueprint = blueprint_new(problem, pilot);
    refiner->outputs = problem->output_count;
    pricing->solutions = solutions_new(refiner->blueprint, problem, pilot);
    refine_prepare(refiner, pricing->solutions);

    double *floors = NEW_ARRAY(work, double, problem->output_count);
    for (size_t i = 0; i < problem->output_count; i++)
        floors[i] =
            pilot->outputs[i].count ? pilot->outputs[i].sizes / (double)pilot->outputs[i].count : 0;
    struct goal goal = {job->options.tolerance,
                        default_tolerances[problem->axes + problem->has_memory], .floors = floors};
    pricing->prices =
        refine(refiner, (struct blend){{&(struct share){pricing->solutions, 1}, 1}}, goal);
    if (!pricing->prices.values)
        fail_without_value(job, pricing->arguments, pricing->solutions->fault);
    remark_on_prices(work, model, problem, pilot, &pricing->prices, goal);
    if (pricing->greeks)
        take_greeks(pricing, goal);
}

const spl_result *pde_solve(spl_batch *batch, size_t row)
{
    struct job *job = batch->job;
    struct work *work = job->work;
    work_open_scope(work);
    struct pricing pricing = {
        batch, work, batch_arguments(batch, row),
        .refiner.solver = {job, &batch->watch, job->options.scheme == SCHEME_EXPLICIT,
                           .progress = row * ROW_PROGRESS, .device = device_reference()}};
    const struct model *model = job_limit_model(job, pricing.arguments);
    if (model->filter)
        refuse(work, model->lowered.filter->span, NULL, "it has a filter");
    const spl_result *result = NULL;
    if (model->is_random) {
        batch->watch.paths = batch->count * ROW_PROGRESS;
        solver_advance(&pricing.refiner.solver, 0);
        if (job->options.greeks.count)
            pricing.greeks = greeks_list(work, model, job_greek_request(job, &job->options));
        pricing.binding = bind_grids(&pricing, model);
        solve(&pricing, model);
        if (pricing.greeks && row == 0)
            greeks_remark_on_parameters(work, pricing.greeks);
        result = state_result(&pricing);
    }
    work_close_scope(work);
    return result;
}

struct attempt {
    spl_batch *batch;
    size_t row;
    bool is_formula;
};

static void price_row(struct work *work, void *data)
{
    (void)work;
    struct attempt *attempt = data;
    const spl_result *result = pde_solve(attempt->batch, attempt->row);
    attempt->is_formula = !result;
    if (result)
        batch_settle(attempt->batch, attempt->row, result);
}

void pde_price(spl_batch *batch)
{
    if (batch->job->options.method != PRICING_PDE)
        return;
    struct attempt attempt = {.batch = batch};
    for (; attempt.row < batch->count && !attempt.is_formula; attempt.row++)
        if (batch_is_open(batch, attempt.row))
            batch_try(batch, attempt.row, price_row, &attempt);
}
