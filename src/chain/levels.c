/* Variables whose level does not matter. A path's discount factor from one date to another does not
 * depend on what has accrued before the first. So add a constant to a cumulative variable from a
 * date on, and follow how each term responds. */
#include <math.h>

#include "chain/terms.h"
#include "kernel/host.h"

static const struct response UNKNOWN = {NAN, NAN};

static bool is_still(struct response response)
{
    return response.shift == 0 && response.degree == 0;
}

/* Of two operands that are compared or chosen between. A 0 has any degree. */
static struct response common(const struct chain_term *term, const struct response *operands,
                              unsigned first)
{
    struct response a = operands[first], b = operands[first + 1];
    a.degree = term->zeros >> first & 1 ? b.degree : a.degree;
    b.degree = term->zeros >> first & 2 ? a.degree : b.degree;
    return a.shift == b.shift && a.degree == b.degree ? a : UNKNOWN;
}

static struct response of_operation(const struct chain_term *term, const struct response *operands)
{
    const struct response a = operands[0], b = operands[1];
    double sign = term->op == IR_SUBTRACT || term->op == IR_DIVIDE ? -1 : 1;
    switch (term->op) {
    case IR_ADD:
    case IR_SUBTRACT:
        return a.degree == 0 && b.degree == 0 ? (struct response){a.shift + sign * b.shift, 0}
                                              : common(term, operands, 0);
    case IR_MULTIPLY:
    case IR_DIVIDE:
        return a.shift == 0 && b.shift == 0 ? (struct response){0, a.degree + sign * b.degree}
                                            : UNKNOWN;
    case IR_NEGATE:
        return (struct response){-a.shift, a.degree};
    case IR_EXP:
        return a.degree == 0 ? (struct response){0, a.shift} : UNKNOWN;
    case IR_MIN:
    case IR_MAX:
        return common(term, operands, 0);
    case IR_CHOOSE:
        return is_still(a) ? common(term, operands, 1) : UNKNOWN;
    default:
        return ir_compares(term->op) && !isnan(common(term, operands, 0).shift)
                   ? (struct response){0}
                   : UNKNOWN;
    }
}

static struct response respond(const struct chain_term *term, const struct chain_variable *moved,
                               size_t mark)
{
    if (term->variable)
        return term->is_untraced || term->variable->date > 0
                   ? UNKNOWN
                   : (struct response){term->variable == moved, 0};
    struct response operands[IR_MOST_OPERANDS] = {0}, last = {0};
    size_t moving = 0;
    for (size_t i = 0, place = 0; i < term->operands.count; i++, place++) {
        const struct chain_term *operand = term->operands.items[i];
        last = operand->late == mark ? operand->response : (struct response){0};
        moving += !is_still(last);
        while (place < IR_MOST_OPERANDS && !(term->randoms >> place & 1))
            place++;
        if (place < IR_MOST_OPERANDS)
            operands[place] = last;
    }
    if (term->is_continuation && moving == 1 && last.degree != 0)
        return last;
    return term->is_untraced ? UNKNOWN : moving ? of_operation(term, operands) : last;
}

/* Those from the date on, with operands before their users. */
static term_list late_terms(struct chain *chain, struct chain_term *target, double date,
                            size_t mark)
{
    term_list terms = {0};
    PUSH(chain->work, terms, target);
    target->late = mark;
    for (size_t i = 0; i < terms.count; i++) {
        term_list operands = terms.items[i]->operands;
        for (size_t j = 0; j < operands.count; j++) {
            struct chain_term *term = operands.items[j];
            if (term->late == mark || term->date < date * (1 - 2 * GRID_RESOLUTION))
                continue;
            term->late = mark;
            PUSH(chain->work, terms, term);
        }
    }
    terms_sort(terms);
    return terms;
}

static bool cancels(term_list terms, const struct chain_variable *moved, size_t mark)
{
    for (size_t i = 0; i < terms.count; i++) {
        terms.items[i]->response = respond(terms.items[i], moved, mark);
        if (isnan(terms.items[i]->response.shift))
            return false;
    }
    return is_still(LAST(terms)->response);
}

void levels_cancel(struct chain *chain, struct chain_term *target, double date, size_t mark)
{
    term_list terms = late_terms(chain, target, date, mark);
    for (size_t i = 0; i < terms.count; i++) {
        struct chain_variable *variable = terms.items[i]->variable;
        if (!variable || !variable->is_cumulative || variable->tried == mark)
            continue;
        variable->tried = mark;
        if (!cancels(terms, variable, mark))
            continue;
        variable->cancelled = mark;
        for (size_t j = 0; j < terms.count; j++)
            if (!is_still(terms.items[j]->response))
                terms.items[j]->cancelled = mark;
    }
}
