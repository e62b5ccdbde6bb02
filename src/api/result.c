/* Results: their figures one by one, and the getters that look one up. */
#include "api/handles.h"
#include "engine/saved.h"

void spl_result_free(spl_result *result)
{
    if (result)
        arena_free(result->table->arena);
}

const spl_figure *spl_result_figure(const spl_result *result, size_t index)
{
    return result && index < result->table->list.count ? &result->table->list.items[index] : NULL;
}

const char *spl_figure_text(const spl_figure *figure, spl_figure_part part)
{
    return figure && (size_t)part < COUNT_OF(figure->texts) ? figure->texts[part] : NULL;
}

spl_role spl_figure_role(const spl_figure *figure)
{
    return figure ? figure->role : SPL_ROLE_NONE;
}

size_t spl_figure_output(const spl_figure *figure)
{
    return figure ? figure->place.output : SPL_NONE;
}

size_t spl_figure_item(const spl_figure *figure)
{
    return figure ? figure->place.item : SPL_NONE;
}

double spl_result_number(const spl_result *result, const spl_figure *figure)
{
    bool is_number = result && figure && figure->role >= SPL_ROLE_NUMBER;
    return is_number ? figure_value(result, figure)->number : NAN;
}

uint64_t spl_result_whole(const spl_result *result, const spl_figure *figure)
{
    return result && role_is_whole(spl_figure_role(figure)) ? figure_value(result, figure)->whole
                                                            : 0;
}

const char *spl_result_word(const spl_result *result, const spl_figure *figure)
{
    bool is_word = result && spl_figure_role(figure) == SPL_ROLE_WORD;
    return is_word ? figure_value(result, figure)->word : NULL;
}

static double number(const spl_result *result, enum field field, struct place place)
{
    const union figure_value *value = figures_find(result, field, place);
    return value ? value->number : NAN;
}

static uint64_t whole(const spl_result *result, enum field field, struct place place)
{
    const union figure_value *value = figures_find(result, field, place);
    return value ? value->whole : 0;
}

static const char *word(const spl_result *result, enum field field, struct place place)
{
    const union figure_value *value = figures_find(result, field, place);
    return value ? value->word : NULL;
}

#define RUN_GETTER(type, name, kind, field) \
    type spl_result_##name(const spl_result *result) \
    { \
        return kind(result, field, OF_RUN); \
    }

RUN_GETTER(bool, is_random, whole, RUN_IS_RANDOM)
RUN_GETTER(bool, is_partial, whole, RUN_IS_PARTIAL)
RUN_GETTER(uint64_t, paths, whole, RUN_PATHS)
RUN_GETTER(uint64_t, training_paths, whole, RUN_TRAINING_PATHS)
RUN_GETTER(uint64_t, steps, whole, RUN_STEPS)
RUN_GETTER(uint64_t, steps_taken, whole, RUN_STEPS_TAKEN)
RUN_GETTER(double, dt, number, RUN_DT)
RUN_GETTER(uint64_t, seed, whole, RUN_SEED)
RUN_GETTER(const char *, rng, word, RUN_RNG)
RUN_GETTER(bool, is_antithetic, whole, RUN_IS_ANTITHETIC)
RUN_GETTER(bool, meets_tolerance, whole, RUN_MEETS_TOLERANCE)
RUN_GETTER(const char *, precision, word, RUN_PRECISION)
RUN_GETTER(const char *, device, word, RUN_DEVICE)
RUN_GETTER(double, compile_seconds, number, RUN_COMPILE_SECONDS)
RUN_GETTER(double, run_seconds, number, RUN_SECONDS)

#define OUTPUT_GETTER(type, name, kind, field) \
    type spl_result_##name(const spl_result *result, size_t index) \
    { \
        return kind(result, field, OF_OUTPUT(index)); \
    }

OUTPUT_GETTER(const char *, output_name, word, MEAN_NAME)
OUTPUT_GETTER(bool, is_lower_bound, whole, MEAN_IS_LOWER_BOUND)
OUTPUT_GETTER(double, mean, number, MEAN_VALUE)
OUTPUT_GETTER(double, stddev, number, MEAN_STDDEV)
OUTPUT_GETTER(double, stderr, number, MEAN_STDERR)
OUTPUT_GETTER(double, widened_stderr, number, MEAN_WIDENED)
OUTPUT_GETTER(double, mesh_error, number, MEAN_MESH_ERROR)
OUTPUT_GETTER(double, interval_low, number, MEAN_LOW)
OUTPUT_GETTER(double, interval_high, number, MEAN_HIGH)
OUTPUT_GETTER(double, bias, number, BIAS_VALUE)
OUTPUT_GETTER(double, bias_stderr, number, BIAS_STDERR)

double spl_result_tolerance(const spl_result *result)
{
    return result ? fmax(0, number(result, RUN_TOLERANCE, OF_RUN)) : NAN;
}

size_t spl_result_output_count(const spl_result *result)
{
    return result ? result->table->outputs : 0;
}

spl_type spl_result_output_type(const spl_result *result, size_t index)
{
    if (!spl_result_output_name(result, index))
        return SPL_TYPE_NONE;
    return whole(result, MEAN_IS_BOOL, OF_OUTPUT(index)) ? SPL_TYPE_BOOL : SPL_TYPE_REAL;
}

size_t spl_result_quantile_count(const spl_result *result)
{
    return figures_count_items(result, QUANTILE_LEVEL);
}

double spl_result_quantile(const spl_result *result, size_t index, size_t quantile,
                           spl_quantile_figure figure)
{
    return (size_t)figure <= SPL_QUANTILE_TAIL_HIGH
               ? number(result, (enum field)(QUANTILE_LEVEL + figure),
                        (struct place){index, quantile})
               : NAN;
}

size_t spl_result_greek_count(const spl_result *result)
{
    return figures_count_items(result, GREEK_NAME);
}

const char *spl_result_greek_name(const spl_result *result, size_t greek)
{
    return word(result, GREEK_NAME, (struct place){0, greek});
}

const char *spl_result_greek_method(const spl_result *result, size_t index, size_t greek)
{
    return word(result, GREEK_METHOD, (struct place){index, greek});
}

double spl_result_greek(const spl_result *result, size_t index, size_t greek,
                        spl_greek_figure figure)
{
    static const enum field fields[] = {GREEK_VALUE, GREEK_STDERR,      GREEK_LOW,    GREEK_HIGH,
                                        GREEK_BUMP,  GREEK_SECOND_BUMP, GREEK_WIDENED};
    return (size_t)figure < COUNT_OF(fields)
               ? number(result, fields[figure], (struct place){index, greek})
               : NAN;
}

size_t spl_result_to_bytes(const spl_result *result, void *bytes, size_t capacity)
{
    struct packer counter = {0};
    if (result)
        saved_pack(&counter, result);
    if (result && bytes && counter.size <= capacity)
        saved_pack(&(struct packer){.bytes = bytes}, result);
    return counter.size;
}

spl_status spl_result_from_bytes(spl_context *context, const void *bytes, size_t size,
                                 spl_result **result)
{
    RETURN_STATUS_OF(context,
                     (require_pointers(&context->work, bytes && result),
                      *result = figures_hand_over(saved_unpack(&context->work, bytes, size))));
}
