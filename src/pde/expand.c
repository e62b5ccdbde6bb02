#include "pde/expand.h"

#include <math.h>

#include "base/diagnostic.h"

enum { MOST_DEPTH = 4000, MOST_SPLITS = 1 << 14, HIGHEST_POWER = 4 };

/* An operation that does not distribute over sums. */
struct operation {
    enum ir_op op;
    size_t count;
    struct polynomial operands[IR_MOST_OPERANDS];
    bool is_negated;
    double tie;               /* the scale of a comparison whose first operand is now its gap */
    struct chain_term *layer; /* the leaf that a `store` reads */
};

static struct polynomial constant(struct expander *expander, double number)
{
    return polynomial_today(expander->algebra, number_value(number));
}

static struct chain_value result_of(struct chain *chain, const struct operation *operation,
                                    const struct chain_value *operands)
{
    if (operation->layer) {
        struct chain_term *read = term_of(chain, IR_STORE, operation->layer->id, operands, 1);
        read->is_random = true;
        read->kinds |= operation->layer->kinds;
        read->facts = operation->layer->facts;
        return term_value(read);
    }
    struct chain_value value = apply(chain, operation->op, operands);
    return operation->is_negated ? APPLY(chain, IR_NOT, value) : value;
}

static struct polynomial with_memory(struct expander *expander, const struct operation *operation)
{
    struct algebra *algebra = expander->algebra;
    struct chain_value operands[IR_MOST_OPERANDS] = {0};
    struct chain_term *memory = NULL, *other = NULL;
    for (size_t i = 0; i < operation->count; i++)
        if (!memory_express(algebra, operation->operands[i], &memory, &other, &operands[i]))
            memory_shared(algebra, memory, other);
    /* A count can lie on a threshold, and sums have been rounded in another order. */
    struct chain_value scale = number_value(fmax(1, operation->tie));
    if (memory && ir_compares(operation->op) && isfinite(scale.number))
        operands[0] =
            term_value(term_of(algebra->chain, IR_SNAP, 0,
                               (struct chain_value[]){operands[0], operands[1], scale}, 3));
    if (memory && operation->op == IR_FLOOR)
        operands[0] = APPLY(algebra->chain, IR_ADD, operands[0], number_value(1e-12));
    return polynomial_of(
        algebra,
        (struct summand){algebra->one, result_of(algebra->chain, operation, operands), memory});
}

static bool is_older(struct polynomial polynomial)
{
    for (size_t i = 0; i < polynomial.count; i++)
        if (is_random(polynomial.items[i].coefficient))
            return false;
    return true;
}

static bool exponentiate(struct expander *expander, struct polynomial exponent,
                         struct polynomial *result)
{
    struct algebra *algebra = expander->algebra;
    *result = constant(expander, 1);
    for (size_t i = 0; i < exponent.count; i++) {
        struct summand own = exponent.items[i], unit = {own.product, number_value(1), NULL};
        struct polynomial factor = {0};
        if (product_is_one(own.product)) {
            own.coefficient = APPLY(algebra->chain, IR_EXP, own.coefficient);
            factor = polynomial_of(algebra, own);
        } else if (!own.coefficient.term) {
            factor =
                polynomial_exp(algebra, memory_older_value(algebra, (struct polynomial){&unit, 1}),
                               own.coefficient.number);
        } else {
            return false;
        }
        *result = polynomial_times(algebra, *result, factor);
    }
    return true;
}

/* The operations that turn a product into another, or into a sum. */
static bool transform_product(struct expander *expander, const struct operation *operation,
                              struct polynomial *result)
{
    struct algebra *algebra = expander->algebra;
    enum ir_op op = operation->op;
    size_t place = op == IR_DIVIDE;
    struct polynomial other = operation->operands[!place];
    struct chain_value fixed = polynomial_plain(algebra, other).coefficient;
    if (operation->operands[place].count != 1 || !polynomial_is_plain(other) || fixed.term)
        return false;
    struct summand own = *operation->operands[place].items;
    struct product *product = own.product;
    if (op != IR_DIVIDE &&
        (!product->is_exponential || (op != IR_LOG && op != IR_SQRT && op != IR_POWER)))
        return false;
    own.coefficient = op == IR_DIVIDE ? APPLY(algebra->chain, op, fixed, own.coefficient)
                                      : APPLY(algebra->chain, op, own.coefficient, fixed);
    double power = op == IR_DIVIDE ? -1 : op == IR_SQRT ? 0.5 : fixed.number;
    own.product =
        op == IR_LOG || power == 0 ? algebra->one : product_raised(algebra, product, power);
    *result = polynomial_of(algebra, own);
    for (; op == IR_LOG && !product_is_one(product); product = product->rest)
        *result = polynomial_plus(algebra, *result,
                                  polynomial_older(algebra, term_value(product->first.term)),
                                  product->first.weight);
    return true;
}

