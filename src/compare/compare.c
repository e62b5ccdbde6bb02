#include "compare/compare.h"

#include <math.h>

#include "montecarlo/montecarlo.h"
#include "pde/pde.h"

/* A gap of more standard errors than this needs a reason. */
#define CHANCE 3.5
/* As a share of the value, the most that a reason explains if its size is not measured. */
#define MOST_EXCUSED 0.1

struct comparison {
    spl_batch *batch;
    size_t row;
    const spl_result **solved; /* by row */
    bool has_inexact_steps, reads_scan;
};

static double number_of(const spl_result *result, enum field field, struct place place)
{
    const union figure_value *value = figures_find(result, field, place);
    return value ? value->number : NAN;
}

static void solve_row(struct work *work, void *data)
{
    (void)work;
    struct comparison *comparison = data;
    comparison->solved[comparison->row] = pde_solve(comparison->batch, comparison->row);
    const struct lowered *lowered = &comparison->batch->job->model->lowered;
    comparison->reads_scan |= lowered->reads_scan;
    for (size_t i = 0; i < lowered->graph->loops.count; i++) {
        const struct ir_loop *loop = lowered->graph->loops.items[i];
        comparison->has_inexact_steps |=
            loop->kind == IR_LOOP_PROCESS && loop->draws.sites.normals &&
            (loop->stepping == IR_STEPS_OF_DT || loop->stepping == IR_STEPS_OWN);
    }
}

static void simulate(struct work *work, void *batch)
{
    (void)work;
    montecarlo_price(batch);
}

/* Halving the steps would also change a scan, which is a term of the contract. */
static void simulate_with_bias(const struct comparison *comparison)
{
    struct job *job = comparison->batch->job;
    uint64_t asked = job->options.bias;
    job->options.bias |= comparison->has_inexact_steps && !comparison->reads_scan;
    spl_status status = work_try(job->work, job->work->diagnostics, simulate, comparison->batch);
    job->options.bias = asked;
    if (status != SPL_OK)
        work_stop(job->work, status);
}

static void copy_figures(struct figures *table, const spl_result *simulated,
                         const spl_result *solved)
{
    for (size_t i = 0; i < simulated->table->list.count; i++) {
        const spl_figure *figure = &simulated->table->list.items[i];
        union figure_value value = *figure_value(simulated, figure);
        if (figure->field == RUN_SECONDS || figure->field == RUN_COMPILE_SECONDS)
            value.number += number_of(solved, figure->field, OF_RUN);
        if (figure->role == SPL_ROLE_WORD)
            figures_word(table, figure->field, figure->place, value.word);
        else if (role_is_whole(figure->role))
            figures_whole(table, figure->field, figure->place, value.whole);
        else
            figures_numbers(table, figure->field, figure->place, &value.number, 1);
    }
    figures_word(table, RUN_METHOD, OF_RUN, "both");
    figures_word(table, RUN_MESH, OF_RUN, figures_find(solved, RUN_MESH, OF_RUN)->word);
    figures_whole(table, RUN_NODES, OF_RUN, figures_find(solved, RUN_NODES, OF_RUN)->whole);
}

/* How far Monte Carlo is above finite differences. */
struct gap {
    double size, error;
    double value; /* on the mesh */
};

static bool is_beyond_excuse(struct gap gap)
{
    return fabs(gap.size) > CHANCE * gap.error + MOST_EXCUSED * fabs(gap.value);
}

/* `first` is where the value, its error and the gap go. */
static struct gap state_gap(struct figures *table, enum field first, struct place place,
                            const spl_result *simulated, const spl_result *solved)
{
    bool is_greek = place.item != SPL_NONE;
    enum field own = is_greek ? GREEK_VALUE : MEAN_VALUE;
    double value = number_of(solved, own, place);
    double error = number_of(solved, is_greek ? GREEK_MESH_ERROR : MEAN_MESH_ERROR, place);
    struct gap gap = {
        number_of(simulated, own, place) - value,
        hypot(number_of(simulated, is_greek ? GREEK_WIDENED : MEAN_WIDENED, place), error), value};
    FIGURES_NUMBERS(table, first, place, value, error, gap.size == 0 ? 0 : gap.size / gap.error);
    return gap;
}

