/* The chain does the unrolling. This gives it the nodes that it would only tell apart, where
 * finite differences have to compute them, and then checks what has come out. */
#include "pde/unroll.h"

#include <math.h>

#include "base/diagnostic.h"
#include "kernel/host.h"

void unroll_refuse_state(struct work *work, const struct span *span, size_t numbers)
{
    refuse(work, span, NULL, "the state has %zu numbers; at most %d can be axes", numbers,
           MOST_AXES);
}

enum { DEEPEST_MULTIPLE = 6 };

/* Without the chain's identities, which would drop it. */
static struct chain_value kept(struct chain *chain, enum ir_op op,
                               const struct chain_value *operands)
{
    return term_value(term_of(chain, op, 0, operands, ir_op_info(op)->arity));
}

/* Whether time moves it other than by whole steps, as it moves the multiple that `mod` looks for.
 */
static bool flows(const struct chain_term *term, unsigned depth)
{
    if (!(term->kinds & (KIND_TIME | KIND_LENGTH)) || term->op == IR_FLOOR || ir_compares(term->op))
        return false;
    bool does = !term->operands.count || !depth;
    for (size_t i = 0; !does && i < term->operands.count; i++)
        does = flows(term->operands.items[i], depth - 1);
    return does;
}

static struct chain_value snap_time(const struct unrolling *unrolling,
                                    const struct chain_value *operands)
{
    struct chain_value a = operands[0], b = operands[1];
    bool meets_tie =
        !(a.term && flows(a.term, DEEPEST_MULTIPLE) && b.term && flows(b.term, DEEPEST_MULTIPLE)) &&
        !((kinds_of(a) | kinds_of(b)) & KIND_STATE) && (b.term || isfinite(b.number));
    return meets_tie ? kept(unrolling->chain, IR_SNAP, operands) : a;
}

/* A step's length is a leaf, as a difference of its times would lose digits. */
static struct chain_value subtract(const struct unrolling *unrolling, struct chain_value a,
                                   struct chain_value b)
{
    struct chain_term *const *times = unrolling->times;
    if (a.term == times[STEP_END] && (b.term == times[STEP_START] || b.term == times[STEP_LENGTH]))
        return term_value(times[b.term == times[STEP_START] ? STEP_LENGTH : STEP_START]);
    return APPLY(unrolling->chain, IR_SUBTRACT, a, b);
}

static bool is_held(const struct ir_node *node)
{
    return node->op == IR_WITH_SLOPE || node->op == IR_FROZEN ||
           (node->op == IR_ABS && is_held(node->operands[0]));
}

static void require_known(const struct unrolling *unrolling, const struct ir_node *node,
                          struct chain_value value, struct chain_value time)
{
    if (time.term)
        refuse(unrolling->work, node->span, NULL, "a choice is made at a random time");
    if (date_of(value) > fmax(time.number, 0) * (1 + 1e-9))
        fail(unrolling->work, ERROR_FIT, *node->span, "a payoff may read traces up to its own date",
             "this choice at time %s depends on time %s, which is still to come",
             text_of_real(unrolling->work, time.number, DIGITS_BRIEF),
             text_of_real(unrolling->work, date_of(value), DIGITS_BRIEF));
}

