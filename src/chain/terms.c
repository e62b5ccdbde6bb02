/* Making terms. The identities here ignore NaN, since they decide only what a number depends on. */
#include "chain/terms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* As a factor, it may hide the other one. */
static bool may_be_zero(const struct chain_term *term)
{
    return term->op == IR_INDICATOR || term->op == IR_CHOOSE || term->op == IR_MAX ||
           term->op == IR_MIN || term->op == IR_FLOOR || term->op == IR_ROUND;
}

static bool is_invertible(enum ir_op op, term_list operands)
{
    if (op == IR_MULTIPLY || op == IR_DIVIDE)
        return operands.count < 2 ||
               !(may_be_zero(operands.items[0]) || may_be_zero(operands.items[1]));
    return op == IR_ADD || op == IR_SUBTRACT || op == IR_NEGATE || op == IR_EXP || op == IR_LOG ||
           op == IR_SQRT || op == IR_NOT || op == IR_INDICATOR;
}

static bool is(struct chain_value value, double number)
{
    return !value.term && value.number == number;
}

static bool is_gate(const struct chain_term *term)
{
    enum ir_op op = term->op;
    if (op == IR_MAX || op == IR_MIN || op == IR_CHOOSE)
        return term->zeros && (op != IR_CHOOSE || term->randoms & 1);
    return op == IR_MULTIPLY || op == IR_DIVIDE || op == IR_NEGATE || op == IR_INDICATOR;
}

static bool is_switch(const struct chain_term *term)
{
    if (term->op == IR_FLOOR || term->op == IR_ROUND)
        return true;
    bool is_so = term->is_gate && may_be_zero(term);
    for (size_t i = 0; term->is_gate && i < term->operands.count; i++)
        is_so |= term->operands.items[i]->is_switch;
    return is_so;
}

/* A stock is a better root than its logarithm, and a flag shows less than what it tests. */
static struct chain_term *root_of(struct chain_term *term)
{
    if (!term->operands.count || term->op == IR_EXP || ir_compares(term->op))
        return term;
    for (size_t i = 1; i < term->operands.count; i++)
        if (term->operands.items[i]->root != term->operands.items[0]->root)
            return term;
    return term->operands.items[0]->root;
}

static void keep_arguments(struct chain *chain, struct chain_term *term,
                           const struct chain_value *operands, size_t count)
{
    term->arguments.items = NEW_ARRAY(chain->work, struct chain_value, count);
    term->span = chain->span;
    term->earliest = INFINITY;
    for (size_t i = 0; i < count; i++)
        term->arguments.items[term->arguments.count++] = operands[i];
    for (size_t i = 0; i < term->operands.count; i++) {
        term->earliest = fmin(term->earliest, term->operands.items[i]->earliest);
        term->kinds |= term->operands.items[i]->kinds;
    }
}

struct chain_term *term_of(struct chain *chain, enum ir_op op, uint64_t tag,
                           const struct chain_value *operands, size_t count)
{
    struct work *work = chain->work;
    if (chain->key_length < 2 * count + 2) {
        chain->key_length = 4 * count + 2;
        chain->key = NEW_ARRAY(work, uint64_t, chain->key_length);
    }
    uint64_t *key = chain->key;
    *key++ = op;
    *key++ = tag;
    for (size_t i = 0; i < count; i++) {
        *key++ = operands[i].term ? operands[i].term->id : 0;
        *key++ = bits_of(operands[i].number);
    }
    chain->operations += count;
    void **place = map_place(work, &chain->terms, chain->key, (2 * count + 2) * sizeof *key);
    if (*place)
        return *place;

    struct chain_term *term = NEW(work, struct chain_term);
    *term = (struct chain_term){op, .id = ++chain->term_count};
    term->operands.items = NEW_ARRAY(work, struct chain_term *, count);
    for (size_t i = 0; i < count; i++) {
        if (i < IR_MOST_OPERANDS) {
            term->randoms |= (unsigned)is_random(operands[i]) << i;
            term->zeros |= (unsigned)is(operands[i], 0) << i;
        }
        if (!operands[i].term && ir_compares(op))
            term->bound = operands[i].number;
        if (!is_random(operands[i]))
            continue;
        term->operands.items[term->operands.count++] = operands[i].term;
        term->date = fmax(term->date, operands[i].term->date);
        term->has_sample |= operands[i].term->has_sample;
        term->is_random = true;
    }
    if (chain->request.intercept)
        keep_arguments(chain, term, operands, count);
    term->root = root_of(term);
    term->is_gate = is_gate(term);
    term->is_switch = is_switch(term);
    if (op == IR_EXP && term->is_random && operands[0].term->variable)
        operands[0].term->variable->origin.is_logarithm = true;
    term->is_invertible = is_invertible(op, term->operands);
    return *place = term;
}