static bool has_factor(const struct product *product, struct factor factor)
{
    for (; !product_is_one(product); product = product->rest)
        if (product->first.term == factor.term && product->first.kind == factor.kind &&
            fabs(product->first.weight - factor.weight) <= 1e-11 * fabs(factor.weight))
            return true;
    return false;
}

/* A comparison with 0 does not feel the exponentials that all its summands have. */
static struct polynomial without_common_exponentials(struct algebra *algebra, struct polynomial gap)
{
    struct product *common = algebra->one;
    for (const struct product *at = gap.count ? gap.items->product : common; !product_is_one(at);
         at = at->rest) {
        bool is_common = at->first.kind == FACTOR_EXP;
        for (size_t i = 1; is_common && i < gap.count; i++)
            is_common = has_factor(gap.items[i].product, at->first);
        if (is_common)
            common = product_times(algebra, common, product_of(algebra, at->first));
    }
    struct summand inverse = {product_raised(algebra, common, -1), number_value(1), NULL};
    return polynomial_times(algebra, gap, (struct polynomial){&inverse, 1});
}

static struct polynomial without_flags(struct expander *expander, struct operation operation);

static struct polynomial as_choice(struct expander *expander, struct operation operation)
{
    struct algebra *algebra = expander->algebra;
    struct polynomial a = operation.operands[0], b = operation.operands[1], masks[2];
    struct operation test = {operation.op == IR_MIN ? IR_LESS : IR_GREATER, 2, .operands = {a, b}};
    for (int i = 0; i < 2; i++) {
        test.is_negated = i;
        masks[i] = without_flags(expander, test);
    }
    return polynomial_choose(algebra, masks[0], masks[1], a,
                             operation.op == IR_ABS ? polynomial_plus(algebra, b, a, -1) : b);
}

static struct polynomial without_flags(struct expander *expander, struct operation operation)
{
    struct algebra *algebra = expander->algebra;
    enum ir_op op = operation.op;
    bool are_plain = true, are_older = true;
    for (size_t i = 0; i < operation.count; i++) {
        are_plain &= polynomial_is_plain(operation.operands[i]);
        are_older &= is_older(operation.operands[i]);
    }
    struct polynomial result = {0};
    if (are_plain || operation.layer)
        return with_memory(expander, &operation);
    if (op == IR_EXP ? exponentiate(expander, operation.operands[0], &result)
                     : transform_product(expander, &operation, &result))
        return result;
    if (are_older) {
        struct chain_value operands[IR_MOST_OPERANDS] = {0};
        for (size_t i = 0; i < operation.count; i++)
            operands[i] = memory_older_value(algebra, operation.operands[i]);
        return polynomial_older(algebra, result_of(algebra->chain, &operation, operands));
    }
    if (op == IR_MIN || op == IR_MAX || op == IR_ABS)
        return as_choice(expander, operation);
    if (ir_compares(op)) {
        struct summand bound = polynomial_plain(algebra, operation.operands[1]);
        operation.tie = fabs(bound.coefficient.number);
        operation.operands[0] = without_common_exponentials(
            algebra, polynomial_plus(algebra, operation.operands[0], operation.operands[1], -1));
        operation.operands[1] = (struct polynomial){0};
    }
    return with_memory(expander, &operation);
}

static struct chain_term *oldest_flag(const struct operation *operation)
{
    struct chain_term *oldest = NULL;
    for (size_t i = 0; i < operation->count; i++) {
        for (size_t j = 0; j < operation->operands[i].count; j++) {
            const struct product *at = operation->operands[i].items[j].product;
            while (at->has_flag && at->first.kind != FACTOR_FLAG)
                at = at->rest;
            if (at->has_flag && (!oldest || at->first.term->date < oldest->date))
                oldest = at->first.term;
        }
    }
    return oldest;
}

static void enter(struct expander *expander)
{
    if (++expander->depth > MOST_DEPTH || expander->splits > MOST_SPLITS)
        refuse(expander->algebra->work, expander->algebra->chain->span, NULL,
               "it would have to remember too many conditions and their outcomes");
}

