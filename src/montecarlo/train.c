/* One kernel gives the inputs of all the fits. Training goes in rounds: each simulates the same
 * paths with the coefficients so far, and makes every fit whose inputs need no other. */
#include "montecarlo/train.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/diagnostic.h"
#include "engine/launches.h"
#include "fit/horizon.h"
#include "fit/train.h"
#include "montecarlo/simulate.h"

enum {
    USUAL_TRAINING_PATHS = 1 << 17,
    /* A plain polynomial with more terms gets twice the paths. */
    FEW_TERMS = 50,
    /* If a round's inputs take more, its paths are simulated again for each share of them. */
    MOST_KEPT_BYTES = 256 << 20,
    /* This many are followed where a time or an index is random. Otherwise a few stand for all. */
    HORIZON_PATHS = 512,
    FEW_HORIZON_PATHS = 16,
    /* A launch's values are read once more, so they should not outgrow the cache. */
    CACHED_VALUES = 1 << 20,
};

/* It sets the training paths' seed apart from the run's. */
#define TRAINING_SALT UINT64_C(0x747261696E696E67)

/* One forecast, or one rule with all its dates. */
struct instance {
    const struct fit *fit;
    size_t first_input, first_date; /* among the outputs that are followed for their horizons */
    double *records, *horizons;     /* its parts of the parameter, and of that one's horizons */
};

struct regression {
    const struct instance *instance;
    size_t date;
};

typedef LIST(struct regression) regression_list;

struct training {
    const struct run *run;
    struct variant variant;
    union ir_cell *parameters;
    struct stepping stepping;
    enum fitting which;
    double *widening; /* or NULL */

    size_t paths, inputs, dates;
    struct streams streams;
    const struct plan *plan;
    LIST(struct instance) instances;
    double **parameter_horizons;
    size_t room_of_path;        /* in bytes */
    struct workspace workspace; /* it has no site until the first paths are simulated */
    size_t cashflows;
};

uint64_t train_paths(const struct run *run)
{
    uint64_t paths = 0, asked = run->job->options.training_paths;
    for (size_t i = 0; i < run->model->lowered.fits.count; i++) {
        const struct fit *fit = &run->model->lowered.fits.items[i];
        const struct basis *basis = fit->regressor.layers;
        uint64_t usual = USUAL_TRAINING_PATHS << (!basis->knots && basis->terms.count > FEW_TERMS);
        paths = fit_is_trained(fit) && paths < usual ? usual : paths;
    }
    paths = paths && asked ? asked : paths;
    return run->training_subset ? (paths + TRAINING_SUBSETS - 1) / TRAINING_SUBSETS : paths;
}

static size_t width_of(const struct fit *fit)
{
    return fit->inputs->size / (fit->instances * fit->date_count);
}

static size_t records_size(const struct fit *fit)
{
    return fit->records->size / fit->instances;
}

static bool is_wanted(enum fitting which, const struct fit *fit)
{
    return which != FIT_FORECASTS || fit->kind == FIT_FORECAST;
}

static void add_instances(struct work *work, struct training *training, const struct fit *fit)
{
    size_t index = fit->records->parameter, size = records_size(fit);
    double *horizons = NEW_ARRAY(work, double, fit->records->size);
    training->parameter_horizons[index] = horizons;
    for (size_t i = 0; fit_is_trained(fit) && i < fit->records->size; i++)
        horizons[i] = INFINITY;
    for (size_t i = 0; i < fit->instances; i++) {
        PUSH(work, training->instances,
             {fit, training->inputs, training->dates,
              (double *)training->parameters[index].table + i * size, horizons + i * size});
        training->inputs += fit->date_count * width_of(fit);
        training->dates += fit->dates ? fit->date_count : 0;
    }
}