static int compare_ages(const void *a, const void *b)
{
    size_t first = (*(struct chain_term *const *)a)->id;
    size_t second = (*(struct chain_term *const *)b)->id;
    return (first > second) - (first < second);
}

void terms_sort(term_list terms)
{
    if (terms.count)
        qsort((void *)terms.items, terms.count, sizeof *terms.items, compare_ages);
}

struct chain_term *term_untraced(struct chain *chain)
{
    struct chain_term *term = term_of(chain, IR_BLANK, 0, NULL, 0);
    term->is_random = term->is_untraced = true;
    term->date = INFINITY;
    return term;
}

void term_set_sample(struct chain *chain, struct chain_term *term, const struct ir_node *draw)
{
    term->is_random = term->has_sample = true;
    term->is_toss = draw->is_toss;
    term->series = term_of(chain, IR_DRAW_STREAM, draw->series, NULL, 0);
}

static bool are_same(struct chain_value a, struct chain_value b)
{
    return a.term == b.term && a.number == b.number;
}

/* The operand that leaves the other as it is, or NaN. */
static double neutral_of(enum ir_op op)
{
    return op == IR_ADD || op == IR_SUBTRACT || op == IR_OR       ? 0
           : op == IR_MULTIPLY || op == IR_DIVIDE || op == IR_AND ? 1
           : op == IR_MAX                                         ? -INFINITY
           : op == IR_MIN                                         ? INFINITY
                                                                  : NAN;
}

/* Returns false if none applies. At least one operand is a term. */
static bool apply_identity(enum ir_op op, const struct chain_value *operands,
                           struct chain_value *result)
{
    const struct chain_value a = operands[0], b = operands[1];
    bool is_product = op == IR_MULTIPLY || op == IR_AND;
    if (op == IR_WITH_SLOPE || op == IR_FROZEN || op == IR_KNOWN_AT || op == IR_SNAP ||
        op == IR_HOLDS || is(b, neutral_of(op)) ||
        ((op == IR_MAX || op == IR_MIN) && are_same(a, b)))
        *result = a;
    else if (op == IR_WITHIN || (op == IR_IF_FOUND && !is_random(a)) ||
             (op != IR_SUBTRACT && op != IR_DIVIDE && is(a, neutral_of(op))) ||
             (op == IR_CHOOSE && are_same(b, operands[2])))
        *result = b;
    else if (((is_product || op == IR_DIVIDE) && is(a, 0)) || (is_product && is(b, 0)) ||
             ((op == IR_SUBTRACT || op == IR_UNEQUAL || op == IR_LESS || op == IR_GREATER) &&
              are_same(a, b)))
        *result = (struct chain_value){.number = 0};
    else if ((op == IR_OR && (is(a, 1) || is(b, 1))) ||
             ((op == IR_DIVIDE || op == IR_EQUAL) && are_same(a, b)))
        *result = (struct chain_value){.number = 1};
    else if (op == IR_UNEQUAL && is(b, 0) && is_random(a) && a.term->op == IR_INDICATOR)
        *result = (struct chain_value){.term = a.term->operands.items[0]};
    else
        return false;
    return true;
}

struct chain_value term_simplified(struct chain *chain, enum ir_op op, uint64_t tag,
                                   const struct chain_value operands[IR_MOST_OPERANDS])
{
    bool is_constant = ir_op_info(op)->opencl;
    union ir_cell cells[IR_MOST_OPERANDS], folded;
    for (size_t i = 0; i < IR_MOST_OPERANDS; i++) {
        is_constant &= !operands[i].term;
        cells[i].number = operands[i].number;
    }
    struct chain_value result = {0};
    if (is_constant) {
        ir_evaluate(op, &folded, (const union ir_cell *[]){cells, cells + 1, cells + 2}, 1);
        result.number = folded.number;
    } else if (!apply_identity(op, operands, &result)) {
        result.term = term_of(chain, op, tag, operands, ir_op_info(op)->arity);
    }
    return result;
}
