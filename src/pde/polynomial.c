#include "pde/polynomial.h"

#include <math.h>
#include <string.h>

#include "base/diagnostic.h"

enum { MOST_SUMMANDS = 1 << 23 };

/* Weights that took different ways may differ by this share, and are then one. */
#define WEIGHT_RESOLUTION 0x1p-40

struct algebra *algebra_new(struct chain *chain)
{
    struct algebra *algebra = NEW(chain->work, struct algebra);
    *algebra = (struct algebra){chain->work, chain, .one = NEW(chain->work, struct product)};
    *algebra->one = (struct product){.date = -1, .is_exponential = true};
    return algebra;
}

static struct product *prepend(struct algebra *algebra, struct factor factor, struct product *rest)
{
    int exponent = 0;
    double fraction = frexp(factor.weight, &exponent);
    const int64_t key[] = {(int64_t)factor.term->id, factor.kind * 8192 + exponent,
                           isfinite(fraction) ? llround(fraction / WEIGHT_RESOLUTION) : 1,
                           (int64_t)rest->id};
    void **place = map_place(algebra->work, &algebra->products, key, sizeof key);
    if (!*place) {
        struct product *product = *place = NEW(algebra->work, struct product);
        *product =
            (struct product){factor,
                             rest,
                             fmax(factor.term->date, rest->date),
                             algebra->products.count,
                             .has_flag = rest->has_flag || factor.kind == FACTOR_FLAG,
                             .is_exponential = rest->is_exponential && factor.kind == FACTOR_EXP};
    }
    return *place;
}

struct product *product_of(struct algebra *algebra, struct factor factor)
{
    return prepend(algebra, factor, algebra->one);
}

static int compare_factors(struct factor a, struct factor b)
{
    if (a.term->date != b.term->date)
        return a.term->date < b.term->date ? -1 : 1;
    if (a.term != b.term)
        return a.term->id < b.term->id ? -1 : 1;
    return (int)a.kind - (int)b.kind;
}

struct product *product_times(struct algebra *algebra, struct product *a, struct product *b)
{
    if (product_is_one(a) || product_is_one(b))
        return product_is_one(a) ? b : a;
    int order = compare_factors(a->first, b->first);
    struct factor first = order <= 0 ? a->first : b->first;
    if (!order && first.kind == FACTOR_FLAG && first.weight != b->first.weight)
        return NULL;
    struct product *rest =
        product_times(algebra, order <= 0 ? a->rest : a, order >= 0 ? b->rest : b);
    if (!order && first.kind != FACTOR_FLAG) {
        first.weight += b->first.weight;
        if (fabs(first.weight) <= 4 * WEIGHT_RESOLUTION * fabs(b->first.weight))
            return rest;
    }
    return rest ? prepend(algebra, first, rest) : NULL;
}

struct product *product_raised(struct algebra *algebra, struct product *product, double power)
{
    if (product_is_one(product))
        return product;
    struct factor first = product->first;
    first.weight *= power;
    return prepend(algebra, first, product_raised(algebra, product->rest, power));
}

struct chain_value factor_applied(struct chain *chain, struct factor factor,
                                  struct chain_value value)
{
    struct chain_value weight = number_value(factor.weight);
    if (factor.kind == FACTOR_EXP)
        return APPLY(chain, IR_EXP, APPLY(chain, IR_MULTIPLY, weight, value));
    if (factor.weight == 1)
        return value;
    return factor.kind == FACTOR_FLAG ? APPLY(chain, IR_NOT, value)
           : factor.weight == -1      ? APPLY(chain, IR_DIVIDE, number_value(1), value)
                                      : APPLY(chain, IR_POWER, value, weight);
}

/* A value as `if condition then yes else no`. The condition is 1 if it is no choice. */
struct choice {
    struct chain_value condition, yes, no;
};

static struct choice choice_of(struct chain_value value)
{
    struct chain_term *term = value.term;
    if (term && term->op == IR_CHOOSE)
        return (struct choice){argument_of(term, 0), argument_of(term, 1), argument_of(term, 2)};
    if (term && term->op == IR_INDICATOR)
        return choice_of(argument_of(term, 0));
    if (term && term->op == IR_NOT)
        return (struct choice){argument_of(term, 0), number_value(0), number_value(1)};
    if (term && is_binary(value))
        return (struct choice){value, number_value(1), number_value(0)};
    return (struct choice){number_value(1), value, value};
}

/* The arms of one choice come together again, so what they share can be constant. */
static struct chain_value add_values(struct chain *chain, struct chain_value a,
                                     struct chain_value b)
{
    struct choice first = choice_of(a), second = choice_of(b);
    if (!first.condition.term || first.condition.term != second.condition.term)
        return APPLY(chain, IR_ADD, a, b);
    return APPLY(chain, IR_CHOOSE, first.condition, APPLY(chain, IR_ADD, first.yes, second.yes),
                 APPLY(chain, IR_ADD, first.no, second.no));
}