/* NULL if nothing does. */
static const char *explain(const struct comparison *comparison, const spl_result *simulated,
                           struct place place, struct gap gap)
{
    if (!(fabs(gap.size) > CHANCE * gap.error))
        return "chance";
    double bias = number_of(simulated, BIAS_VALUE, place);
    double room = CHANCE * hypot(gap.error, number_of(simulated, BIAS_STDERR, place));
    bool is_measured = !comparison->reads_scan && isfinite(bias + room);
    /* One halving tells a bias only roughly. */
    if (comparison->has_inexact_steps && is_measured && bias * gap.size > 0 &&
        fabs(gap.size - bias) <= room + fabs(bias) / 2)
        return "the step's bias";
    if (is_beyond_excuse(gap))
        return NULL;
    const union figure_value *is_bound = figures_find(simulated, MEAN_IS_LOWER_BOUND, place);
    if (is_bound && is_bound->whole && gap.size < 0)
        return "a lower bound";
    if (comparison->has_inexact_steps && !is_measured)
        return "perhaps the step's bias";
    return !is_bound && figures_find(simulated, RUN_TRAINING_PATHS, OF_RUN)
               ? "perhaps the regression"
               : NULL;
}

static void compare_row(struct work *work, void *data)
{
    const struct comparison *comparison = data;
    const spl_result *simulated = batch_result(comparison->batch, comparison->row),
                     *solved = comparison->solved[comparison->row];
    struct figures *table = figures_new(work, 1);
    copy_figures(table, simulated, solved);
    size_t greeks = figures_count_items(solved, GREEK_NAME);
    for (size_t i = 0; i < solved->table->outputs; i++) {
        struct gap gap = state_gap(table, PDE_VALUE, OF_OUTPUT(i), simulated, solved);
        const char *reason = explain(comparison, simulated, OF_OUTPUT(i), gap);
        figures_word(table, PDE_REASON, OF_OUTPUT(i), reason ? reason : "nothing known");
        if (!reason)
            remark(work, WARNING_DISAGREEMENT, NO_SPAN,
                   "more paths show whether a rare payment was missed",
                   "the two methods differ on `%s` by %.1f standard errors",
                   figures_find(solved, MEAN_NAME, OF_OUTPUT(i))->word, fabs(gap.size) / gap.error);
        for (size_t k = 0; k < greeks; k++) {
            struct place place = {i, k};
            gap = state_gap(table, GREEK_PDE_VALUE, place, simulated, solved);
            if (is_beyond_excuse(gap))
                remark(work, WARNING_DISAGREEMENT, NO_SPAN,
                       "a smaller `--dt` or `--bump` shows whether Monte Carlo is biased",
                       "the two methods differ on `%s/%s` by %.1f standard errors",
                       figures_find(solved, MEAN_NAME, OF_OUTPUT(i))->word,
                       figures_find(solved, GREEK_NAME, place)->word, fabs(gap.size) / gap.error);
        }
    }
    figures_finish(table);
    batch_settle(comparison->batch, comparison->row, table->results);
}

void compare_price(spl_batch *batch)
{
    if (batch->job->options.method != PRICING_BOTH)
        return;
    struct comparison comparison = {
        batch, .solved = NEW_ARRAY(batch->job->work, const spl_result *, batch->count)};
    for (; comparison.row < batch->count; comparison.row++)
        if (batch_is_open(batch, comparison.row))
            batch_try(batch, comparison.row, solve_row, &comparison);
    batch->watch.paths_done = 0;
    simulate_with_bias(&comparison);
    for (comparison.row = 0; comparison.row < batch->count; comparison.row++)
        if (comparison.solved[comparison.row] && batch_result(batch, comparison.row))
            batch_try(batch, comparison.row, compare_row, &comparison);
}