/* Returns the inputs of the wanted fits, and after them their dates. */
static ir_node_list plan_training(struct work *work, struct training *training)
{
    const struct lowered *lowered = &training->run->model->lowered;
    training->parameter_horizons = NEW_ARRAY(work, double *, lowered->parameter_count);
    ir_node_list nodes = {0}, dates = {0};
    for (size_t i = 0; i < lowered->fits.count; i++) {
        const struct fit *fit = &lowered->fits.items[i];
        if (!is_wanted(training->which, fit))
            continue;
        add_instances(work, training, fit);
        PUSH(work, nodes, fit->inputs);
        if (fit->dates)
            PUSH(work, dates, fit->dates);
    }

    /* Sobol points leave a fit much less error. */
    training->variant.sampling = (struct sampling){.rng = RNG_SOBOL};
    training->variant.outputs = nodes;
    training->streams =
        run_streams(training->run, training->variant.sampling,
                    TRAINING_SALT + ((uint64_t)training->run->training_subset << 32));
    streams_join_replicates(&training->streams);
    training->plan = job_plan(training->run->job, training->variant);
    for (size_t i = 0; i < dates.count; i++)
        PUSH(work, nodes, dates.items[i]);
    return nodes;
}

static struct horizons *watch_horizons(struct work *work, const struct training *training,
                                       ir_node_list nodes, const struct binding *binding)
{
    struct variant variant = training->variant;
    variant.outputs = nodes;
    const struct ir_graph *fused =
        passes_run(work, plan_lowered(work, training->run->model, variant), OPTIMISE_IN_PLACE);
    return horizons_new(work, ir_schedule(work, fused, fused->outputs, NULL), &binding->environment,
                        training->parameter_horizons);
}

static void require_no_peeking(struct work *work, const struct instance *instance,
                               const double *latest, const double *dates, double slack)
{
    size_t width = width_of(instance->fit);
    if (isnan(*dates)) /* sorting spreads it to them all */
        fail(work, ERROR_NO_VALUE, *instance->fit->span, NULL, "an exercise date is NaN");
    for (size_t i = 0; i < instance->fit->date_count * width; i++)
        if (latest[i] > fmax(dates[i / width], 0) + slack)
            fail(work, ERROR_FIT, *instance->fit->span,
                 "a holder cannot see the future; `forecast` gives what is expected of it",
                 "the %s at time %s reads a trace after that, at time %s",
                 i % width + 1 == width ? "payoff" : "state",
                 text_of_real(work, dates[i / width], DIGITS_BRIEF),
                 text_of_real(work, latest[i], DIGITS_BRIEF));
}

/* What the next round can fit, in the order that it has to. */
static regression_list find_ready(struct work *work, const struct training *training,
                                  struct horizons *horizons, double end)
{
    double *latest = NEW_ARRAY(work, double, training->inputs + training->dates);
    double *outputs = NEW_ARRAY(work, double, training->inputs + training->dates);
    for (size_t i = 0; i < (horizons_vary(horizons) ? HORIZON_PATHS : FEW_HORIZON_PATHS); i++) {
        struct path path;
        streams_paths(&training->streams, i, 1, &path);
        if (!horizons_follow(horizons, &path, latest, outputs))
            work_stop(work, SPL_CANCELLED);
    }

    regression_list ready = {0};
    for (size_t i = 0; i < training->instances.count; i++) {
        const struct instance *instance = &training->instances.items[i];
        const struct fit *fit = instance->fit;
        bool is_ready = isinf(*instance->horizons) || !fit_is_trained(fit);
        for (size_t j = 0; is_ready && j < fit->date_count * width_of(fit); j++)
            is_ready = isfinite(latest[instance->first_input + j]);
        if (is_ready && fit->dates)
            require_no_peeking(work, instance, latest + instance->first_input,
                               outputs + training->inputs + instance->first_date,
                               2 * GRID_RESOLUTION * end);
        for (size_t date = fit->date_count; is_ready && fit_is_trained(fit) && date-- > 0;)
            PUSH(work, ready, {instance, date});
    }
    return ready;
}

/* What one date takes for each path. */
static size_t bytes_of(const struct fit *fit)
{
    return width_of(fit) * (fit->kind == FIT_RULE ? sizeof(float) : sizeof(double));
}

/* A column has room for whole blocks. */
static size_t column_paths(const struct training *training)
{
    return blocks_for(training->paths) * BLOCK_PATHS;
}

