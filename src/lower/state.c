/* Completing the state of a fit with what the chain says that its future depends on.
 *
 * A fit has a row for each date of each instance, and the rows may need different numbers. They all
 * get the same slots, which tables steer to the right numbers, so the code does not grow with them.
 */
#include <math.h>

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "lower/lowering.h"

/* Beyond this, a regression does better with the few numbers that the program lists. */
enum { MOST_ADDED_NUMBERS = 12 };

/* A number that some rows have in one slot, each at its own steps. The arrays are by row. */
struct filler {
    struct chain_number number;
    size_t slot;
    double *is_used, *steps[LIMIT_LOOP_DEPTH];
};

struct completion {
    enum fit_kind kind;
    struct ir_node *dates, *inputs; /* as in `struct fit` */
    size_t listed;                  /* the length of the program's state */
    size_t weights;                 /* how many of those a contract has added to it */
    uint64_t open_loops;
    size_t rows, slots;
    LIST(struct filler) fillers;
    double *is_known; /* by row, whether a forecast's target is known already */
    bool is_partial, is_in_doubt;
    enum state_lack lack;
};

static void unroll_open_loop(void *data, const struct ir_loop *loop)
{
    traverse_unroll(traverse_attempt(data, loop));
}

static struct chain *chain_of(struct lowering *lowering)
{
    if (!lowering->chain)
        lowering->chain = chain_new((struct chain_request){
            lowering->graph, lowering->request.values, lowering->request.value_count,
            unroll_open_loop, .data = lowering});
    return lowering->chain;
}

void state_note_fit(struct lowering *lowering, const struct value *value, struct value *state,
                    struct ir_node *payoff)
{
    ir_node_list numbers = {0};
    for (size_t i = 0; i < state->length; i++)
        PUSH(lowering->work, numbers, value_nth(lowering, state, i)->node);
    chain_note_fit(chain_of(lowering), value->node, numbers, payoff);
}

static bool are_alike(struct chain_number a, struct chain_number b)
{
    return a.node == b.node && a.process == b.process && a.variable == b.variable &&
           a.element == b.element;
}

/* `taken` has a bit for each slot that the row has filled. */
static struct filler *filler_for(struct work *work, struct completion *completion,
                                 struct chain_number number, unsigned taken, size_t count)
{
    size_t slots = completion->slots = completion->slots < count ? count : completion->slots;
    for (size_t i = 0; i < completion->fillers.count; i++) {
        struct filler *filler = &completion->fillers.items[i];
        if (are_alike(filler->number, number) && !(taken >> filler->slot & 1))
            return filler;
    }
    struct filler filler = {number, .is_used = NEW_ARRAY(work, double, completion->rows)};
    while (filler.slot < slots && (taken >> filler.slot & 1))
        filler.slot++;
    struct ir_scope scope = instance_scope(number);
    for (unsigned depth = 0; scope.depths >> depth; depth++)
        if (scope.depths >> depth & 1)
            filler.steps[depth] = NEW_ARRAY(work, double, completion->rows);
    PUSH(work, completion->fillers, filler);
    return &LAST(completion->fillers);
}

static void note(struct lowering *lowering, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        PUSH(lowering->work, lowering->lowered.completions, numbers[i]);
}

static void fill_row(struct lowering *lowering, struct completion *completion, size_t row,
                     struct chain_state state)
{
    unsigned taken = 0;
    completion->is_partial |= state.is_partial;
    completion->is_in_doubt |= state.is_in_doubt;
    note(lowering,
         (double[]){completion->is_known[row], state.is_partial, (double)state.numbers.count}, 3);
    for (size_t i = 0; i < state.numbers.count; i++) {
        struct chain_number number = state.numbers.items[i];
        struct filler *filler =
            filler_for(lowering->work, completion, number, taken, state.numbers.count);
        taken |= 1U << filler->slot;
        filler->is_used[row] = 1;
        const double identity[] = {number.node ? (double)number.node->id : -1,
                                   number.node ? -1 : (double)number.process->id,
                                   (double)number.variable, (double)number.element,
                                   number.is_logarithm};
        note(lowering, identity, COUNT_OF(identity));
        for (unsigned depth = 0; depth < LIMIT_LOOP_DEPTH; depth++) {
            if (!filler->steps[depth])
                continue;
            filler->steps[depth][row] = number.steps[depth];
            note(lowering, &number.steps[depth], 1);
        }
    }
}