/* Takes each case of the older flags by itself. */
static struct polynomial by_cases(struct expander *expander, const struct operation *operation)
{
    struct algebra *algebra = expander->algebra;
    struct chain_term *flag = oldest_flag(operation);
    if (!flag)
        return without_flags(expander, *operation);
    expander->splits++;
    enter(expander);
    struct polynomial cases[2];
    for (int value = 0; value < 2; value++) {
        struct operation own = *operation;
        for (size_t i = 0; i < own.count; i++)
            own.operands[i] = polynomial_given(algebra, own.operands[i], flag, value);
        cases[value] = by_cases(expander, &own);
    }
    expander->depth--;
    return polynomial_choose(algebra, polynomial_flag(algebra, term_value(flag), true),
                             polynomial_flag(algebra, term_value(flag), false), cases[1], cases[0]);
}

static struct polynomial operate(struct expander *expander, struct operation operation)
{
    expander->splits = 0;
    return by_cases(expander, &operation);
}

static struct polynomial operate_as(struct expander *expander, const struct chain_term *term,
                                    bool is_negated)
{
    struct operation operation = {term->op, term->arguments.count, .is_negated = is_negated};
    for (size_t i = 0; i < operation.count; i++)
        operation.operands[i] = expand(expander, argument_of(term, i));
    expander->algebra->chain->span = term->span;
    return operate(expander, operation);
}

static struct polynomial raised(struct expander *expander, struct polynomial base, double power)
{
    if (power < 0)
        base = operate(expander,
                       (struct operation){IR_DIVIDE, 2, .operands = {constant(expander, 1), base}});
    struct polynomial result = base;
    for (int i = 1; i < (int)fabs(power); i++)
        result = polynomial_times(expander->algebra, result, base);
    return result;
}

/* What is wanted of a term. The first two are of a Bool. */
enum form { FORM_FAILS, FORM_HOLDS, FORM_VALUE };

static struct polynomial expand_as(struct expander *expander, struct chain_value value,
                                   enum form form);

static struct polynomial choose(struct expander *expander, const struct chain_term *term,
                                const struct chain_value *operands, enum form form)
{
    struct polynomial yes = expand_as(expander, operands[0], FORM_HOLDS),
                      no = expand_as(expander, operands[0], FORM_FAILS),
                      a = expand_as(expander, operands[1], form),
                      b = expand_as(expander, operands[2], form);
    expander->algebra->chain->span = term->span;
    return polynomial_choose(expander->algebra, yes, no, a, b);
}

static struct polynomial compute_value(struct expander *expander, struct chain_term *term)
{
    struct algebra *algebra = expander->algebra;
    enum ir_op op = term->op;
    if (op == IR_EXPECTED)
        return expander->forecast(expander, term);
    if (op == IR_RESIDUAL)
        refuse(algebra->work, term->span, NULL,
               "the payoff is not linear in this model's discount factor");
    struct chain_value last = LAST(term->arguments);
    bool is_whole_power = op == IR_POWER && !last.term && last.number == floor(last.number) &&
                          last.number >= 1 && last.number <= HIGHEST_POWER;
    if (op == IR_PAYMENT || op == IR_WITHIN)
        return expand(expander, last);
    if (op != IR_ADD && op != IR_SUBTRACT && op != IR_NEGATE && op != IR_MULTIPLY &&
        op != IR_DIVIDE && !is_whole_power)
        return operate_as(expander, term, false);
    struct polynomial a = op == IR_NEGATE ? (struct polynomial){0}
                                          : expand(expander, argument_of(term, 0)),
                      b = expand(expander, last);
    algebra->chain->span = term->span;
    if (op == IR_MULTIPLY || op == IR_DIVIDE)
        return polynomial_times(algebra, a, raised(expander, b, op == IR_DIVIDE ? -1 : 1));
    return is_whole_power ? raised(expander, a, last.number)
                          : polynomial_plus(algebra, a, b, op == IR_ADD ? 1 : -1);
}

/* `min a b <= level` is `a <= level || b <= level`, which needs a flag and no memory. It returns
 * the comparison itself if that is of another form. */
static struct chain_value as_flags(struct chain *chain, struct chain_term *test)
{
    size_t place = argument_of(test, 0).term == NULL;
    const struct chain_term *extreme = argument_of(test, place).term;
    if (!ir_orders(test->op) || argument_of(test, !place).term ||
        (extreme->op != IR_MIN && extreme->op != IR_MAX))
        return term_value(test);
    struct chain_value flags[2], sides[] = {argument_of(test, 0), argument_of(test, 1)};
    chain->span = test->span;
    for (size_t i = 0; i < 2; i++) {
        sides[place] = argument_of(extreme, i);
        flags[i] = APPLY(chain, test->op, sides[0], sides[1]);
    }
    bool holds_below = (test->op < IR_GREATER) == (place == 0);
    return APPLY(chain, holds_below == (extreme->op == IR_MIN) ? IR_OR : IR_AND, flags[0],
                 flags[1]);
}

