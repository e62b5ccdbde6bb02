/* Results as bytes, for a host that prices rows on several machines. */
#include "api/result.h"

/* "SPLRSULT". Version 2 added the margins of each interval, the steps taken, and the biases as
 * stated. */
static const struct message_kind result_kind = {UINT64_C(0x544C5553524C5053), 2, 1};

/* The bits of the first word, and of each output's. */
enum { RESULT_IS_RANDOM = 1, RESULT_IS_TRAINED = 2, RESULT_HAS_GREEKS = 4 };
enum { OUTPUT_IS_BOOL = 1, OUTPUT_IS_LOWER_BOUND = 2 };

static _Noreturn void refuse_bytes(struct work *work, const char *what, const char *problem)
{
    fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "the bytes cannot be read as %s: %s", what, problem);
}

struct unpacker open_bytes(struct work *work, const void *bytes, size_t size,
                           struct message_kind kind, const char *what)
{
    struct unpacker unpacker;
    const char *problem = unpack_start(&unpacker, bytes, size, kind);
    if (problem)
        refuse_bytes(work, what, problem);
    return unpacker;
}

void close_bytes(struct work *work, const struct unpacker *unpacker, const char *what)
{
    if (unpacker->is_damaged || unpacker->left)
        refuse_bytes(work, what, "they contradict themselves");
}

void pack_biases(struct packer *packer, const struct bias *biases, size_t count)
{
    pack_word(packer, biases != NULL);
    for (size_t i = 0; biases && i < count; i++) {
        pack_real(packer, biases[i].value);
        pack_real(packer, biases[i].error);
    }
}

struct bias *unpack_biases(struct unpacker *from, struct bias *room, size_t count)
{
    if (!unpack_word(from))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        room[i].value = unpack_real(from);
        room[i].error = unpack_real(from);
    }
    return room;
}

static void pack_header(struct packer *packer, const struct result_header *header)
{
    pack_word(packer, (header->is_random ? RESULT_IS_RANDOM : 0) |
                          (header->training_paths ? RESULT_IS_TRAINED : 0) |
                          (header->greek_count ? RESULT_HAS_GREEKS : 0));
    if (header->training_paths)
        pack_word(packer, header->training_paths);
    pack_word(packer, header->precision);
    pack_text(packer, rng_name(header->sampling.rng));
    pack_word(packer, header->sampling.is_antithetic);
    pack_word(packer, header->has_bias);
    pack_word(packer, header->seed);
    pack_real(packer, header->tolerance);
    pack_real(packer, header->dt);
    pack_real(packer, header->compile_seconds);
    pack_real(packer, header->run_seconds);
    pack_text(packer, header->device);
    pack_word(packer, header->output_count);
    for (size_t i = 0; i < header->output_count; i++) {
        pack_text(packer, header->outputs[i].name);
        pack_word(packer, (header->outputs[i].type == IR_BOOL ? OUTPUT_IS_BOOL : 0) |
                              (header->outputs[i].is_lower_bound ? OUTPUT_IS_LOWER_BOUND : 0));
    }
    pack_word(packer, header->level_count);
    for (size_t i = 0; i < header->level_count; i++)
        pack_real(packer, header->levels[i]);
    if (header->greek_count)
        pack_word(packer, header->greek_count);
    for (size_t i = 0; i < header->greek_count; i++)
        pack_text(packer, header->greek_names[i]);
}

static struct result_header *unpack_header(struct work *work, struct unpacker *from)
{
    struct result_header *header = work_keep(work, NULL, sizeof *header);
    uint64_t flags = unpack_word(from);
    header->is_random = flags & RESULT_IS_RANDOM;
    header->training_paths = flags & RESULT_IS_TRAINED ? unpack_word(from) : 0;
    header->precision = unpack_word(from) == PRECISION_F32 ? PRECISION_F32 : PRECISION_F64;
    from->is_damaged |= !rng_named(unpack_text(from), &header->sampling.rng);
    header->sampling.is_antithetic = unpack_word(from);
    header->has_bias = unpack_word(from) && header->is_random;
    header->seed = unpack_word(from);
    header->tolerance = unpack_real(from);
    header->dt = unpack_real(from);
    header->compile_seconds = unpack_real(from);
    header->run_seconds = unpack_real(from);
    header->device = keep_string(work, unpack_text(from));
    header->output_count = unpack_count(from, 3);
    header->outputs = work_keep(work, NULL, header->output_count * sizeof *header->outputs);
    for (size_t i = 0; i < header->output_count; i++) {
        header->outputs[i].name = keep_string(work, unpack_text(from));
        uint64_t own = unpack_word(from);
        header->outputs[i].type = own & OUTPUT_IS_BOOL ? IR_BOOL : IR_REAL;
        header->outputs[i].is_lower_bound = own & OUTPUT_IS_LOWER_BOUND;
    }
    header->level_count =
        unpack_count(from, 1 + (header->is_random ? header->output_count * QUANTILE_FIGURES : 0));
    double *levels = work_keep(work, NULL, header->level_count * sizeof *levels);
    for (size_t i = 0; i < header->level_count; i++)
        levels[i] = unpack_real(from);
    header->levels = levels;
    header->greek_count =
        flags & RESULT_HAS_GREEKS ? unpack_count(from, 1 + 2 * header->output_count) : 0;
    const char **names = (const char **)work_keep(work, NULL, header->greek_count * sizeof *names);
    for (size_t i = 0; i < header->greek_count; i++)
        names[i] = keep_string(work, unpack_text(from));
    header->greek_names = names;
    return header;
}

static void pack_margins(struct packer *packer, struct errors errors)
{
    pack_real(packer, errors.margins[BELOW]);
    pack_real(packer, errors.margins[ABOVE]);
}