/* A pure operator on numbers. */
static struct chain_value operate(struct unrolling *unrolling, const struct ir_node *node,
                                  const struct chain_value *operands)
{
    struct chain *chain = unrolling->chain;
    struct chain_value a = operands[0], b = operands[1];
    chain->span = node->span;
    if (node->op == IR_KNOWN_AT)
        require_known(unrolling, node, a, b);
    if (!a.term && !b.term && !operands[2].term) {
        struct chain_value result = apply(chain, node->op, operands);
        if (ir_orders(node->op) && !is_held(node->operands[0]))
            unrolling->decisions = unrolling->decisions * 1000003 + (result.number == 1);
        return result;
    }
    switch (node->op) {
    case IR_SNAP:
        return snap_time(unrolling, operands);
    case IR_SUBTRACT:
        return subtract(unrolling, a, b);
    case IR_WITH_SLOPE:
        return kinds_of(a) & KIND_STATE ? kept(chain, node->op, operands) : a;
    case IR_WITHIN:
        return a.term ? kept(chain, node->op, operands) : a.number == 1 ? b : number_value(NAN);
    case IR_IF_FOUND:
        return !a.term && a.number < 0 ? number_value(NAN) : apply(chain, node->op, operands);
    case IR_PICK:
        return apply(chain, IR_CHOOSE, operands);
    case IR_ROUND: {
        struct chain_value size = APPLY(
            chain, IR_FLOOR, APPLY(chain, IR_ADD, APPLY(chain, IR_ABS, a), number_value(0.5)));
        return APPLY(chain, IR_CHOOSE, APPLY(chain, IR_LESS, a, number_value(0)),
                     APPLY(chain, IR_NEGATE, size), size);
    }
    case IR_MOD:
        return APPLY(
            chain, IR_SUBTRACT, a,
            APPLY(chain, IR_MULTIPLY, b, APPLY(chain, IR_FLOOR, APPLY(chain, IR_DIVIDE, a, b))));
    default:
        return apply(chain, node->op, operands);
    }
}

static struct chain_value compute(struct unrolling *unrolling, const struct ir_node *node)
{
    struct chain *chain = unrolling->chain;
    struct chain_value operands[IR_MOST_OPERANDS] = {0};
    for (unsigned i = 0; i < ir_arity(node); i++) {
        operands[i] = unroll_node(chain, node->operands[i]);
        if (i == 0 && (node->op == IR_CHOOSE || node->op == IR_PICK) && !operands[0].term)
            return isnan(operands[0].number)
                       ? operands[0]
                       : unroll_node(chain, node->operands[operands[0].number != 0 ? 1 : 2]);
    }
    if (!node->size)
        return operate(unrolling, node, operands);
    struct chain_value *table = NEW_ARRAY(unrolling->work, struct chain_value, node->size);
    for (size_t i = 0; i < node->size; i++)
        table[i] = operate(unrolling, node,
                           (struct chain_value[]){chain_element(operands[0], i),
                                                  chain_element(operands[1], i),
                                                  chain_element(operands[2], i)});
    return (struct chain_value){.table = table};
}

/* Of `count` elements that lie `stride` apart, the one at a random point. */
static struct chain_value pick(struct chain *chain, const struct chain_value *elements,
                               size_t count, size_t stride, struct chain_value point)
{
    struct chain_value *own = NEW_ARRAY(chain->work, struct chain_value, count);
    bool are_constant = true;
    for (size_t i = 0; i < count; i++) {
        own[i] = elements[i * stride];
        are_constant &= !own[i].term;
    }
    if (are_constant)
        return kept(
            chain, IR_LOOKUP,
            (struct chain_value[]){term_value(term_of(chain, IR_PACK, 0, own, count)), point});
    struct chain_value result = own[0];
    for (size_t i = 1; i < count; i++)
        result = APPLY(chain, IR_CHOOSE, APPLY(chain, IR_EQUAL, point, number_value((double)i)),
                       own[i], result);
    return result;
}

static bool look_up(struct unrolling *unrolling, const struct ir_node *node,
                    struct chain_value *value)
{
    struct chain *chain = unrolling->chain;
    bool is_read = node->op == IR_READ;
    struct chain_value point = unroll_node(chain, node->operands[!is_read]);
    if (!point.term || (!is_read && node->operands[0]->op == IR_GRID))
        return false;
    struct chain_value all =
        is_read ? unroll_store(chain, node) : unroll_node(chain, node->operands[0]);
    size_t width = ir_width(node), count = is_read ? node->loop->length : node->operands[0]->size;
    struct chain_value *row = NEW_ARRAY(unrolling->work, struct chain_value, width);
    chain->span = node->span;
    for (size_t i = 0; i < width; i++)
        row[i] = all.table ? pick(chain, all.table + i, count, width, point) : all;
    *value = node->size ? (struct chain_value){.table = row} : *row;
    return true;
}