/* Faulting the pages in one by one takes longer than the simulation that fills them. */
static void populate(const struct array *array)
{
#ifdef MADV_POPULATE_WRITE
    const size_t offset = (uintptr_t)array->bytes % (size_t)sysconf(_SC_PAGESIZE);
    madvise(array->bytes - offset, offset + array->size, MADV_HUGEPAGE);
    madvise(array->bytes - offset, offset + array->size, MADV_POPULATE_WRITE);
#endif
}

static void plan_room(struct work *work, struct training *training)
{
    size_t most = MOST_KEPT_BYTES / column_paths(training), all = 0;
    for (size_t i = 0; i < training->instances.count; i++) {
        const struct fit *fit = training->instances.items[i].fit;
        if (!fit_is_trained(fit))
            continue;
        all += fit->date_count * bytes_of(fit);
        most = most < bytes_of(fit) ? bytes_of(fit) : most;
    }
    training->room_of_path = most < all ? most : all;
    training->workspace = (struct workspace){work, NEW(work, struct site), engine_array(work),
                                             .kept = engine_array(work)};
}

/* It goes where the first paths are. */
static void open_workspace(struct training *training, const struct simulator *simulator)
{
    struct workspace *workspace = &training->workspace;
    struct engine *engine = simulator->site ? training->run->job->engine : NULL;
    *workspace->site = *engine_site(workspace->work, engine, &fit_routines);
    site_reserve(workspace->site, workspace->kept, column_paths(training) * training->room_of_path,
                 0);
    engine_require_site(workspace->work, workspace->site);
    if (!engine)
        populate(workspace->kept);
    training->cashflows = workspace_take(workspace, training->paths);
}

static size_t first_input_of(struct regression regression)
{
    return regression.instance->first_input + regression.date * width_of(regression.instance->fit);
}

static struct simulator *open_simulator(struct training *training)
{
    const struct run *run = training->run;
    const struct site *site = training->workspace.site;
    const struct binding **binding = NEW(run->work, const struct binding *);
    *binding = run_bind(run, training->plan, training->parameters, training->stepping);
    struct simulator *simulator =
        job_simulator(run->job, (struct simulation){binding, 1, &training->streams, training->paths,
                                                    true, run->watch, SKIPS_ALWAYS,
                                                    .staying = !site->routines ? STAYS_IF_REMOTE
                                                               : site->session ? STAYS_ALWAYS
                                                                               : STAYS_NEVER});
    if (!site->routines)
        open_workspace(training, simulator);
    size_t cached = CACHED_VALUES / BLOCK_PATHS / simulator->outputs;
    cached = cached > simulator->fewest_blocks ? cached : simulator->fewest_blocks;
    if (!simulator->site && cached < simulator->most_blocks)
        simulator->most_blocks = cached;
    return simulator;
}

/* Returns the place of their table. */
static size_t fill_columns(struct work *work, struct training *training,
                           const struct column *columns)
{
    struct workspace *workspace = &training->workspace;
    work_open_scope(work);
    struct simulator *simulator = open_simulator(training);
    struct launches launches = {work, simulator, training->run->watch,
                                .end = blocks_for(training->paths)};
    struct fit_task task = {
        .count = training->paths,
        .table = workspace_put(workspace, columns, training->inputs * sizeof *columns),
        .width = training->inputs};
    const struct routine_arrays arrays = {
        {workspace->room, workspace->kept, &simulator->results.values}};
    for (size_t block = 0; block < launches.end; block += launches.ended.blocks) {
        if (!launches_reach(&launches, block, UINT64_MAX))
            work_stop(work, SPL_CANCELLED);
        task.routine = FIT_MEASURE;
        site_run(workspace->site, &task, block ? 0 : task.width, arrays);
        task.routine = FIT_STORE;
        task.first = block * BLOCK_PATHS;
        site_run_teams(workspace->site, &task, launches.ended.blocks * task.width, arrays);
    }
    work_close_scope(work);
    return task.table;
}