/* A rule sees its state and payoff at each date. A forecast sees its state, and its target at the
 * end of time. Returns NULL if they cannot be told apart. */
static const struct chain_sight *sights_of(struct lowering *lowering,
                                           const struct completion *completion)
{
    struct chain_value dates = chain_evaluate(chain_of(lowering), completion->dates);
    struct chain_value inputs = chain_evaluate(chain_of(lowering), completion->inputs);
    size_t count = completion->dates->size, listed = completion->listed;
    bool is_rule = completion->kind == FIT_RULE;
    struct chain_sight *sights = NEW_ARRAY(lowering->work, struct chain_sight, count + 1);
    for (size_t i = 0; i < count; i++) {
        struct chain_value date = chain_element(dates, i);
        if (date.term || !inputs.table)
            return NULL;
        sights[i] = (struct chain_sight){date.number, inputs.table + i * (listed + 1),
                                         listed + is_rule, listed - completion->weights, is_rule};
    }
    sights[count] = (struct chain_sight){INFINITY, inputs.table + listed, .count = !is_rule};
    return sights;
}

static void fill_instance(struct lowering *lowering, struct completion *completion, size_t instance)
{
    const struct chain_sight *sights = sights_of(lowering, completion);
    completion->is_partial |= !sights;
    if (!sights)
        return;
    size_t count = completion->dates->size;
    struct chain_future *future =
        chain_future_new(chain_of(lowering), sights, count + 1, MOST_ADDED_NUMBERS);
    if (completion->kind == FIT_FORECAST) {
        completion->is_known[instance] = chain_is_known(future, *sights[1].values, sights->date);
        if (completion->is_known[instance] == 0)
            chain_future_set(future, *sights[1].values, sights->date);
    }
    for (size_t i = count; i-- > 0 && completion->slots <= MOST_ADDED_NUMBERS;) {
        fill_row(lowering, completion, instance * count + i, chain_state_at(future, sights[i]));
        chain_future_add(future, sights[i].values[completion->listed]);
    }
}

static struct ir_loop *next_open(const struct completion *completion, struct ir_loop *loop)
{
    while (loop && !(completion->open_loops >> loop->depth & 1))
        loop = loop->outer;
    return loop;
}

/* The innermost loop counts fastest. */
static struct ir_node *instance_in_hand(struct ir_graph *graph, const struct completion *completion,
                                        struct ir_loop *loop)
{
    loop = next_open(completion, loop);
    return loop ? ir_flatten(graph, instance_in_hand(graph, completion, loop->outer), loop->length,
                             ir_step(graph, loop))
                : ir_point(graph, 0);
}

static void fill_instances(struct lowering *lowering, struct completion *completion)
{
    size_t instances = 1;
    struct ir_loop *innermost = next_open(completion, lowering->loop);
    for (struct ir_loop *loop = innermost; loop; loop = next_open(completion, loop->outer)) {
        instances *= loop->length;
        lengths_limit(lowering, (double)instances);
    }
    /* `fits_settle` refuses it. */
    if (instances * completion->inputs->size > LIMIT_OUTPUTS)
        return;
    completion->rows = instances * completion->dates->size;
    completion->is_known = NEW_ARRAY(lowering->work, double, completion->rows);
    for (size_t instance = 0; instance < instances; instance++) {
        size_t rest = instance;
        for (struct ir_loop *loop = innermost; loop; loop = next_open(completion, loop->outer)) {
            chain_set_step(chain_of(lowering), loop, rest % loop->length);
            rest /= loop->length;
        }
        fill_instance(lowering, completion, instance);
    }
}