/* By insertion, as a network of minima and maxima. Constants are left to the chain. */
static bool sort(struct unrolling *unrolling, const struct ir_node *node, struct chain_value *value)
{
    struct chain *chain = unrolling->chain;
    struct chain_value all = unroll_node(chain, node->operands[0]);
    struct chain_value *table = NEW_ARRAY(unrolling->work, struct chain_value, node->size);
    bool has_term = false;
    for (size_t i = 0; i < node->size; i++) {
        table[i] = chain_element(all, i);
        has_term |= table[i].term != NULL;
    }
    if (has_term && node->op == IR_CHOLESKY)
        refuse(unrolling->work, node->span, "write the factor out",
               "`cholesky` is given a matrix that changes along the path");
    chain->span = node->span;
    for (size_t i = 1; has_term && i < node->size; i++) {
        for (size_t j = i; j > 0; j--) {
            struct chain_value low = APPLY(chain, IR_MIN, table[j - 1], table[j]);
            table[j] = APPLY(chain, IR_MAX, table[j - 1], table[j]);
            table[j - 1] = low;
        }
    }
    *value = (struct chain_value){.table = table};
    return has_term;
}

static struct chain_value forecast(struct unrolling *unrolling, const struct ir_node *node)
{
    struct chain *chain = unrolling->chain;
    size_t listed = node->operands[1]->size;
    struct chain_value *operands = NEW_ARRAY(unrolling->work, struct chain_value, listed + 2);
    struct chain_value target = operands[0] = unroll_node(chain, node->operands[0]);
    struct chain_value given = unroll_node(chain, node->operands[1]);
    if (!listed && given.term)
        refuse(unrolling->work, node->span, NULL, "a forecast is made at a random time");
    double date = 0;
    for (size_t i = 0; i < listed; i++) {
        operands[1 + i] = chain_element(given, i);
        date = fmax(date, date_of(operands[1 + i]));
    }
    if (!listed) {
        const double *grid = unrolling->environment->grids[IR_GRID_FULL];
        int point = locate_time(grid, fmax(given.number, 0));
        date = point < 0 ? INFINITY : grid[point];
    }
    if (!target.term || (!listed && target.term->date <= date))
        return target;
    chain->span = node->span;
    operands[1 + listed] = number_value(date);
    struct chain_term *term = term_of(chain, IR_EXPECTED, 0, operands, listed + 2);
    term->arguments.count = listed + 1;
    term->date = date;
    term->earliest = -1;
    term->kinds = target.term->kinds | KIND_FORECAST;
    return term_value(term);
}

static struct chain_value payment(struct unrolling *unrolling, const struct ir_node *node)
{
    struct chain_value value = unroll_node(unrolling->chain, node->operands[0]);
    if (!(kinds_of(value) & KIND_FORECAST))
        return value;
    unrolling->chain->span = node->span;
    value = kept(unrolling->chain, IR_PAYMENT, &value);
    value.term->kinds |= KIND_PAYMENT;
    return value;
}

/* What is decided on the way to a frozen value, or in a check, is no threshold of the price. */
static struct chain_value compute_aside(struct unrolling *unrolling, const struct ir_node *node)
{
    uint64_t decisions = unrolling->decisions;
    struct chain_value value = compute(unrolling, node);
    unrolling->decisions = decisions;
    return value;
}

