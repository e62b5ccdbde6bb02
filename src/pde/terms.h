/* The chain's terms, as finite differences use them. These operators are leaves, or have a meaning
 * of their own:
 *
 *   read          an axis at the term's date; at the date 0, as a step finds it
 *   step          a step's end, start or length
 *   draw_normal   one of a step's samples
 *   residual      a normal sample that only an exponential may use; it is dated within its step
 *   expected      a forecast of its first argument. The others are the state, if one is listed
 *   payment       its argument, of which only the mean may be used
 *   column        the number that a layer remembers
 *   store         a layer's values, for the remembered number that is its argument */
#ifndef SPL_PDE_TERMS_H
#define SPL_PDE_TERMS_H

#include "chain/terms.h"

enum { MOST_AXES = 3 };

/* The bits of a term's `kinds`. Above them, each axis has one for the terms that read it, and
 * another for those that depend on it through a layer. */
enum {
    KIND_TIME = 1 << 0,
    KIND_LENGTH = 1 << 1,
    KIND_STATE = 1 << 2, /* it moves with a step's axes or samples */
    KIND_DRAW = 1 << 3,
    KIND_MEMORY = 1 << 4,
    KIND_LAYER = 1 << 5,
    KIND_FORECAST = 1 << 6,
    KIND_PAYMENT = 1 << 7,
    KIND_RESIDUAL = 1 << 8,
};
enum { FIRST_AXIS_BIT = 16, AXIS_BITS = 24 };

#define ALL_AXES (((UINT64_C(1) << AXIS_BITS) - 1) << FIRST_AXIS_BIT)
#define ALL_KINDS UINT64_MAX

enum step_time { STEP_END, STEP_START, STEP_LENGTH };

/* A variable of a process that diffuses, or that steers one which does. */
struct axis {
    uint64_t bit;
    size_t place; /* among the axes that the outputs need */
    double start;
    bool diffuses;
    struct chain_term *before; /* its value as a step finds it */
    struct chain_value next;
    uint64_t needs; /* the axes that its future depends on, itself included */
    const struct span *span;
    const char *name;

    struct process *process;
    size_t variable;
};

struct term_facts {
    struct axis *axis;   /* of a read */
    struct layer *layer; /* of a store */
    struct claim *claim; /* of a forecast */
    size_t index;        /* of a step, its enum step_time; of a draw, its place */
    const struct polynomial *expansions[3];
};

struct term_facts *facts_of(struct chain *chain, struct chain_term *term);

static inline struct chain_value number_value(double number)
{
    return (struct chain_value){.number = number};
}

static inline struct chain_value term_value(struct chain_term *term)
{
    return (struct chain_value){.term = term};
}

static inline bool value_is(struct chain_value value, double number)
{
    return !value.term && value.number == number;
}

static inline bool values_are_same(struct chain_value a, struct chain_value b)
{
    return a.term == b.term && (a.term || a.number == b.number);
}

static inline uint64_t kinds_of(struct chain_value value)
{
    return value.term ? value.term->kinds : 0;
}

static inline double date_of(struct chain_value value)
{
    return value.term ? value.term->date : 0;
}

static inline struct chain_value argument_of(const struct chain_term *term, size_t index)
{
    return term->arguments.items[index];
}

/* The axes that those kinds depend on, directly or through a layer. */
static inline uint64_t axes_in(uint64_t kinds)
{
    return (kinds | kinds >> AXIS_BITS) & ALL_AXES;
}

/* A leaf. The tag keeps it apart from others of its operator. */
struct chain_term *leaf_new(struct chain *chain, enum ir_op op, uint64_t tag, double date,
                            uint64_t kinds);

/* A pure operator's result, simplified. Operands beyond its arity must be 0. */
struct chain_value apply(struct chain *chain, enum ir_op op,
                         const struct chain_value operands[IR_MOST_OPERANDS]);
#define APPLY(chain, op, ...) \
    apply(chain, op, (const struct chain_value[IR_MOST_OPERANDS]){__VA_ARGS__})

/* Whether it is always 0 or 1. */
bool is_binary(struct chain_value value);

/* Whether its value jumps or bends where its operands pass a threshold. */
bool op_decides(enum ir_op op);

/* The random terms that computing these needs, with operands before their users. It sets their
 * places. */
term_list terms_under(struct chain *chain, const struct chain_value *roots, size_t count);

/* Fails with "finite differences cannot price this: REASON". */
__attribute__((format(printf, 4, 5))) _Noreturn void
refuse(struct work *work, const struct span *span, const char *hint, const char *format, ...);

#endif
