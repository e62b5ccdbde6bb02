#include "plan/failure.h"

#include "base/diagnostic.h"
#include "ir/blame.h"
#include "plan/fragment.h"

static const char *operand_text(struct work *work, double value)
{
    const char *digits = text_of_real(work, value, DIGITS_BRIEF);
    return *digits == '-' ? text_format(work, "(%s)", digits) : digits;
}

static const char *describe_read(struct work *work, double time, double end)
{
    const char *asked = text_of_real(work, time, DIGITS_BRIEF);
    if (time < 0)
        return text_format(work, "a read at time %s, before time 0, is NaN", asked);
    return text_format(work,
                       "a read at time %s is NaN, because the grid ends at the last fixed time, %s",
                       asked, text_of_real(work, end, DIGITS_BRIEF));
}

/* The kinds are numbered as in library/smiles.spl. */
static const char *describe_arbitrage(struct work *work, const struct ir_birth *birth)
{
    enum { CASH_DIVIDEND = 5 }; /* `_cashDividend` */
    static const char *const reasons[] = {
        "its total variance is below that of the expiry before, at the same moneyness",
        "a butterfly of it and the strikes beside it has a negative price",
        "a spread of it and the next strike has a negative price",
        "the smooth surface through it and the quotes beside it allows arbitrage between them",
    };
    if (birth->operands[0] == CASH_DIVIDEND)
        return text_format(work,
                           "`dupire` would miss its quotes, as the stock pays a cash dividend at "
                           "time %s; use `dupireWithDividends`",
                           text_of_real(work, birth->operands[2], DIGITS_BRIEF));
    return text_format(work, "the quote at expiry %s and strike %s gives an arbitrage: %s",
                       text_of_real(work, birth->operands[1], DIGITS_BRIEF),
                       text_of_real(work, birth->operands[2], DIGITS_BRIEF),
                       reasons[(size_t)birth->operands[0] - 1]);
}

static const char *describe_birth(struct work *work, const struct binding *binding,
                                  const struct ir_birth *birth)
{
    const struct ir_node *node = birth->node;
    const char *name = ir_op_info(node->op)->name,
               *value = text_of_real(work, birth->value, DIGITS_BRIEF);
    if (node->op == IR_LOCATE)
        return describe_read(work, birth->operands[1], binding_end(binding));
    if (node->op == IR_INDEX)
        return text_format(work, "the index %s is %s a vector of length %s, so its element is NaN",
                           text_of_real(work, birth->operands[0], DIGITS_EXACT),
                           birth->operands[0] == floor(birth->operands[0])
                               ? "outside"
                               : "not a whole number within",
                           text_of_real(work, birth->operands[1], DIGITS_EXACT));
    if (node->op == IR_WITHIN)
        return text_format(work, "%s cannot be %s, so the result is NaN",
                           node->name ? text_format(work, "`%s`", node->name) : "a parameter",
                           text_of_real(work, birth->operands[1], DIGITS_BRIEF));
    if (node->op == IR_ARBITRAGE)
        return describe_arbitrage(work, birth);
    if (node->op == IR_CHOLESKY)
        return "the matrix is not symmetric and positive semi-definite, so its Cholesky factor is "
               "NaN";
    if (node->is_fitted)
        return "what this forecasts is not a finite number on some of its training paths";
    if (node->op == IR_PARAMETER)
        return text_format(work, "the argument `%s` %s %s", node->name, node->size ? "holds" : "is",
                           value);
    if (!ir_arity(node))
        return text_format(work, "this gives %s", value);

    const char *first = operand_text(work, birth->operands[0]),
               *second = operand_text(work, birth->operands[1]);
    if (ir_arity(node) == 1)
        return text_format(work, "%s %s is %s", name, first, value);
    bool is_word = *name >= 'a' && *name <= 'z';
    return text_format(work, "%s %s %s is %s", is_word ? name : first, is_word ? first : name,
                       second, value);
}

size_t failure_find(struct work *work, const struct binding *binding, const struct streams *streams,
                    uint64_t path, double *value)
{
    work_open_scope(work);
    struct ir_machine *machine = binding_machine(work, binding, 1);
    if (!binding_run_paths(machine, streams, path))
        work_stop(work, SPL_CANCELLED);
    size_t count = fragment_numbers(binding->plan->path->results), first = 0;
    double *results = NEW_ARRAY(work, double, count);
    ir_machine_outputs(machine, 0, results);
    while (first < count && isfinite(*value = results[first]))
        first++;
    work_close_scope(work);
    return first < count ? first : NO_FAILURE;
}

const char *failure_extent(struct work *work, const struct plan *plan,
                           const struct estimate *estimate, uint64_t paths_wanted)
{
    if (!plan->model->is_random)
        return "the result is not a finite number";
    return text_format(work, "%s of %s%s path%s gave no finite result",
                       text_of_count(work, estimate->failures),
                       estimate->paths < paths_wanted ? "the first " : "",
                       text_of_count(work, estimate->paths), text_plural(estimate->paths));
}

/* The comment of the prelude's definition that is called there, which states its domain. */
static void add_manual(struct text *hint, const struct program *program, const struct span *site)
{
    const struct definition *called = definition_called_at(program, site);
    if (called && called->module->is_bundled && called->body)
        text_add(hint, ". %s", definition_manual(hint->work, called));
}

void failure_report(struct work *work, const struct binding *binding, const struct streams *streams,
                    const struct estimate *estimate, uint64_t paths_wanted,
                    enum precision precision)
{
    const struct plan *plan = binding->plan;
    const char *extent = failure_extent(work, plan, estimate, paths_wanted);
    struct ir_graph written = *plan->model->lowered.graph;
    written.drawing = plan_lowered(work, plan->model, plan->variant)->drawing;
    const struct ir_graph *graph = passes_run(work, &written, OPTIMISE_IN_PLACE);
    struct path path;
    streams_paths(streams, estimate->first_failure, 1, &path);
    struct ir_blame blame;
    if (!ir_find_blame(work, ir_schedule(work, graph, graph->outputs, NULL), &binding->environment,
                       &path, &blame))
        fail(work, ERROR_NO_VALUE, plan->model->entry->definition->span,
             precision == PRECISION_F32
                 ? "f32 holds 7 digits, and sizes from 1e-38 to 3e38; use the precision f64"
                 : "the device `reference` can show where a NaN or an infinity is born",
             "%s, but a replay%s did not find the cause", extent,
             precision == PRECISION_F32 ? " in f64" : "");

    struct text hint = {.work = work};
    if (plan->model->is_random)
        text_add(&hint, "on path %s ", text_of_count(work, estimate->first_failure + 1));
    text_add(&hint, "this makes `%s` %s", plan->model->lowered.outputs.items[blame.output].name,
             text_of_real(work, blame.value, DIGITS_BRIEF));
    if (!isnan(blame.birth.time))
        text_add(&hint, "; it happens in the step to time %s",
                 text_of_real(work, blame.birth.time, DIGITS_BRIEF));
    if (blame.birth.node->op == IR_LOCATE && blame.birth.operands[1] > 0 &&
        isfinite(blame.birth.operands[1]))
        text_add(&hint, "; `withTimes [end] x` makes the grid reach `end`");
    if (blame.birth.node->op == IR_WITHIN || blame.birth.node->op == IR_CONSTANT)
        add_manual(&hint, plan->model->entry->program, blame.birth.node->span);
    fail(work, ERROR_NO_VALUE, *blame.birth.node->span, hint.bytes, "%s: %s", extent,
         describe_birth(work, binding, &blame.birth));
}
