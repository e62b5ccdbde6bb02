/* What follows from the numbers that someone has at one date. A stock tells its log-growth, and an
 * average then tells its sum, so neither has to join the state. */
#include "chain/terms.h"

/* A search that ends early only leaves a needless number in the state. */
enum { MOST_VISITS = 400 };

/* A polynomial follows a jump poorly, so a condition is news even where its operands are not. */
static bool follows(const struct knowledge *knowledge, const struct chain_term *term,
                    size_t *visits)
{
    if (term->given == knowledge->mark)
        return true;
    bool does = term->operands.count && !ir_compares(term->op) && ++*visits < MOST_VISITS;
    for (size_t i = term->operands.count; does && i-- > 0;)
        does = follows(knowledge, term->operands.items[i], visits);
    return does;
}

bool knowledge_has(const struct knowledge *knowledge, const struct chain_term *term)
{
    return follows(knowledge, term, &(size_t){0});
}

/* The one operand that does not follow, if the term tells it. */
static struct chain_term *operand_told_by(const struct knowledge *knowledge,
                                          const struct chain_term *term)
{
    bool is_invertible = term->is_invertible || (term->is_gate && term->open == knowledge->mark);
    struct chain_term *told = NULL;
    for (size_t i = 0; is_invertible && i < term->operands.count; i++) {
        if (knowledge_has(knowledge, term->operands.items[i]))
            continue;
        if (told)
            return NULL;
        told = term->operands.items[i];
    }
    return told;
}

bool knowledge_learn(struct knowledge *knowledge, struct chain_value value)
{
    if (!is_random(value) || knowledge_has(knowledge, value.term))
        return false;
    for (struct chain_term *told = value.term; told;) {
        told->given = knowledge->mark;
        PUSH(knowledge->work, knowledge->terms, told);
        told = NULL;
        for (size_t i = knowledge->terms.count; !told && i-- > 0;)
            told = operand_told_by(knowledge, knowledge->terms.items[i]);
    }
    return true;
}

void knowledge_learn_nonzero(struct knowledge *knowledge, struct chain_value value)
{
    term_list nonzero = {0};
    if (is_random(value))
        PUSH(knowledge->work, nonzero, value.term);
    for (size_t i = 0; i < nonzero.count && i < MOST_VISITS; i++) {
        struct chain_term *term = nonzero.items[i];
        if (!term->is_gate)
            continue;
        term->open = knowledge->mark;
        bool has_condition = term->op == IR_CHOOSE || term->op == IR_INDICATOR;
        if (has_condition)
            knowledge_learn(knowledge, (struct chain_value){.term = term->operands.items[0]});
        for (size_t j = has_condition; j < term->operands.count; j++)
            PUSH(knowledge->work, nonzero, term->operands.items[j]);
    }
    knowledge_learn(knowledge, value);
}