static bool intercept(void *data, const struct ir_node *node, struct chain_value *value)
{
    struct unrolling *unrolling = data;
    if (process_intercept(unrolling, node, value))
        return true;
    if (node->op == IR_LOOKUP || node->op == IR_READ)
        return look_up(unrolling, node, value);
    if (node->op == IR_SORT || node->op == IR_CHOLESKY)
        return sort(unrolling, node, value);
    if (node->op == IR_EXPECTED)
        *value = forecast(unrolling, node);
    else if (node->op == IR_PAYMENT)
        *value = payment(unrolling, node);
    else if (node->op == IR_FROZEN)
        *value = compute_aside(unrolling, node);
    else if (node->op == IR_BLANK)
        *value = number_value(NAN);
    else if (ir_op_info(node->op)->opencl && node->op != IR_SEARCH)
        *value = compute(unrolling, node);
    else
        return false;
    return true;
}

/* The chain gives up on a graph that is too large or too deep. */
static void require_traced(const struct unrolling *unrolling, const struct span *span,
                           struct chain_value value)
{
    if (isinf(date_of(value)))
        fail(unrolling->work, ERROR_LIMIT, *span, "use a larger dt or fewer dates",
             "the program unrolls to too many operations for finite differences");
}

static bool is_factor_of(const struct chain_term *term, size_t index)
{
    return term->op == IR_MULTIPLY || (term->op == IR_DIVIDE && index == 1) ||
           (term->op == IR_CHOOSE && index == 0);
}

/* A `bermudan` stands for what it is worth at its first date. So it may be added, and weighted by
 * what is known by then. */
static void check_payments(struct unrolling *unrolling)
{
    term_list terms =
        terms_under(unrolling->chain, unrolling->outputs.items, unrolling->outputs.count);
    const struct chain_term **firsts =
        NEW_ARRAY(unrolling->work, const struct chain_term *, terms.count);
    for (size_t i = 0; i < terms.count; i++) {
        const struct chain_term *term = terms.items[i], *first = NULL;
        double latest = term->op == IR_EXPECTED ? term->date : 0;
        size_t paid = 0;
        bool is_linear = term->op == IR_ADD || term->op == IR_SUBTRACT || term->op == IR_NEGATE ||
                         term->op == IR_MULTIPLY || term->op == IR_DIVIDE ||
                         term->op == IR_CHOOSE || term->op == IR_EXPECTED || term->op == IR_PAYMENT;
        for (size_t j = 0; j < (term->op == IR_EXPECTED ? 1 : term->arguments.count); j++) {
            struct chain_value operand = argument_of(term, j);
            const struct chain_term *own = is_random(operand) ? firsts[operand.term->place] : NULL;
            if (own && (!first || own->date < first->date))
                first = own;
            if (own && is_factor_of(term, j))
                is_linear &= term->op == IR_MULTIPLY && !paid++;
            else if (is_factor_of(term, j))
                latest = fmax(latest, date_of(operand));
        }
        if (first && (!is_linear || latest > first->date))
            refuse(unrolling->work, term->span, NULL,
                   "a `bermudan` must enter the output linearly, with a weight that is known by "
                   "its first date");
        firsts[i] = term->op == IR_PAYMENT && !first ? term : first;
    }
}

