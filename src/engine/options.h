/* A job's options. Each is one row of the table below, which gives it its field, its syntax, its
 * default and its line in `splc --help`. */
#ifndef SPL_ENGINE_OPTIONS_H
#define SPL_ENGINE_OPTIONS_H

#include <float.h>
#include <math.h>
#include <stdint.h>

#include "base/work.h"
#include "kernel.h"

enum option_kind {
    OPTION_WHOLE,  /* from `least` to `most` */
    OPTION_REAL,   /* a constant expression, above 0 and at most `most` */
    OPTION_WORD,   /* the place of a word in `form`, from 1; with no form, a switch */
    OPTION_NAMES,  /* a list of them */
    OPTION_LEVELS, /* a list of reals */
    /* Lists of NAME=VALUE, which add to what is set. A word without a name is for every name. */
    OPTION_NAMED_WORDS,
    OPTION_NAMED_REALS,
};

struct option_item {
    const char *name; /* or NULL */
    double number;
};

typedef LIST(struct option_item) option_list;

struct option {
    size_t offset;
    const char *name, *form;
    const char *help, *default_text; /* one without help is not listed, and comes last */
    const char *rule;                /* it completes "NAME must be" */
    uint64_t initial;                /* the default; 0 leaves the choice to the code that uses it */
    double least, most;
    enum option_kind kind;
    bool shapes_greeks, keeps_digits;
};

/* These follow the words of their options. */
enum { PRICING_MONTECARLO = 1, PRICING_PDE, PRICING_BOTH };
enum { SCHEME_ADI = 1, SCHEME_EXPLICIT };

/* clang-format off */
#define OPTIONS(X) \
    X(uint64_t, paths, WHOLE, "paths", "N", "how many paths to simulate", "1000000", \
      "a whole number from 1 to 2^64 - 1, such as 1e6 or 250_000", \
      .initial = 1000000, .least = 1, .most = INFINITY) \
    X(double, dt, REAL, "dt", "X", "the longest time step, or inf; if unset, models may cut it", \
      "1/365", "above 0", .most = INFINITY) \
    X(uint64_t, seed, WHOLE, "seed", "N", "picks the random numbers", "1", \
      "a whole number from 0 to 2^64 - 1", .initial = 1, .most = INFINITY) \
    X(uint64_t, lanes, WORD, "lanes", "1|2|4|8|16|32", "the paths of each work-item", \
      "what suits the device", "1, 2, 4, 8, 16 or 32", .keeps_digits = true) \
    X(uint64_t, precision, WORD, "precision", "f64|f32", "the arithmetic along a path", \
      "f64 where the device has it", .rule = "f64 or f32") \
    X(uint64_t, rng, WORD, "rng", "mwc64x|mrg32k3a|sobol", "the generator", "mwc64x", \
      "mwc64x, mrg32k3a or sobol", .initial = 1) \
    X(uint64_t, antithetic, WORD, "antithetic", "", "simulate mirrored pairs of paths", "off", \
      .rule = "on or off") \
    X(double, tolerance, REAL, "tolerance", "X", \
      "stop once every standard error is at most X; paths is then a cap", "off", \
      "a finite standard error above 0, or off", .most = DBL_MAX) \
    X(option_list, quantiles, LEVELS, "quantiles", "P,...", \
      "give quantiles and tail means at these levels, such as 1%,99.9%", "off", \
      "levels above 0 and below 1, such as 0.5,99%", .most = 1 - DBL_EPSILON / 2) \
    X(uint64_t, bias, WORD, "bias", "", "estimate the error that the time step makes", "off", \
      .rule = "on or off") \
    X(uint64_t, training_paths, WHOLE, "training-paths", "N", \
      "how many paths exercise rules and forecasts are fitted on", "what suits the fit", \
      "a whole number from 1 to 1e8, or off", .least = 1, .most = SPL_MOST_TRAINING_PATHS) \
    X(uint64_t, degree, WHOLE, "degree", "N", "the degree of the fitted polynomials", \
      "what suits the fit", "a whole number from 1 to 12, or off", \
      .least = 1, .most = SPL_MOST_DEGREE) \
    X(option_list, greeks, NAMES, "greeks", "all|NAME,...", \
      "give derivatives by these parameters, such as s,v,curve[3],s:s", "off", \
      "parameters, such as s,v,curve[3],s:s, or all", .shapes_greeks = true) \
    X(option_list, greek_method, NAMED_WORDS, "greek-method", "adjoint|bump", \
      "how to take all Greeks, or some, as in s=bump,v=adjoint", "what suits each Greek", \
      "adjoint or bump", .shapes_greeks = true) \
    X(option_list, bump, NAMED_REALS, "bump", "NAME=X,...", \
      "how far a bumped parameter moves, as in s=0.5,v=1%", "what suits each Greek", \
      "a parameter and a finite size above 0, as in s=0.5,v=1%", \
      .most = DBL_MAX, .shapes_greeks = true) \
    X(uint64_t, method, WORD, "method", "montecarlo|pde|both", \
      "simulate, solve by finite differences, or compare the two", "montecarlo", \
      "montecarlo, pde or both", .initial = PRICING_MONTECARLO) \
    X(uint64_t, scheme, WORD, "scheme", "adi|explicit", "how finite differences step in time", \
      "adi", "adi or explicit", .initial = SCHEME_ADI) \
    X(uint64_t, book_rows, WHOLE, "book-rows", "N", .rule = "a whole number", \
      .most = INFINITY, .keeps_digits = true) \
    X(uint64_t, numbers_as_inputs, WORD, "numbers-as-inputs", "", .rule = "on or off")
/* clang-format on */

struct options {
#define X(type, field, ...) type field;
    OPTIONS(X)
#undef X
    uint64_t are_given; /* a bit for each row */
};

/* NULL past the end. */
const struct option *option_at(size_t index);
/* It fails if there is none of that name. */
const struct option *option_named(struct work *work, const char *name);

struct options options_default(void);

/* NULL or "off" restores the default. New lists are in the arena. */
void options_set(struct work *work, struct options *options, const struct option *option,
                 const char *text);

/* What options_set would take to get the same; NULL if the option is not given. */
const char *options_text(struct work *work, const struct options *options,
                         const struct option *option);

/* Fails if an option is given that the method has no use for. */
void options_check_method(struct work *work, const struct options *options);

/* Moves all the lists to `work->kept`. */
void options_keep(struct work *work, struct options *options);

/* Of those that bear on the digits. */
uint64_t options_hash(uint64_t hash, const struct options *options);

/* What a list of NAME=VALUE gives that name, or 0. */
double option_for(option_list list, const char *name);

static inline double options_dt(const struct options *options)
{
    return options->dt > 0 ? options->dt : 1.0 / 365;
}

static inline struct sampling options_sampling(const struct options *options)
{
    return (struct sampling){(enum rng)(options->rng - 1), options->antithetic};
}

/* These two give 0 to leave it to the device. */
static inline enum precision options_precision(const struct options *options)
{
    return !options->precision ? 0 : options->precision == 1 ? PRECISION_F64 : PRECISION_F32;
}

static inline unsigned options_lanes(const struct options *options)
{
    return 1U << options->lanes >> 1;
}

#endif
