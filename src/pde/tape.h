/* Terms as a list of operations, each of which is done for a block of lanes at a time. */
#ifndef SPL_PDE_TAPE_H
#define SPL_PDE_TAPE_H

#include "pde/terms.h"

enum { TAPE_LANES = 256 };

struct instruction {
    enum ir_op op;
    const struct chain_term *term; /* NULL for a constant */
    size_t result, operands[IR_MOST_OPERANDS];
    double number;
    const double *table; /* of a lookup or a search */
    size_t table_size;
    bool is_uniform; /* the same in all lanes */
    bool is_spread;  /* it is, and yet something needs all its lanes */
};

struct tape {
    LIST(struct instruction) instructions;
    size_t *results; /* their registers */
    size_t registers;
    uint64_t decided; /* the kinds that its decisions depend on */
};

/* Only terms with one of the `varying` kinds may differ from lane to lane. */
const struct tape *tape_new(struct chain *chain, const struct chain_value *roots, size_t count,
                            uint64_t varying);

/* It is shown each instruction that has been carried out. */
struct tape_watcher {
    void (*watch)(struct tape_watcher *watcher, const struct instruction *instruction,
                  const double *const *operands);
};

struct tape_run {
    double *registers; /* room for the tape's, each of TAPE_LANES */
    size_t lanes;
    bool is_strict; /* a number outside its stated domain is NaN */
    /* Gives a leaf's values. `operand` is that of a `store`. */
    void (*load)(struct tape_run *run, const struct chain_term *term, const double *operand,
                 double *result, size_t lanes);
    /* If it is set, each lane's gets a hash of what was decided there. */
    uint64_t *patterns;
    /* If it is set, it may change the result of an operator that decides. */
    void (*decide)(struct tape_run *run, const struct instruction *instruction,
                   const double *const *operands, double *result);
    struct tape_watcher *watcher; /* or NULL */
};

double *tape_registers(struct work *work, size_t registers);

void tape_execute(const struct tape *tape, struct tape_run *run);

static inline const double *tape_result(const struct tape *tape, const struct tape_run *run,
                                        size_t index)
{
    return run->registers + tape->results[index] * TAPE_LANES;
}

static inline void fill(double *numbers, size_t count, double number)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = number;
}

#endif
