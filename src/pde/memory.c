/* Where older numbers do not factor out, a layer has to remember one: an axis that does not
 * diffuse. They must all be functions of one term, or else make up one fixed sum. */
#include <math.h>
#include <stdlib.h>

#include "base/diagnostic.h"
#include "pde/polynomial.h"

enum { LONGEST_QUOTE = 40 };

static const char *describe(struct work *work, const struct chain_term *term)
{
    struct span span = *term->span;
    const char *text = span_text(work, span);
    size_t length = 0;
    while (text[length] && text[length] != '\n' && length < LONGEST_QUOTE)
        length++;
    return text_format(work, "%s of time %s",
                       text[length]
                           ? text_format(work, "a number in line %u", span_position(span).line)
                           : text_format(work, "a number in `%s`", text),
                       text_of_real(work, term->date, DIGITS_BRIEF));
}

struct chain_term *memory_shared(struct algebra *algebra, struct chain_term *a,
                                 struct chain_term *b)
{
    if (a && b && a != b)
        refuse(algebra->work, algebra->chain->span, NULL,
               "it would have to remember %s and %s, but can keep only one",
               describe(algebra->work, a), describe(algebra->work, b));
    return a ? a : b;
}

struct chain_value memory_leaf(struct algebra *algebra, const struct chain_term *memory)
{
    return term_value(leaf_new(algebra->chain, IR_COLUMN, memory->id, 0, KIND_MEMORY));
}

/* Whether it is a smooth function of its one random operand. */
static bool is_wrapper(const struct chain_term *term)
{
    enum ir_op op = term->op;
    return term->operands.count == 1 &&
           (op == IR_ADD || op == IR_SUBTRACT || op == IR_MULTIPLY || op == IR_DIVIDE ||
            op == IR_NEGATE || op == IR_EXP || op == IR_LOG || op == IR_POWER || op == IR_SQRT ||
            op == IR_SNAP);
}

static struct chain_term *core_of(struct chain_term *term)
{
    while (is_wrapper(term))
        term = term->operands.items[0];
    return term;
}

/* The term, with the memory's leaf in the place of its core. */
static struct chain_value rewrapped(struct algebra *algebra, struct chain_term *term)
{
    if (!is_wrapper(term))
        return memory_leaf(algebra, term);
    struct chain_value operands[IR_MOST_OPERANDS] = {0};
    for (size_t i = 0; i < term->arguments.count; i++)
        operands[i] = is_random(argument_of(term, i))
                          ? rewrapped(algebra, argument_of(term, i).term)
                          : argument_of(term, i);
    return apply(algebra->chain, term->op, operands);
}

static struct chain_value times_factor(struct algebra *algebra, struct chain_value value,
                                       struct factor factor)
{
    return APPLY(algebra->chain, IR_MULTIPLY, value,
                 factor_applied(algebra->chain, factor, rewrapped(algebra, factor.term)));
}

struct summand memory_absorb(struct algebra *algebra, struct summand summand)
{
    for (const struct product *at = summand.product; !product_is_one(at); at = at->rest) {
        struct factor factor = at->first;
        if (factor.kind == FACTOR_FLAG || core_of(factor.term) != summand.memory)
            continue;
        summand.coefficient = times_factor(algebra, summand.coefficient, factor);
        factor.weight = -factor.weight;
        summand.product = product_times(algebra, summand.product, product_of(algebra, factor));
    }
    return summand;
}

static struct chain_value product_value(struct algebra *algebra, const struct product *product)
{
    struct chain *chain = algebra->chain;
    struct chain_value value = number_value(1);
    for (; !product_is_one(product); product = product->rest)
        value = APPLY(chain, IR_MULTIPLY, value,
                      factor_applied(chain, product->first, term_value(product->first.term)));
    return value;
}

static int compare_summands(const void *left, const void *right)
{
    const struct summand *a = left, *b = right;
    return (a->product->id > b->product->id) - (a->product->id < b->product->id);
}

struct chain_value memory_older_value(struct algebra *algebra, struct polynomial polynomial)
{
    struct chain *chain = algebra->chain;
    struct chain_value sum = number_value(0);
    for (size_t i = 0; i < polynomial.count; i++)
        sum = APPLY(chain, IR_ADD, sum,
                    APPLY(chain, IR_MULTIPLY, polynomial.items[i].coefficient,
                          product_value(algebra, polynomial.items[i].product)));
    return sum;
}

/* A coefficient as a constant times the rest. */
static struct chain_value without_constant(struct chain_value value, double *constant)
{
    *constant = value.term ? 1 : value.number;
    while (value.term && value.term->op == IR_MULTIPLY && value.term->operands.count == 1) {
        *constant *= argument_of(value.term, argument_of(value.term, 0).term != NULL).number;
        value = term_value(value.term->operands.items[0]);
    }
    return value.term ? value : number_value(1);
}

/* Writes the summands as `*scale` times one older term, if their ratios are constants. */
static struct chain_term *combination_of(struct algebra *algebra, struct polynomial older,
                                         struct chain_value *scale)
{
    qsort(older.items, older.count, sizeof *older.items, compare_summands);
    double unit = 1, own = 1;
    *scale = older.items->coefficient;
    struct chain_value shared = without_constant(*scale, &unit);
    for (size_t i = 0; i < older.count; i++) {
        if (!values_are_same(without_constant(older.items[i].coefficient, &own), shared))
            return NULL;
        /* Ratios that took different ways may differ in their last bits. */
        int exponent = 0;
        double fraction = frexp(own / unit, &exponent);
        older.items[i].coefficient = number_value(ldexp(round(ldexp(fraction, 42)), exponent - 42));
    }
    return memory_older_value(algebra, older).term;
}

static bool take(struct chain_term *wanted, struct chain_term **memory, struct chain_term **other)
{
    if (wanted && *memory && wanted != *memory)
        *other = wanted;
    else if (wanted)
        *memory = wanted;
    return !*other;
}

bool memory_express(struct algebra *algebra, struct polynomial polynomial,
                    struct chain_term **memory, struct chain_term **other,
                    struct chain_value *coefficient)
{
    struct chain *chain = algebra->chain;
    struct polynomial older = {0};
    struct chain_term *core = NULL, *second = NULL;
    *other = NULL;
    *coefficient = number_value(0);
    for (size_t i = 0; i < polynomial.count; i++) {
        struct summand own = polynomial.items[i];
        if (!take(own.memory, memory, other))
            return false;
        if (product_is_one(own.product))
            *coefficient = APPLY(chain, IR_ADD, *coefficient, own.coefficient);
        else
            PUSH(algebra->work, older, own);
        for (const struct product *at = own.product; !product_is_one(at); at = at->rest)
            take(core_of(at->first.term), &core, &second);
    }
    if (second) {
        struct chain_value scale = {0};
        struct chain_term *combination = combination_of(algebra, older, &scale);
        if (!combination) {
            *memory = core;
            *other = second;
            return false;
        }
        *coefficient = APPLY(chain, IR_ADD, *coefficient,
                             APPLY(chain, IR_MULTIPLY, scale, rewrapped(algebra, combination)));
        return take(core_of(combination), memory, other);
    }
    for (size_t i = 0; i < older.count; i++) {
        struct chain_value value = older.items[i].coefficient;
        for (const struct product *at = older.items[i].product; !product_is_one(at); at = at->rest)
            value = times_factor(algebra, value, at->first);
        *coefficient = APPLY(chain, IR_ADD, *coefficient, value);
    }
    return take(core, memory, other);
}
