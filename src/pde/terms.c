#include "pde/terms.h"

#include <math.h>
#include <stdarg.h>

#include "base/diagnostic.h"

/* How far `is_binary` looks. */
enum { MOST_BINARY_DEPTH = 6 };

struct term_facts *facts_of(struct chain *chain, struct chain_term *term)
{
    if (!term->facts)
        term->facts = NEW(chain->work, struct term_facts);
    return term->facts;
}

struct chain_term *leaf_new(struct chain *chain, enum ir_op op, uint64_t tag, double date,
                            uint64_t kinds)
{
    struct chain_term *term = term_of(chain, op, tag, &(struct chain_value){.number = date}, 1);
    term->arguments.count = 0;
    term->is_random = true;
    term->date = term->earliest = date;
    term->kinds = kinds;
    return term;
}

static bool chooses_constants(struct chain_value value)
{
    return value.term && value.term->op == IR_CHOOSE && !argument_of(value.term, 1).term &&
           !argument_of(value.term, 2).term;
}

/* An operation on a choice of two constants is another, and may have only one outcome. */
static bool apply_to_arms(struct chain *chain, enum ir_op op, const struct chain_value *operands,
                          struct chain_value *result)
{
    size_t terms = 0, place = 0;
    for (size_t i = 0; i < IR_MOST_OPERANDS; i++)
        if (operands[i].term)
            terms++, place = i;
    if (terms != 1 || !chooses_constants(operands[place]))
        return false;
    const struct chain_term *choice = operands[place].term;
    struct chain_value arms[2], own[] = {operands[0], operands[1], operands[2]};
    for (size_t i = 0; i < 2; i++) {
        own[place] = argument_of(choice, 1 + i);
        arms[i] = apply(chain, op, own);
    }
    *result = APPLY(chain, IR_CHOOSE, argument_of(choice, 0), arms[0], arms[1]);
    return true;
}

struct chain_value apply(struct chain *chain, enum ir_op op,
                         const struct chain_value operands[IR_MOST_OPERANDS])
{
    struct chain_value a = operands[0], result = {0};
    bool negates = a.term && a.term->op == IR_NOT;
    if (op == IR_CHOOSE && !a.term)
        return isnan(a.number) ? a : operands[a.number != 0 ? 1 : 2];
    if (op == IR_CHOOSE && negates)
        return APPLY(chain, IR_CHOOSE, argument_of(a.term, 0), operands[2], operands[1]);
    if (op == IR_CHOOSE && value_is(operands[1], 1) && value_is(operands[2], 0))
        return a;
    if (op == IR_CHOOSE && value_is(operands[1], 0) && value_is(operands[2], 1))
        return APPLY(chain, IR_NOT, a);
    if (op == IR_NOT && negates)
        return argument_of(a.term, 0);
    if (apply_to_arms(chain, op, operands, &result))
        return result;
    return term_simplified(chain, op, 0, operands);
}

static bool is_binary_within(struct chain_value value, unsigned depth)
{
    if (!value.term)
        return value.number == 0 || value.number == 1;
    enum ir_op op = value.term->op;
    if (ir_compares(op) || op == IR_AND || op == IR_OR || op == IR_NOT || op == IR_INDICATOR)
        return true;
    bool keeps = op == IR_CHOOSE || op == IR_MULTIPLY || op == IR_MIN || op == IR_MAX ||
                 (op == IR_SUBTRACT && value_is(argument_of(value.term, 0), 1));
    for (size_t i = op == IR_CHOOSE; keeps && i < value.term->arguments.count; i++)
        keeps = depth && is_binary_within(argument_of(value.term, i), depth - 1);
    return keeps;
}

bool is_binary(struct chain_value value)
{
    return is_binary_within(value, MOST_BINARY_DEPTH);
}

bool op_decides(enum ir_op op)
{
    return ir_compares(op) || op == IR_MIN || op == IR_MAX || op == IR_ABS || op == IR_FLOOR ||
           op == IR_SEARCH;
}

static void reach(struct chain *chain, term_list *terms, struct chain_value value)
{
    if (is_random(value) && value.term->visit != chain->marks) {
        value.term->visit = chain->marks;
        PUSH(chain->work, *terms, value.term);
    }
}

term_list terms_under(struct chain *chain, const struct chain_value *roots, size_t count)
{
    term_list terms = {0};
    chain->marks++;
    for (size_t i = 0; i < count; i++)
        reach(chain, &terms, roots[i]);
    for (size_t i = 0; i < terms.count; i++) {
        const struct chain_term *term = terms.items[i];
        for (size_t j = 0; j < (term->op == IR_EXPECTED ? 1 : term->arguments.count); j++)
            reach(chain, &terms, argument_of(term, j));
    }
    terms_sort(terms);
    for (size_t i = 0; i < terms.count; i++)
        terms.items[i]->place = i;
    return terms;
}

void refuse(struct work *work, const struct span *span, const char *hint, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = text_format_list(work, format, arguments);
    va_end(arguments);
    fail(work, ERROR_METHOD, span ? *span : NO_SPAN, hint ? hint : "price it by Monte Carlo",
         "finite differences cannot price this: %s", reason);
}