static void train_one(struct work *work, struct training *training, struct regression regression,
                      size_t columns)
{
    const struct fit *fit = regression.instance->fit;
    const struct training_set set = {&training->workspace,
                                     &fit->regressor,
                                     columns + first_input_of(regression) * COLUMN_DOUBLES,
                                     width_of(fit),
                                     training->paths,
                                     regression.instance->records +
                                         regression.date * regressor_size(&fit->regressor),
                                     regression.date + 1 == fit->date_count,
                                     training->cashflows};
    work_open_scope(work);
    if (training->widening && fit->kind == FIT_FORECAST)
        *training->widening =
            fmax(*training->widening, simulate_widening(work, fit_digests(&set), set.paths));
    (fit->kind == FIT_RULE ? fit_rule : fit_forecast)(&set);
    work_close_scope(work);
    if (regression.date == 0)
        memset(regression.instance->horizons, 0, records_size(fit) * sizeof(double));
}

/* Makes as many of the regressions as there is room for, and returns their count. */
static size_t train_some(struct work *work, struct training *training, regression_list regressions)
{
    struct column *columns = NEW_ARRAY(work, struct column, training->inputs);
    size_t count = 0;
    for (size_t used = 0; count < regressions.count; count++) {
        const struct fit *fit = regressions.items[count].instance->fit;
        if (used + bytes_of(fit) > training->room_of_path)
            break;
        for (size_t i = 0; i < width_of(fit); i++, used += bytes_of(fit) / width_of(fit))
            columns[first_input_of(regressions.items[count]) + i] =
                (struct column){fit->kind == FIT_RULE ? COLUMN_ROUNDED : COLUMN_EXACT,
                                .place = used * column_paths(training)};
    }
    size_t table = fill_columns(work, training, columns);
    for (size_t i = 0; i < count; i++) {
        if (watch_should_stop(training->run->watch))
            work_stop(work, SPL_CANCELLED);
        train_one(work, training, regressions.items[i], table);
    }
    training->workspace.used = table;
    return count;
}

static void train(struct work *work, struct training *training)
{
    work_open_scope(work);
    ir_node_list nodes = plan_training(work, training);
    const struct binding *binding =
        run_bind(training->run, training->plan, training->parameters, training->stepping);
    struct horizons *horizons = watch_horizons(work, training, nodes, binding);
    double end = binding_end(binding);
    if (training->paths)
        plan_room(work, training);
    for (regression_list ready; (ready = find_ready(work, training, horizons, end)).count;) {
        while (ready.count) {
            size_t done = train_some(work, training, ready);
            ready.items += done;
            ready.count -= done;
        }
    }
    for (size_t i = 0; i < training->instances.count; i++)
        if (isinf(*training->instances.items[i].horizons))
            fail(work, ERROR_INTERNAL, *training->instances.items[i].fit->span, NULL,
                 "this fit waits for one that waits for it");
    work_close_scope(work);
}

static const union ir_cell *train_noting(const struct run *run, const struct plan *plan,
                                         const union ir_cell *parameters, struct stepping stepping,
                                         enum fitting which, double *widening)
{
    struct work *work = run->work;
    const struct lowered *lowered = &run->model->lowered;
    if (!lowered->fits.count)
        return parameters;
    struct training training = {run,
                                plan->variant,
                                NEW_ARRAY(work, union ir_cell, lowered->parameter_count),
                                stepping,
                                which,
                                widening,
                                .paths = train_paths(run)};
    size_t given = which == FIT_FORECASTS ? lowered->parameter_count
                                          : run->model->entry->parameters.count + HIDDEN_PARAMETERS;
    memcpy(training.parameters, parameters, given * sizeof *parameters);
    bool wants_any = false;
    for (size_t i = 0; i < lowered->fits.count; i++) {
        const struct ir_node *records = lowered->fits.items[i].records;
        if (is_wanted(which, &lowered->fits.items[i])) {
            training.parameters[records->parameter].table = ir_table_new(work, records->size);
            wants_any = which != FIT_NOTHING;
        }
    }
    if (wants_any)
        train(work, &training);
    return training.parameters;
}

const union ir_cell *train_fits(const struct run *run, const struct plan *plan,
                                const union ir_cell *parameters, struct stepping stepping,
                                enum fitting which)
{
    return train_noting(run, plan, parameters, stepping, which, NULL);
}

const union ir_cell *train_own_fits(const struct run *run, const union ir_cell *parameters,
                                    struct stepping stepping, double *widening)
{
    *widening = 1;
    return train_noting(run, run->plan, parameters, stepping, FIT_ALL, widening);
}
