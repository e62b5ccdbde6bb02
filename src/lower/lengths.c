/* Lengths, which have to be known before there is a kernel. */
#include <math.h>

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "ir/analysis.h"
#include "ir/evaluate.h"
#include "lower/lowering.h"

enum { MOST_TERMS = 32, MOST_VISITS = 1000, MOST_SEARCHES = 2 };

void lengths_limit(struct lowering *lowering, double length)
{
    if (length > LIMIT_VECTOR_LENGTH)
        fail_limit(lowering->work, *lowering->graph->span, NULL,
                   text_format(lowering->work, "a length of %s is more than",
                               text_of_real(lowering->work, length, DIGITS_EXACT)),
                   LIMIT_VECTOR_LENGTH, "elements");
}

static size_t whole_length(struct lowering *lowering, double value)
{
    double whole = round(value);
    lengths_limit(lowering, whole);
    if (!(fabs(value - whole) <= LENGTH_TOLERANCE && whole >= 0))
        fail(lowering->work, ERROR_LENGTH, *lowering->graph->span,
             value > 0 ? "`round`, `floor` or `ceiling` makes it whole" : NULL,
             "a length must be a whole number from 0 up, but this one is %s",
             text_of_real(lowering->work, value, DIGITS_EXACT));
    return (size_t)whole;
}

struct dependence {
    bool on_path, on_parameter;
};

static struct dependence dependence_of(const struct ir_graph *graph, struct ir_node *node)
{
    struct dependence dependence = {node->scope.innermost, node->is_fixed};
    if (dependence.on_path || dependence.on_parameter)
        return dependence;
    work_open_scope(graph->work);
    const bool *live = ir_find_live(graph->work, graph, (ir_node_list){&node, 1}, NULL).nodes;
    for (size_t id = 0; id < graph->nodes.count; id++) {
        dependence.on_path |= live[id] && times_never_fixed(graph->nodes.items[id]);
        dependence.on_parameter |= live[id] && graph->nodes.items[id]->op == IR_PARAMETER;
    }
    work_close_scope(graph->work);
    return dependence;
}

/* A number that depends only on constants and the entry's arguments. */
struct constant {
    double value;
    bool has_parameter, is_assumed;
};

/* Unless the node is a parameter, this searches the whole graph. */
static struct constant evaluate_whole(struct lowering *lowering, struct ir_node *node)
{
    struct dependence dependence = dependence_of(lowering->graph, node);
    if (dependence.on_path)
        fail(lowering->work, ERROR_LENGTH, *lowering->graph->span,
             "`compound n d` adds up a random number of samples; or take a fixed length, and mask "
             "with `if`",
             "a length cannot depend on a sample, a trace or a step: only on constants and the "
             "entry's arguments");
    struct constant constant = {.has_parameter = dependence.on_parameter};
    lowering->request.evaluate(lowering->request.data, lowering->graph, node, &constant.value);
    return constant;
}

static bool is_arithmetic(const struct ir_node *node)
{
    return node->op != IR_LOOKUP && ir_op_info(node->op)->opencl;
}

/* The lengths of a long contract share their dates, so each part's value is kept. Returns NULL if
 * the parts are too many, and one search for the whole would be quicker. */
static struct constant *evaluate_parts(struct lowering *lowering, struct ir_node *node,
                                       size_t *visits, size_t *searches)
{
    void **place = map_place_of_pair(lowering->work, &lowering->lengths, node, NULL);
    if (*place)
        return *place;
    bool is_searched = !node->is_fixed && !is_arithmetic(node);
    if (node->size || ++*visits > MOST_VISITS || (is_searched && ++*searches > MOST_SEARCHES))
        return NULL;
    struct constant constant = {.value = node->known};
    if (is_searched || node->op == IR_PARAMETER) {
        constant = evaluate_whole(lowering, node);
    } else if (!node->is_known) {
        union ir_cell cells[IR_MOST_OPERANDS] = {0}, result;
        for (unsigned i = 0; i < ir_arity(node); i++) {
            struct constant *operand =
                evaluate_parts(lowering, node->operands[i], visits, searches);
            if (!operand)
                return NULL;
            cells[i].number = operand->value;
            constant.has_parameter |= operand->has_parameter;
        }
        ir_evaluate(node->op, &result, (const union ir_cell *[]){cells, cells + 1, cells + 2}, 1);
        constant.value = result.number;
    }
    struct constant *kept = *place = NEW(lowering->work, struct constant);
    *kept = constant;
    return kept;
}

