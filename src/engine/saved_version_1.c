/* The layout that release 0.1.0 saved, and the figures that it worked out from it. */
#include <string.h>

#include "engine/saved.h"
#include "greeks/greeks.h"
#include "statistics/estimate.h"

/* The bits of the first word, and of each output's. */
enum { IS_RANDOM = 1, IS_TRAINED = 2, HAS_GREEKS = 4 };
enum { IS_BOOL = 1, IS_LOWER_BOUND = 2 };
enum { SINGLE_PRECISION = 4 };

struct reader {
    struct figures *table;
    struct unpacker *from;
    bool is_random, is_single, has_bias, has_tolerance;
    struct sampling sampling;
    size_t outputs, level_count, greek_count;
    double *levels;
    const char **greeks;
    uint64_t paths;
};

static double *read_reals(const struct reader *reader, size_t count)
{
    double *reals = NEW_ARRAY(reader->table->work, double, count);
    for (size_t i = 0; i < count; i++)
        reals[i] = unpack_real(reader->from);
    return reals;
}

static void read_options(struct reader *reader, uint64_t flags)
{
    struct figures *table = reader->table;
    struct unpacker *from = reader->from;
    figures_whole(table, RUN_IS_RANDOM, OF_RUN, reader->is_random = flags & IS_RANDOM);
    if (flags & IS_TRAINED)
        figures_whole(table, RUN_TRAINING_PATHS, OF_RUN, unpack_word(from));
    reader->is_single = unpack_word(from) == SINGLE_PRECISION;
    figures_word(table, RUN_PRECISION, OF_RUN, reader->is_single ? "f32" : "f64");
    const char *rng = unpack_text(from);
    figures_word(table, RUN_RNG, OF_RUN, rng);
    reader->sampling =
        (struct sampling){strcmp(rng, "sobol") == 0 ? RNG_SOBOL : RNG_MWC64X, unpack_word(from)};
    figures_whole(table, RUN_IS_ANTITHETIC, OF_RUN, reader->sampling.is_antithetic);
    reader->has_bias = unpack_word(from) && reader->is_random;
    figures_whole(table, RUN_SEED, OF_RUN, unpack_word(from));
    const double *reals = read_reals(reader, 4);
    reader->has_tolerance = reals[0] > 0;
    figures_numbers(table, RUN_TOLERANCE, OF_RUN, reals, reader->has_tolerance);
    figures_numbers(table, RUN_DT, OF_RUN, reals + 1, 1);
    figures_numbers(table, RUN_COMPILE_SECONDS, OF_RUN, reals + 2, 2);
    figures_word(table, RUN_DEVICE, OF_RUN, unpack_text(from));
}

static void read_names(struct reader *reader, uint64_t flags)
{
    struct unpacker *from = reader->from;
    reader->outputs = unpack_count(from, 3);
    for (size_t i = 0; i < reader->outputs; i++) {
        figures_word(reader->table, MEAN_NAME, OF_OUTPUT(i), unpack_text(from));
        uint64_t own = unpack_word(from);
        figures_whole(reader->table, MEAN_IS_BOOL, OF_OUTPUT(i), (own & IS_BOOL) != 0);
        figures_whole(reader->table, MEAN_IS_LOWER_BOUND, OF_OUTPUT(i),
                      (own & IS_LOWER_BOUND) != 0);
    }
    reader->level_count =
        unpack_count(from, 1 + (reader->is_random ? reader->outputs * QUANTILE_FIGURES : 0));
    reader->levels = read_reals(reader, reader->level_count);
    reader->greek_count = flags & HAS_GREEKS ? unpack_count(from, 1 + 2 * reader->outputs) : 0;
    reader->greeks = NEW_ARRAY(reader->table->work, const char *, reader->greek_count);
    for (size_t i = 0; i < reader->greek_count; i++)
        reader->greeks[i] = unpack_text(from);
}

/* It is the standard error, twice, and the interval. */
static void state_error(const struct reader *reader, enum field first, struct place place,
                        double mean, double error)
{
    double margin =
        reader->is_random ? interval_factor(reader->sampling, reader->paths) * error : 0;
    bool is_lone_path = reader->paths == 1 && reader->sampling.rng != RNG_SOBOL;
    double stated = isnan(mean) ? NAN : !reader->is_random || is_lone_path ? 0 : error;
    FIGURES_NUMBERS(reader->table, first, place, stated, stated, mean - margin, mean + margin);
}