static void unpack_margins(struct unpacker *from, const spl_result *result, struct errors *errors)
{
    for (enum side side = BELOW; side < SIDES; side++)
        errors->margins[side] =
            from->version > 1
                ? unpack_real(from)
                : interval_factor(result->header->sampling, result->paths) * errors->standard_error;
}

static void pack_result(struct packer *packer, const spl_result *result)
{
    const struct result_header *header = result->header;
    pack_start(packer, result_kind);
    pack_header(packer, header);
    pack_word(packer, result->is_partial);
    pack_word(packer, result->meets_tolerance);
    pack_word(packer, result->paths);
    pack_word(packer, result->steps);
    for (size_t i = 0; i < header->output_count; i++) {
        pack_real(packer, result->outputs[i].mean);
        pack_real(packer, result->outputs[i].stddev);
    }
    for (size_t i = 0; header->is_random && i < header->output_count; i++) {
        pack_real(packer, result->errors[i].standard_error);
        pack_margins(packer, result->errors[i]);
    }
    for (size_t i = 0; header->is_random && i < header->output_count * header->level_count; i++)
        for (size_t figure = 0; figure < QUANTILE_FIGURES; figure++)
            pack_real(packer, result->quantiles[i].figures[figure]);
    pack_ways(packer, result->ways, header->greek_count);
    for (size_t i = 0; i < header->greek_count * header->output_count; i++) {
        pack_real(packer, result->greeks[i].mean);
        pack_real(packer, result->greeks[i].errors.standard_error);
        pack_margins(packer, result->greeks[i].errors);
    }
    pack_word(packer, result->steps_taken);
    pack_biases(packer, result->biases, header->output_count);
    pack_biases(packer, result->own_biases, header->output_count);
    pack_end(packer);
}

size_t spl_result_to_bytes(const spl_result *result, void *bytes, size_t capacity)
{
    struct packer counter = {0};
    if (result)
        pack_result(&counter, result);
    if (result && bytes && counter.size <= capacity)
        pack_result(&(struct packer){.bytes = bytes}, result);
    return counter.size;
}

static void unpack_spread(struct work *work, struct unpacker *from, spl_result *result)
{
    size_t count = result->header->output_count, quantiles = count * result->header->level_count;
    result->errors = work_keep(work, NULL, count * sizeof *result->errors);
    result->quantiles = work_keep(work, NULL, quantiles * sizeof *result->quantiles);
    for (size_t i = 0; i < count; i++) {
        result->errors[i].standard_error = unpack_real(from);
        if (from->version == 1) {
            result->errors[i].step_effect = unpack_real(from);
            result->errors[i].step_effect_error = unpack_real(from);
        }
        unpack_margins(from, result, &result->errors[i]);
    }
    for (size_t i = 0; i < quantiles; i++)
        for (size_t figure = 0; figure < QUANTILE_FIGURES; figure++)
            result->quantiles[i].figures[figure] = unpack_real(from);
}

static void unpack_greeks(struct work *work, struct unpacker *from, spl_result *result)
{
    size_t count = result->header->greek_count, figures = count * result->header->output_count;
    result->ways = work_keep(work, NULL, count * sizeof *result->ways);
    result->greeks = work_keep(work, NULL, figures * sizeof *result->greeks);
    unpack_ways(from, result->ways, count);
    for (size_t i = 0; i < figures; i++) {
        result->greeks[i].mean = unpack_real(from);
        result->greeks[i].errors.standard_error = unpack_real(from);
        unpack_margins(from, result, &result->greeks[i].errors);
    }
}

static void unpack_steps(struct work *work, struct unpacker *from, spl_result *result)
{
    const struct result_header *header = result->header;
    size_t count = header->output_count;
    struct bias *room = work_keep(work, NULL, 2 * count * sizeof *room);
    if (from->version > 1) {
        result->steps_taken = unpack_word(from);
        result->biases = unpack_biases(from, room, count);
        result->own_biases = unpack_biases(from, room + count, count);
        return;
    }
    /* Version 1 stated twice the effect of halving the steps. */
    result->steps_taken = result->steps;
    result->biases = header->has_bias ? room : NULL;
    for (size_t i = 0; header->has_bias && i < count; i++) {
        struct bias effect = step_effect(result->errors[i], result->outputs[i], header->precision);
        room[i] = (struct bias){2 * effect.value, 2 * effect.error};
    }
}

static void unpack_result(struct work *work, const void *bytes, size_t size, spl_result **out)
{
    require_pointers(work, bytes && out);
    struct unpacker from = open_bytes(work, bytes, size, result_kind, "a result");
    const struct result_header *header = unpack_header(work, &from);
    spl_result *result =
        work_keep(work, NULL, sizeof *result + header->output_count * sizeof *result->outputs);
    result->header = header;
    result->is_partial = unpack_word(&from);
    result->meets_tolerance = unpack_word(&from);
    result->paths = unpack_word(&from);
    result->steps = unpack_word(&from);
    for (size_t i = 0; i < header->output_count; i++) {
        result->outputs[i].mean = unpack_real(&from);
        result->outputs[i].stddev = unpack_real(&from);
    }
    if (header->is_random)
        unpack_spread(work, &from, result);
    unpack_greeks(work, &from, result);
    unpack_steps(work, &from, result);
    close_bytes(work, &from, "a result");
    result->arena = work_take_kept(work);
    *out = result;
}

spl_status spl_result_from_bytes(spl_context *context, const void *bytes, size_t size,
                                 spl_result **result)
{
    RETURN_STATUS_OF(context, unpack_result(&context->work, bytes, size, result));
}