static struct completion complete(struct lowering *lowering, enum fit_kind kind,
                                  struct ir_node *dates, struct ir_node *inputs, size_t weights)
{
    struct completion completion = {
        kind,    dates,
        inputs,  inputs->size / dates->size - 1,
        weights, .open_loops = dates->scope.depths | inputs->scope.depths};
    fill_instances(lowering, &completion);
    if (completion.slots > MOST_ADDED_NUMBERS) {
        completion.is_partial = true;
        completion.slots = completion.fillers.count = 0;
    }
    completion.lack = completion.is_in_doubt                        ? STATE_LACKS_EVENT
                      : completion.is_partial && !completion.listed ? STATE_LACKS_ALL
                                                                    : STATE_LACKS_NOTHING;
    PUSH(lowering->work, lowering->lowered.completions, completion.lack);
    return completion;
}

/* The row's element of a table. */
static struct ir_node *of_row(struct lowering *lowering, const struct completion *completion,
                              const double *numbers, struct ir_node *row)
{
    struct ir_graph *graph = lowering->graph;
    if (row->op == IR_CONSTANT)
        return ir_constant(graph, IR_REAL, numbers[(size_t)row->number]);
    ir_node_list items = {0};
    bool are_equal = true;
    for (size_t i = 0; i < completion->rows; i++) {
        PUSH(lowering->work, items, ir_constant(graph, IR_REAL, numbers[i]));
        are_equal &= numbers[i] == numbers[0];
    }
    return are_equal ? *items.items : ir_binary(graph, IR_LOOKUP, ir_pack(graph, items), row);
}

static struct ir_node *flag_of_row(struct lowering *lowering, const struct completion *completion,
                                   const double *flags, struct ir_node *row)
{
    return ir_binary(lowering->graph, IR_UNEQUAL, of_row(lowering, completion, flags, row),
                     ir_constant(lowering->graph, IR_REAL, 0));
}

/* A number may be NaN where the future does not use it, and a time is `inf` until it has come. */
static struct ir_node *as_regressor(struct lowering *lowering, struct ir_node *node)
{
    struct ir_graph *graph = lowering->graph;
    node = node->type == IR_BOOL    ? ir_unary(graph, IR_INDICATOR, node)
           : node->type == IR_POINT ? ir_unary(graph, IR_POSITION, node)
                                    : node;
    /* As with `_held`, a Greek sees no jump here. */
    struct ir_node *held = ir_binary(graph, IR_WITH_SLOPE, node, ir_constant(graph, IR_REAL, 0));
    struct ir_node *is_finite = ir_binary(graph, IR_LESS, ir_unary(graph, IR_ABS, held),
                                          ir_constant(graph, IR_REAL, INFINITY));
    struct ir_node *finite = ir_ternary(graph, IR_CHOOSE, ir_unary(graph, IR_HOLDS, is_finite),
                                        node, ir_constant(graph, IR_REAL, -1));
    chain_note_same(chain_of(lowering), finite, node);
    return finite;
}

static struct ir_node *value_of_filler(struct lowering *lowering,
                                       const struct completion *completion,
                                       const struct filler *filler, struct ir_node *row,
                                       struct ir_node *time)
{
    struct ir_graph *graph = lowering->graph;
    struct ir_node *points[LIMIT_LOOP_DEPTH] = {0};
    for (unsigned depth = 0; depth < LIMIT_LOOP_DEPTH; depth++) {
        if (!filler->steps[depth])
            continue;
        struct ir_node *step = of_row(lowering, completion, filler->steps[depth], row);
        points[depth] = step->is_known
                            ? ir_point(graph, (size_t)step->known)
                            : ir_binary(graph, IR_INDEX, step,
                                        ir_constant(graph, IR_REAL, LIMIT_VECTOR_LENGTH));
    }
    return instance_of(lowering, filler->number, points, time);
}

static struct value *completed(struct lowering *lowering, const struct completion *completion,
                               struct value *state, struct ir_node *row, struct ir_node *time)
{
    struct ir_graph *graph = lowering->graph;
    struct value *both = value_new(lowering, VALUE_VECTOR, NULL, state->length + completion->slots);
    for (size_t i = 0; i < both->count; i++)
        both->parts[i] = i < state->length ? value_nth(lowering, state, i)
                                           : value_scalar(lowering, ir_constant(graph, IR_REAL, 0));
    for (size_t i = 0; i < completion->fillers.count; i++) {
        const struct filler *filler = &completion->fillers.items[i];
        struct ir_node *is_used = flag_of_row(lowering, completion, filler->is_used, row);
        if (is_used->is_known && is_used->known == 0)
            continue;
        struct ir_node *number =
            as_regressor(lowering, value_of_filler(lowering, completion, filler, row, time));
        number = ir_binary(graph, IR_KNOWN_AT, number, time);
        struct value **slot = &both->parts[state->length + filler->slot];
        if (!is_used->is_known)
            number = ir_ternary(graph, IR_CHOOSE, is_used, number, (*slot)->node);
        *slot = value_scalar(lowering, number);
    }
    return both;
}