/* Numbers the samples, and refuses a step that jumps or that looks at the past. */
static void check_step(struct unrolling *unrolling, const struct axis *axis)
{
    struct chain *chain = unrolling->chain;
    term_list terms = terms_under(chain, &axis->next, 1);
    bool *moves = NEW_ARRAY(unrolling->work, bool, terms.count);
    const struct chain_term **jumps =
        NEW_ARRAY(unrolling->work, const struct chain_term *, terms.count);
    for (size_t i = 0; i < terms.count; i++) {
        struct chain_term *term = terms.items[i];
        if (term->date > 0 || term->op == IR_EXPECTED)
            refuse(unrolling->work, axis->span, NULL,
                   "this step depends on a value from another time, and not only on time and the "
                   "diffusing variables");
        moves[i] = !term->arguments.count && term->kinds & KIND_STATE;
        for (size_t j = term->op == IR_WITH_SLOPE || term->op == IR_WITHIN;
             j < term->arguments.count; j++) {
            struct chain_value operand = argument_of(term, j);
            moves[i] |= is_random(operand) && moves[operand.term->place];
            jumps[i] = !jumps[i] && is_random(operand) ? jumps[operand.term->place] : jumps[i];
            if (!axis->diffuses && operand.term == axis->before && op_decides(term->op))
                refuse(unrolling->work, term->span, NULL,
                       "a step depends on this record of the path, and not only on time and the "
                       "diffusing variables");
        }
        if (moves[i] && !jumps[i] &&
            (ir_compares(term->op) || term->op == IR_FLOOR || term->op == IR_INDEX ||
             term->op == IR_SEARCH))
            jumps[i] = term;
        if (term->op == IR_DRAW_NORMAL && !term->facts)
            facts_of(chain, term)->index = unrolling->draw_count++;
    }
    if (terms.count && jumps[terms.count - 1])
        refuse(unrolling->work, jumps[terms.count - 1]->span,
               "`max`, `min` and `interpolate` make no jump",
               "a step compares or rounds its state or a sample, so the process may jump");
}

static void find_axes(struct unrolling *unrolling, const struct span *entry)
{
    uint64_t needed = 0, done = 0;
    for (size_t i = 0; i < unrolling->outputs.count; i++)
        needed |= axes_in(kinds_of(unrolling->outputs.items[i]));
    size_t count = 0;
    const struct span *span = entry;
    for (size_t i = 0; i < unrolling->all_axes.count; i++) {
        struct axis *axis = unrolling->all_axes.items[i];
        if (!(axis->bit & needed & ~done))
            continue;
        process_step(unrolling, axis);
        require_traced(unrolling, entry, axis->next);
        check_step(unrolling, axis);
        axis->needs = axis->bit | axes_in(kinds_of(axis->next));
        needed |= axis->needs;
        done |= axis->bit;
        span = axis->span;
        if (count < MOST_AXES)
            unrolling->axes[axis->place = count] = axis;
        count++;
        i = SIZE_MAX; /* It may need one that has been passed. */
    }
    if (count > MOST_AXES)
        unroll_refuse_state(unrolling->work, span, count);
    unrolling->axis_count = count;
    for (size_t i = 0; i < MOST_AXES * count * count; i++) {
        struct axis *user = unrolling->axes[i % count], *used = unrolling->axes[i / count % count];
        user->needs |= user->needs & used->bit ? used->needs : 0;
    }
}

struct unrolling *unroll_model(struct work *work, const struct model *model,
                               const struct ir_environment *environment)
{
    const struct ir_graph *graph = model->lowered.graph;
    const struct span *entry = &model->entry->definition->span;
    struct unrolling *unrolling = NEW(work, struct unrolling);
    struct chain *chain = chain_new(
        (struct chain_request){graph, environment->parameters, model->entry->parameters.count,
                               .intercept = intercept, .data = unrolling});
    *unrolling =
        (struct unrolling){chain, environment, .work = work,
                           .roles = NEW_ARRAY(work, const enum role *, graph->loops.count)};
    chain->span = entry;
    for (size_t i = 0; i < COUNT_OF(unrolling->times); i++) {
        unrolling->times[i] =
            leaf_new(chain, IR_STEP, i, 0, i == STEP_LENGTH ? KIND_LENGTH : KIND_TIME);
        facts_of(chain, unrolling->times[i])->index = i;
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        struct chain_value value = chain_evaluate(chain, graph->outputs.items[i]);
        for (size_t j = 0; j < ir_width(graph->outputs.items[i]); j++) {
            PUSH(work, unrolling->outputs, chain_element(value, j));
            require_traced(unrolling, entry, LAST(unrolling->outputs));
        }
    }
    find_axes(unrolling, entry);
    check_payments(unrolling);
    return unrolling;
}