static struct polynomial compute(struct expander *expander, struct chain_term *term, enum form form)
{
    enum ir_op op = term->op;
    const struct chain_value *operands = term->arguments.items;
    if (op == IR_CHOOSE)
        return choose(expander, term, operands, form);
    enum form truth = form == FORM_FAILS ? FORM_FAILS : FORM_HOLDS;
    if (op == IR_AND || op == IR_OR) {
        /* With the older one as the condition, a barrier that has been hit needs no more tests. */
        bool swaps = date_of(operands[1]) < date_of(operands[0]);
        struct chain_value arms[] = {operands[swaps], operands[!swaps], operands[!swaps]};
        arms[op == IR_OR ? 1 : 2] = number_value(op == IR_OR);
        return choose(expander, term, arms, truth);
    }
    if (op == IR_NOT || op == IR_INDICATOR)
        return expand_as(expander, operands[0],
                         (op == IR_NOT) == (truth == FORM_HOLDS) ? FORM_FAILS : FORM_HOLDS);
    if (ir_compares(op)) {
        struct chain_value flags = as_flags(expander->algebra->chain, term);
        return flags.term == term ? operate_as(expander, term, form == FORM_FAILS)
                                  : expand_as(expander, flags, truth);
    }
    struct polynomial value = compute_value(expander, term);
    return form == FORM_FAILS ? polynomial_plus(expander->algebra, constant(expander, 1), value, -1)
                              : value;
}

static struct polynomial expand_as(struct expander *expander, struct chain_value value,
                                   enum form form)
{
    struct algebra *algebra = expander->algebra;
    if (!is_random(value) || value.term->date < expander->today)
        return form == FORM_VALUE ? polynomial_older(algebra, value)
                                  : polynomial_flag(algebra, value, form == FORM_HOLDS);
    if (value.term->earliest == expander->today)
        return polynomial_today(algebra,
                                form == FORM_FAILS ? APPLY(algebra->chain, IR_NOT, value) : value);
    const struct polynomial **known = &facts_of(algebra->chain, value.term)->expansions[form];
    if (!*known) {
        struct polynomial *made = NEW(algebra->work, struct polynomial);
        enter(expander);
        *made = compute(expander, value.term, form);
        expander->depth--;
        *known = made;
    }
    return **known;
}

struct polynomial expand(struct expander *expander, struct chain_value value)
{
    return expand_as(expander, value, FORM_VALUE);
}

static struct polynomial expand_factor(struct expander *expander, struct factor factor)
{
    struct algebra *algebra = expander->algebra;
    struct chain_value value = term_value(factor.term);
    if (factor.kind == FACTOR_FLAG)
        return expand_as(expander, value, factor.weight != 0 ? FORM_HOLDS : FORM_FAILS);
    if (factor.kind == FACTOR_EXP && factor.term->op == IR_RESIDUAL)
        return constant(expander, exp(factor.weight * factor.weight / 2));
    struct polynomial own = expand(expander, value);
    algebra->chain->span = factor.term->span;
    if (factor.kind == FACTOR_POWER)
        return raised(expander, own, factor.weight);
    own = polynomial_plus(algebra, (struct polynomial){0}, own, factor.weight);
    return operate(expander, (struct operation){IR_EXP, 1, .operands = {own}});
}

struct polynomial expand_product(struct expander *expander, struct product *product)
{
    struct algebra *algebra = expander->algebra;
    if (product->date < expander->today)
        return polynomial_of(algebra, (struct summand){product, number_value(1), NULL});
    struct polynomial rest = expand_product(expander, product->rest);
    struct summand older = {product_of(algebra, product->first), number_value(1), NULL};
    return polynomial_times(algebra,
                            product->first.term->date < expander->today
                                ? (struct polynomial){&older, 1}
                                : expand_factor(expander, product->first),
                            rest);
}

struct polynomial expand_layer(struct expander *expander, struct chain_term *leaf,
                               struct chain_term *memory)
{
    struct operation read = {IR_STORE, 1, .layer = leaf};
    if (!memory)
        return polynomial_today(expander->algebra, term_value(leaf));
    read.operands[0] = expand(expander, term_value(memory));
    expander->algebra->chain->span = memory->span;
    return operate(expander, read);
}