struct offers {
    struct completion completion;
    struct value *dates, *offers;
    struct ir_node *instance;
};

static struct value *complete_offer(struct lowering *lowering, const struct traversal *traversal,
                                    struct value *state, struct value *const *elements)
{
    (void)state;
    const struct offers *all = traversal->data;
    struct ir_node *index = elements[0]->node;
    struct ir_node *point =
        index->is_known ? ir_point(lowering->graph, (size_t)index->known) : index->operands[0];
    struct value *offer = value_element(lowering, all->offers, point);
    struct ir_node *row = ir_flatten(lowering->graph, all->instance, all->dates->length, point);
    struct value *parts[] = {completed(lowering, &all->completion, offer->parts[0], row,
                                       value_element(lowering, all->dates, point)->node),
                             offer->parts[1]};
    return value_new(lowering, VALUE_TUPLE, parts, 2);
}

struct completed state_complete_offers(struct lowering *lowering, struct value *dates,
                                       struct value *offers)
{
    if (offers->length < 2)
        return (struct completed){.value = offers};
    struct offers all = {complete(lowering, FIT_RULE, value_as_table(lowering, dates),
                                  value_as_table(lowering, offers), 0),
                         dates, .offers = offers};
    if (all.completion.slots) {
        all.instance = instance_in_hand(lowering->graph, &all.completion, lowering->loop);
        struct value *indices = vector_range(lowering, offers->length);
        /* Offers that are written out have different nodes, which a loop would all compute. */
        offers =
            lower_traverse(lowering, (struct traversal){complete_offer, &indices, .count = 1,
                                                        .is_unrolled = offers->kind == VALUE_VECTOR,
                                                        .data = &all});
    }
    return (struct completed){offers, .lack = all.completion.lack};
}

struct completed state_complete_forecast(struct lowering *lowering, struct ir_node *time,
                                         struct value *state, size_t weights, struct value *target)
{
    struct ir_graph *graph = lowering->graph;
    struct value *inputs = value_new(lowering, VALUE_TUPLE, (struct value *[]){state, target}, 2);
    struct completion completion =
        complete(lowering, FIT_FORECAST, ir_pack(graph, (ir_node_list){&time, 1}),
                 value_as_table(lowering, inputs), weights);
    if (!completion.rows)
        return (struct completed){state, .is_known = ir_constant(graph, IR_BOOL, 0)};
    struct ir_node *row = instance_in_hand(graph, &completion, lowering->loop);
    if (completion.slots)
        state = completed(lowering, &completion, state, row, time);
    return (struct completed){state, flag_of_row(lowering, &completion, completion.is_known, row),
                              completion.lack, completion.is_partial};
}

void state_fail_missing(struct work *work, const struct fit *fit)
{
    if (fit->lack == STATE_LACKS_EVENT)
        fail(work, ERROR_FIT, *fit->span,
             "list what the holder knows of it in the state: `indicator (tau > t)` at time `t` for "
             "a time, or the sample itself. If it is a shock that comes at time 3, draw it then, "
             "with `iterateOn [3] 0 (\\_ _ _ -> shock)`",
             "a later payment tests a sample that is drawn outside any process, and the state does "
             "not say what is known of it: it may be a time, as of a default, or be known already, "
             "or be a shock that is yet to come");
    fail(work, ERROR_FIT, *fit->span,
         "list the few numbers that matter most at each date, such as a swap's rate and annuity, "
         "a basket's value, or a sample that the holder knows",
         "the state is empty, and cannot be worked out: the future depends on more than %d "
         "numbers, on a trace at another time, or on a sample that the holder may not know",
         MOST_ADDED_NUMBERS);
}
