#include "pde/tape.h"

#include <math.h>
#include <string.h>

#include "kernel/host.h"

struct compiler {
    struct chain *chain;
    struct tape *tape;
    size_t *makers; /* by a term's place, its instruction */
    size_t *uses;   /* the same, how many are still to come */
    LIST(size_t) free;
};

static size_t take_register(struct compiler *compiler)
{
    return compiler->free.count ? compiler->free.items[--compiler->free.count]
                                : compiler->tape->registers++;
}

static size_t register_of(struct compiler *compiler, struct chain_value value, bool is_spread)
{
    struct tape *tape = compiler->tape;
    if (!value.term)
        PUSH(compiler->chain->work, tape->instructions,
             {IR_CONSTANT, .result = take_register(compiler), .number = value.number,
              .is_uniform = true});
    struct instruction *maker = value.term
                                    ? &tape->instructions.items[compiler->makers[value.term->place]]
                                    : &LAST(tape->instructions);
    maker->is_spread |= is_spread && maker->is_uniform;
    return maker->result;
}

static size_t operand_count(const struct chain_term *term)
{
    return term->op == IR_EXPECTED ? 1 : term->arguments.count;
}

static void take_table(struct work *work, struct instruction *instruction,
                       const struct chain_term *pack)
{
    double *table = NEW_ARRAY(work, double, pack->arguments.count);
    for (size_t i = 0; i < pack->arguments.count; i++)
        table[i] = argument_of(pack, i).number;
    instruction->table = table;
    instruction->table_size = pack->arguments.count;
}

static void compile(struct compiler *compiler, const struct chain_term *term, uint64_t varying)
{
    struct work *work = compiler->chain->work;
    struct instruction own = {term->op, term, .is_uniform = !(term->kinds & varying)};
    if (term->op == IR_PACK)
        refuse(work, term->span, NULL, "the knots of an interpolation change along the path");
    size_t count = operand_count(term);
    for (size_t i = 0; i < count; i++) {
        struct chain_value operand = argument_of(term, i);
        if (operand.term && !is_random(operand))
            take_table(work, &own, operand.term);
        else
            own.operands[i] = register_of(compiler, operand, !own.is_uniform);
    }
    own.result = take_register(compiler);
    for (size_t i = 0; i < count; i++) {
        struct chain_value operand = argument_of(term, i);
        if (!operand.term || (is_random(operand) && !--compiler->uses[operand.term->place]))
            PUSH(work, compiler->free, own.operands[i]);
    }
    compiler->tape->decided |= op_decides(term->op) ? term->kinds : 0;
    compiler->makers[term->place] = compiler->tape->instructions.count;
    PUSH(work, compiler->tape->instructions, own);
}

const struct tape *tape_new(struct chain *chain, const struct chain_value *roots, size_t count,
                            uint64_t varying)
{
    struct work *work = chain->work;
    term_list terms = terms_under(chain, roots, count);
    struct tape *tape = NEW(work, struct tape);
    struct compiler compiler = {chain, tape, NEW_ARRAY(work, size_t, terms.count),
                                .uses = NEW_ARRAY(work, size_t, terms.count)};
    /* The first register stands for the operands that an operator lacks. */
    tape->registers = 1;
    for (size_t i = 0; i < terms.count; i++)
        for (size_t j = 0; j < operand_count(terms.items[i]); j++)
            if (is_random(argument_of(terms.items[i], j)))
                compiler.uses[argument_of(terms.items[i], j).term->place]++;
    for (size_t i = 0; i < count; i++)
        if (roots[i].term)
            compiler.uses[roots[i].term->place]++;
    for (size_t i = 0; i < terms.count; i++)
        compile(&compiler, terms.items[i], varying);
    tape->results = NEW_ARRAY(work, size_t, count);
    for (size_t i = 0; i < count; i++)
        tape->results[i] = register_of(&compiler, roots[i], true);
    return tape;
}

double *tape_registers(struct work *work, size_t registers)
{
    return NEW_ARRAY(work, double, registers *TAPE_LANES);
}

static void use_table(const struct instruction *own, const double *const *operands, double *result,
                      size_t lanes)
{
    for (size_t i = 0; own->op == IR_SEARCH && i < lanes; i++)
        result[i] = last_knot(own->table, (int)own->table_size, operands[2][i]);
    for (size_t i = 0; own->op == IR_LOOKUP && i < lanes; i++) {
        double point = operands[1][i];
        result[i] = point >= 0 && point < (double)own->table_size ? own->table[(size_t)point] : NAN;
    }
}

/* A step of Marsaglia's xorshift, which vectors can take. */
static uint64_t mixed(uint64_t word)
{
    word ^= word << 13;
    word ^= word >> 7;
    return word ^ word << 17;
}

static void note_pattern(const struct instruction *own, const double *const *operands,
                         const double *restrict result, uint64_t *restrict patterns, size_t lanes)
{
    const double *a = operands[0], *b = operands[1];
    bool is_kink = own->op == IR_MIN || own->op == IR_MAX || own->op == IR_ABS;
    for (size_t i = 0; is_kink && i < lanes; i++)
        patterns[i] = mixed(patterns[i] + (a[i] > b[i]));
    for (size_t i = 0; !is_kink && i < lanes; i++)
        patterns[i] = mixed(patterns[i] + (as_pattern(result[i]) >> 32));
}

static void compute(const struct instruction *own, struct tape_run *run,
                    const double *const *operands, double *result, size_t lanes)
{
    enum ir_op op = own->op;
    if (op == IR_CONSTANT)
        *result = own->number;
    else if (own->table)
        use_table(own, operands, result, lanes);
    else if (op == IR_EXPECTED || op == IR_PAYMENT || (op == IR_WITHIN && !run->is_strict))
        memcpy(result, operands[op == IR_WITHIN], lanes * sizeof *result);
    else if (!ir_op_info(op)->opencl)
        run->load(run, own->term, operands[0], result, lanes);
    else
        ir_evaluate(op, (union ir_cell *)result, (const union ir_cell *const *)operands, lanes);
}

static void execute(const struct tape *tape, struct tape_run *run)
{
    for (size_t i = 0; i < tape->instructions.count; i++) {
        const struct instruction *own = &tape->instructions.items[i];
        double *result = run->registers + own->result * TAPE_LANES;
        const double *operands[IR_MOST_OPERANDS];
        for (size_t j = 0; j < IR_MOST_OPERANDS; j++)
            operands[j] = run->registers + own->operands[j] * TAPE_LANES;
        compute(own, run, operands, result, own->is_uniform ? 1 : run->lanes);
        if (own->is_spread)
            fill(result, run->lanes, *result);
        if (run->watcher)
            run->watcher->watch(run->watcher, own, operands);
        if (own->is_uniform || !(run->patterns || run->decide) || !op_decides(own->op))
            continue;
        if (run->patterns)
            note_pattern(own, operands, result, run->patterns, run->lanes);
        if (run->decide)
            run->decide(run, own, operands, result);
    }
}

IR_WITH_FMA static void execute_in_vectors(const struct tape *tape, struct tape_run *run)
{
    execute(tape, run);
}

void tape_execute(const struct tape *tape, struct tape_run *run)
{
    if (ir_has_fma())
        execute_in_vectors(tape, run);
    else
        execute(tape, run);
}