static void read_means(const struct reader *reader)
{
    const double *moments = read_reals(reader, 2 * reader->outputs);
    for (size_t i = 0; i < reader->outputs; i++) {
        double mean = moments[2 * i], stddev = moments[2 * i + 1];
        const double *errors = reader->is_random ? read_reals(reader, 3) : (double[3]){0};
        FIGURES_NUMBERS(reader->table, MEAN_VALUE, OF_OUTPUT(i), mean, stddev);
        state_error(reader, MEAN_STDERR, OF_OUTPUT(i), mean, errors[0]);
        /* The bias was twice the effect of halving the steps, unless that was within rounding. */
        double noise = (fabs(mean) + stddev) * (reader->is_single ? 2e-6 : 1e-11);
        bool is_noise = fabs(errors[1]) <= noise && errors[2] <= noise;
        if (reader->has_bias)
            FIGURES_NUMBERS(reader->table, BIAS_VALUE, OF_OUTPUT(i), is_noise ? 0 : 2 * errors[1],
                            is_noise ? 0 : 2 * errors[2]);
    }
    for (size_t i = 0; i < reader->outputs * reader->level_count; i++) {
        struct place place = {i / reader->level_count, i % reader->level_count};
        double *numbers = read_reals(reader, reader->is_random ? QUANTILE_FIGURES : 0);
        for (size_t j = 0; j < QUANTILE_FIGURES; j++)
            FIGURES_NUMBERS(reader->table, QUANTILE_LEVEL + j, place,
                            reader->is_random ? numbers[j]
                            : j               ? moments[2 * place.output]
                                              : reader->levels[place.item]);
    }
}

static void read_greeks(const struct reader *reader)
{
    struct unpacker *from = reader->from;
    bool *has_value = NEW_ARRAY(reader->table->work, bool, reader->greek_count);
    for (size_t greek = 0; greek < reader->greek_count; greek++) {
        uint64_t method = unpack_word(from);
        from->is_damaged |= method > METHOD_ADJOINT_BUMP;
        has_value[greek] = method != METHOD_NONE;
        const double *rest = read_reals(reader, 5); /* a warning, and each bump with its side */
        for (struct place place = {0, greek}; place.output < reader->outputs; place.output++) {
            figures_word(reader->table, GREEK_NAME, place, reader->greeks[greek]);
            figures_word(reader->table, GREEK_METHOD, place,
                         greek_method_name((enum greek_method)(method % METHOD_COUNT)));
            FIGURES_NUMBERS(reader->table, GREEK_BUMP, place, rest[1] > 0 ? rest[1] : NAN,
                            rest[3] > 0 ? rest[3] : NAN);
        }
    }
    for (size_t i = 0; i < reader->greek_count * reader->outputs; i++) {
        struct place place = {i % reader->outputs, i / reader->outputs};
        const double *own = read_reals(reader, 2);
        double mean = has_value[place.item] ? own[0] : NAN;
        FIGURES_NUMBERS(reader->table, GREEK_VALUE, place, mean);
        state_error(reader, GREEK_STDERR, place, mean, own[1]);
    }
}

void saved_unpack_version_1(struct figures *table, struct unpacker *from)
{
    struct reader reader = {table, .from = from};
    uint64_t flags = unpack_word(from);
    read_options(&reader, flags);
    read_names(&reader, flags);
    figures_whole(table, RUN_IS_PARTIAL, OF_RUN, unpack_word(from));
    uint64_t meets_tolerance = unpack_word(from);
    if (reader.has_tolerance)
        figures_whole(table, RUN_MEETS_TOLERANCE, OF_RUN, meets_tolerance);
    figures_whole(table, RUN_PATHS, OF_RUN, reader.paths = unpack_word(from));
    uint64_t steps = unpack_word(from);
    figures_whole(table, RUN_STEPS, OF_RUN, steps);
    figures_whole(table, RUN_STEPS_TAKEN, OF_RUN, steps);
    read_means(&reader);
    read_greeks(&reader);
}