/* An arm that is not taken may be infinite or NaN, so it is left out, and not multiplied by 0. */
static struct chain_value multiply_values(struct chain *chain, struct chain_value a,
                                          struct chain_value b)
{
    for (int i = 0; i < 2 && !value_is(a, 1) && !value_is(b, 1); i++) {
        struct choice own = choice_of(i ? b : a);
        struct chain_value other = i ? a : b, zero = number_value(0);
        if (own.condition.term && value_is(own.no, 0))
            return APPLY(chain, IR_CHOOSE, own.condition, multiply_values(chain, own.yes, other),
                         zero);
        if (own.condition.term && value_is(own.yes, 0))
            return APPLY(chain, IR_CHOOSE, own.condition, zero,
                         multiply_values(chain, own.no, other));
    }
    return APPLY(chain, IR_MULTIPLY, a, b);
}

/* A function of today's axes alone needs no summand of its own beside one with a memory. */
static bool go_together(struct summand a, struct summand b)
{
    return a.product == b.product && (a.memory == b.memory || !a.memory || !b.memory);
}

void polynomial_include(struct algebra *algebra, struct polynomial *sum, struct summand summand)
{
    if (!summand.product || value_is(summand.coefficient, 0))
        return;
    if (++algebra->summands > MOST_SUMMANDS)
        fail(algebra->work, ERROR_LIMIT, *algebra->chain->span, "use fewer dates",
             "the payoff has too many cases for finite differences");
    summand.memory = kinds_of(summand.coefficient) & KIND_MEMORY ? summand.memory : NULL;
    if (summand.memory)
        summand = memory_absorb(algebra, summand);
    size_t place = summand.product->place;
    bool is_there = place < sum->count && sum->items[place].product == summand.product;
    if (is_there && !go_together(sum->items[place], summand))
        for (place = 0; place < sum->count && !go_together(sum->items[place], summand);)
            place++;
    if (!is_there || place == sum->count) {
        summand.product->place = sum->count;
        PUSH(algebra->work, *sum, summand);
        return;
    }
    struct summand *own = &sum->items[place];
    own->coefficient = add_values(algebra->chain, own->coefficient, summand.coefficient);
    own->memory = !(kinds_of(own->coefficient) & KIND_MEMORY) ? NULL
                  : own->memory                               ? own->memory
                                                              : summand.memory;
    if (!value_is(own->coefficient, 0))
        return;
    *own = sum->items[--sum->count];
    own->product->place = place;
}

struct polynomial polynomial_of(struct algebra *algebra, struct summand summand)
{
    struct polynomial sum = {0};
    polynomial_include(algebra, &sum, summand);
    return sum;
}

struct polynomial polynomial_today(struct algebra *algebra, struct chain_value value)
{
    return polynomial_of(algebra, (struct summand){algebra->one, .coefficient = value});
}

static struct polynomial of_factor(struct algebra *algebra, struct factor factor, double scale)
{
    return polynomial_of(
        algebra, (struct summand){product_of(algebra, factor), .coefficient = number_value(scale)});
}

/* The term without its constant factors, which go into `scale`. */
static struct chain_term *unscaled(struct chain_term *term, double *scale)
{
    for (;; term = term->operands.items[0]) {
        bool is_alone = term->operands.count == 1;
        if (term->op == IR_NEGATE)
            *scale = -*scale;
        else if (term->op == IR_MULTIPLY && is_alone)
            *scale *= argument_of(term, argument_of(term, 0).term != NULL).number;
        else if (term->op == IR_DIVIDE && is_alone && argument_of(term, 0).term)
            *scale /= argument_of(term, 1).number;
        else if (term->op != IR_PAYMENT)
            return term;
    }
}

struct polynomial polynomial_flag(struct algebra *algebra, struct chain_value value, bool wanted)
{
    if (!value.term)
        return polynomial_today(algebra, number_value(wanted ? value.number : 1 - value.number));
    if (value.term->op == IR_NOT || value.term->op == IR_INDICATOR)
        return polynomial_flag(algebra, argument_of(value.term, 0),
                               wanted != (value.term->op == IR_NOT));
    return of_factor(algebra, (struct factor){value.term, FACTOR_FLAG, wanted}, 1);
}

struct polynomial polynomial_exp(struct algebra *algebra, struct chain_value value, double weight)
{
    if (!value.term)
        return polynomial_today(algebra, number_value(exp(weight * value.number)));
    struct chain_term *term = unscaled(value.term, &weight);
    return of_factor(algebra, (struct factor){term, FACTOR_EXP, weight}, 1);
}