static size_t evaluate_length(struct lowering *lowering, struct ir_node *node)
{
    struct work *work = lowering->work;
    struct attempt *attempt = traverse_attempt(lowering, node->scope.innermost);
    if (attempt)
        traverse_unroll(attempt);
    struct constant *constant =
        node->scope.innermost ? NULL : evaluate_parts(lowering, node, &(size_t){0}, &(size_t){0});
    if (!constant) {
        constant = NEW(work, struct constant);
        *constant = evaluate_whole(lowering, node);
        *map_place_of_pair(work, &lowering->lengths, node, NULL) = constant;
    }
    size_t length = whole_length(lowering, constant->value);
    if (constant->has_parameter && !constant->is_assumed) {
        PUSH(work, lowering->lowered.lengths, node);
        PUSH(work, lowering->lowered.assumed_lengths, length);
        constant->is_assumed = true;
    }
    return length;
}

/* A sum, split into the terms that depend on a loop's step and the rest. */
struct terms {
    struct {
        const struct ir_node *node;
        int weight;
    } stepping[MOST_TERMS];
    size_t count, visits;
    struct ir_node *rest;
};

static bool add_terms(struct ir_graph *graph, struct terms *terms, struct ir_node *node, int sign)
{
    if (++terms->visits > MOST_TERMS)
        return false;
    if (!node->scope.innermost) {
        terms->rest = ir_binary(graph, sign > 0 ? IR_ADD : IR_SUBTRACT, terms->rest, node);
        return true;
    }
    if (node->op == IR_ADD || node->op == IR_SUBTRACT)
        return add_terms(graph, terms, node->operands[0], sign) &&
               add_terms(graph, terms, node->operands[1], node->op == IR_ADD ? sign : -sign);
    size_t place = 0;
    while (place < terms->count && terms->stepping[place].node != node)
        place++;
    terms->count += place == terms->count;
    terms->stepping[place].node = node;
    terms->stepping[place].weight += sign;
    return true;
}

/* The window `slice i (i + 5) v` has one length for every `i`, which is known without a table. */
static struct ir_node *without_step(struct lowering *lowering, struct ir_node *length)
{
    if (!traverse_attempt(lowering, length->scope.innermost))
        return length;
    struct terms terms = {.rest = ir_constant(lowering->graph, IR_REAL, 0)};
    bool cancels = add_terms(lowering->graph, &terms, length, 1);
    for (size_t i = 0; i < terms.count; i++)
        cancels = cancels && terms.stepping[i].weight == 0;
    return cancels ? terms.rest : length;
}

size_t lengths_evaluate(struct lowering *lowering, struct ir_node *node)
{
    node = without_step(lowering, node);
    return node->is_known ? whole_length(lowering, node->known) : evaluate_length(lowering, node);
}

struct value *lengths_range(struct lowering *lowering, struct ir_node *length)
{
    length = without_step(lowering, length);
    struct attempt *attempt = traverse_attempt(lowering, length->scope.innermost);
    return attempt ? ragged_range(lowering, length, attempt)
                   : vector_range(lowering, lengths_evaluate(lowering, length));
}

struct ir_node *lengths_of(struct lowering *lowering, const struct value *vector)
{
    if (vector->extent)
        return vector->extent->length;
    bool is_open = lowering->request.options.has_open_lengths && vector->length > SHORT_VECTOR;
    return ir_add(lowering->graph, (struct ir_node){.op = is_open ? IR_LITERAL : IR_CONSTANT,
                                                    .type = IR_REAL,
                                                    .number = (double)vector->length});
}