struct polynomial polynomial_older(struct algebra *algebra, struct chain_value value)
{
    if (!is_random(value))
        return polynomial_today(algebra, value);
    double scale = 1;
    struct chain_term *term = unscaled(value.term, &scale);
    if (term->op != IR_EXP && !is_binary(term_value(term)))
        return of_factor(algebra, (struct factor){term, FACTOR_POWER, 1}, scale);
    struct polynomial own = term->op == IR_EXP ? polynomial_exp(algebra, argument_of(term, 0), 1)
                                               : polynomial_flag(algebra, term_value(term), true);
    return polynomial_plus(algebra, (struct polynomial){0}, own, scale);
}

struct polynomial polynomial_plus(struct algebra *algebra, struct polynomial a, struct polynomial b,
                                  double weight)
{
    if (!b.count || (!a.count && weight == 1))
        return b.count ? b : a;
    struct polynomial sum = {0};
    for (size_t i = 0; i < a.count; i++)
        polynomial_include(algebra, &sum, a.items[i]);
    for (size_t i = 0; i < b.count; i++) {
        struct summand own = b.items[i];
        size_t place = own.product->place;
        /* The chain does not know that x + -1 * x is 0. */
        if (weight == -1 && place < sum.count && sum.items[place].product == own.product &&
            values_are_same(sum.items[place].coefficient, own.coefficient) &&
            own.coefficient.term) {
            sum.items[place] = sum.items[--sum.count];
            sum.items[place].product->place = place;
            continue;
        }
        own.coefficient = multiply_values(algebra->chain, number_value(weight), own.coefficient);
        polynomial_include(algebra, &sum, own);
    }
    return sum;
}

struct polynomial polynomial_times(struct algebra *algebra, struct polynomial a,
                                   struct polynomial b)
{
    struct polynomial sum = {0};
    for (size_t i = 0; i < a.count; i++) {
        for (size_t j = 0; j < b.count; j++) {
            struct summand x = a.items[i], y = b.items[j];
            struct product *product = product_times(algebra, x.product, y.product);
            if (product)
                polynomial_include(
                    algebra, &sum,
                    (struct summand){product,
                                     multiply_values(algebra->chain, x.coefficient, y.coefficient),
                                     memory_shared(algebra, x.memory, y.memory)});
        }
    }
    return sum;
}

static struct product *product_given(struct algebra *algebra, struct product *product,
                                     const struct chain_term *flag, bool value)
{
    if (!product->has_flag || product->first.term->date > flag->date)
        return product;
    if (product->first.term == flag && product->first.kind == FACTOR_FLAG)
        return (product->first.weight != 0) == value ? product->rest : NULL;
    struct product *rest = product_given(algebra, product->rest, flag, value);
    return rest == product->rest ? product : rest ? prepend(algebra, product->first, rest) : NULL;
}

struct polynomial polynomial_given(struct algebra *algebra, struct polynomial polynomial,
                                   const struct chain_term *flag, bool value)
{
    struct polynomial sum = {0};
    for (size_t i = 0; i < polynomial.count; i++) {
        struct summand own = polynomial.items[i];
        own.product = product_given(algebra, own.product, flag, value);
        polynomial_include(algebra, &sum, own);
    }
    return sum;
}

/* An arm that is a function of what the condition remembers needs no older factors. */
static struct polynomial masked(struct algebra *algebra, struct polynomial mask,
                                struct polynomial arm)
{
    struct chain_term *memory = mask.count == 1 ? mask.items->memory : NULL, *other = NULL;
    bool may_fit = memory;
    for (size_t i = 0; i < arm.count; i++)
        may_fit &= !arm.items[i].product->has_flag;
    struct chain_value coefficient = {0};
    if (may_fit && memory_express(algebra, arm, &memory, &other, &coefficient))
        arm = polynomial_of(algebra, (struct summand){algebra->one, coefficient, memory});
    return polynomial_times(algebra, mask, arm);
}

/* What both arms have stays out of the choice, or each date would split it further. */
struct polynomial polynomial_choose(struct algebra *algebra, struct polynomial yes,
                                    struct polynomial no, struct polynomial a, struct polynomial b)
{
    struct polynomial common = {0}, only_a = {0}, only_b = {0};
    bool *is_common = NEW_ARRAY(algebra->work, bool, b.count);
    for (size_t i = 0; i < b.count; i++)
        b.items[i].product->place = i;
    for (size_t i = 0; i < a.count; i++) {
        struct summand own = a.items[i];
        size_t place = own.product->place;
        bool is_in_both = place < b.count && b.items[place].product == own.product &&
                          values_are_same(b.items[place].coefficient, own.coefficient);
        if (is_in_both)
            is_common[place] = true;
        struct polynomial *part = is_in_both ? &common : &only_a;
        PUSH(algebra->work, *part, own);
    }
    for (size_t i = 0; i < b.count; i++)
        if (!is_common[i])
            PUSH(algebra->work, only_b, b.items[i]);
    struct polynomial first = masked(algebra, yes, only_a), second = masked(algebra, no, only_b);
    return polynomial_plus(algebra, polynomial_plus(algebra, common, first, 1), second, 1);
}
