/* Everything that a result can state. Text, JSON, CSV and the saved bytes are all written from
 * these two tables, so a new statistic needs only its rows here and a pricer that fills them. */
#ifndef SPL_ENGINE_FIELDS_H
#define SPL_ENGINE_FIELDS_H

/* Its key in JSON, and for a list of items what joins an item's label to the output's name in a
 * column's name. An item's first field is its label. */
#define STATISTICS(X) \
    X(RUN, "", NULL) \
    X(FILTER, "filter", NULL) \
    X(MEAN, "", NULL) \
    X(BIAS, "bias", NULL) \
    X(OWN_STEP_BIAS, "own_step_bias", NULL) \
    X(PDE, "pde", NULL) \
    X(QUANTILE, "quantiles", "_q") \
    X(GREEK, "greeks", "/")

/* Where a field shows if the entry is a formula, which has no spread. */
enum in_formula { HIDDEN, IN_JSON, SHOWN };

/* Statistic, name, role, JSON key, end of its CSV column's name, heading in text, and the above.
 * NULL leaves it out of that format. They are written in this order. Saved results hold the names.
 */
/* clang-format off */
#define FIELDS(X) \
    X(RUN, IS_RANDOM, FLAG, NULL, NULL, NULL, HIDDEN) \
    X(RUN, IS_PARTIAL, MARK, "partial", NULL, NULL, IN_JSON) \
    X(RUN, METHOD, WORD, "method", NULL, NULL, IN_JSON) \
    X(RUN, SCHEME, WORD, "scheme", NULL, NULL, IN_JSON) \
    X(RUN, MESH, WORD, "mesh", NULL, NULL, IN_JSON) \
    X(RUN, NODES, COUNT, "nodes", NULL, NULL, IN_JSON) \
    X(RUN, NODE_STEPS, COUNT, "node_steps", NULL, NULL, IN_JSON) \
    X(RUN, PATHS, COUNT, "paths", NULL, NULL, IN_JSON) \
    X(RUN, DT, NUMBER, "dt", NULL, NULL, IN_JSON) \
    X(RUN, STEPS, COUNT, "steps", NULL, NULL, IN_JSON) \
    X(RUN, STEPS_TAKEN, COUNT, "steps_taken", NULL, NULL, IN_JSON) \
    X(RUN, SEED, COUNT, "seed", NULL, NULL, IN_JSON) \
    X(RUN, TRAINING_PATHS, COUNT, "training_paths", NULL, NULL, IN_JSON) \
    X(RUN, RNG, WORD, "rng", NULL, NULL, IN_JSON) \
    X(RUN, IS_ANTITHETIC, MARK, "antithetic", NULL, NULL, IN_JSON) \
    X(RUN, TOLERANCE, NUMBER, "tolerance", NULL, NULL, IN_JSON) \
    X(RUN, MEETS_TOLERANCE, FLAG, "tolerance_met", NULL, NULL, IN_JSON) \
    X(RUN, PRECISION, WORD, "precision", NULL, NULL, IN_JSON) \
    X(RUN, DEVICE, WORD, "device", NULL, NULL, IN_JSON) \
    X(RUN, COMPILE_SECONDS, NUMBER, NULL, NULL, NULL, HIDDEN) \
    X(RUN, SECONDS, NUMBER, NULL, NULL, NULL, HIDDEN) \
    \
    X(FILTER, ISLANDS, COUNT, "islands", NULL, NULL, HIDDEN) \
    X(FILTER, PARTICLES, COUNT, "particles", NULL, NULL, HIDDEN) \
    X(FILTER, TIMES, NUMBER, "times", NULL, NULL, HIDDEN) \
    X(FILTER, ESS_BY_DATE, NUMBER, "ess", NULL, NULL, HIDDEN) \
    X(FILTER, LOG_LIKELIHOODS, NUMBER, "log_likelihoods", NULL, NULL, HIDDEN) \
    X(FILTER, IS_DEGENERATE, FLAG, "degenerate", NULL, NULL, HIDDEN) \
    \
    X(MEAN, NAME, WORD, "name", NULL, NULL, IN_JSON) \
    X(MEAN, IS_BOOL, FLAG, NULL, NULL, NULL, HIDDEN) \
    X(MEAN, VALUE, ESTIMATE, "mean", "", "mean", SHOWN) \
    X(MEAN, STDDEV, STDDEV, "stddev", "_stddev", "stddev", IN_JSON) \
    X(MEAN, STDERR, ERROR, "stderr", NULL, NULL, IN_JSON) \
    X(MEAN, WIDENED, ERROR, "widened_stderr", "_stderr", "standard error", HIDDEN) \
    X(MEAN, LOW, LOW, "interval", NULL, "95% interval", HIDDEN) \
    X(MEAN, HIGH, HIGH, "interval", NULL, "95% interval", HIDDEN) \
    X(MEAN, FIT_STDERR, NUMBER, "fit_stderr", NULL, NULL, HIDDEN) \
    X(MEAN, MESH_ERROR, ERROR, "error", "_error", "error", HIDDEN) \
    X(MEAN, IS_LOWER_BOUND, MARK, "lower_bound", NULL, NULL, IN_JSON) \
    \
    X(BIAS, VALUE, BIAS, "mean", "_bias", "step bias", SHOWN) \
    X(BIAS, STDERR, ERROR, "stderr", "_bias_stderr", "its error", SHOWN) \
    \
    X(OWN_STEP_BIAS, VALUE, BIAS, "mean", NULL, "own-step bias", SHOWN) \
    X(OWN_STEP_BIAS, STDERR, ERROR, "stderr", NULL, "its error", SHOWN) \
    \
    X(PDE, VALUE, ESTIMATE, "mean", "_pde", "finite differences", HIDDEN) \
    X(PDE, ERROR, ERROR, "error", "_pde_error", "error", HIDDEN) \
    X(PDE, GAP, GAP, "gap", "_gap", "gap in standard errors", HIDDEN) \
    X(PDE, REASON, WORD, "explained_by", "_explained_by", "explained by", HIDDEN) \
    \
    X(QUANTILE, LEVEL, LEVEL, "p", NULL, "level", IN_JSON) \
    X(QUANTILE, VALUE, ESTIMATE, "value", "", "quantile", IN_JSON) \
    X(QUANTILE, LOW, LOW, "interval", "_low", "95% interval", IN_JSON) \
    X(QUANTILE, HIGH, HIGH, "interval", "_high", "95% interval", IN_JSON) \
    X(QUANTILE, TAIL_MEAN, ESTIMATE, "tail_mean", "_tail", "tail mean", IN_JSON) \
    X(QUANTILE, TAIL_LOW, LOW, "tail_interval", "_tail_low", "95% interval", IN_JSON) \
    X(QUANTILE, TAIL_HIGH, HIGH, "tail_interval", "_tail_high", "95% interval", IN_JSON) \
    \
    X(GREEK, NAME, WORD, "wrt", NULL, "by", SHOWN) \
    X(GREEK, VALUE, ESTIMATE, "mean", "", "derivative", SHOWN) \
    X(GREEK, STDERR, ERROR, "stderr", NULL, NULL, IN_JSON) \
    X(GREEK, WIDENED, ERROR, "widened_stderr", "_stderr", "standard error", HIDDEN) \
    X(GREEK, LOW, LOW, "interval", NULL, "95% interval", HIDDEN) \
    X(GREEK, HIGH, HIGH, "interval", NULL, "95% interval", HIDDEN) \
    X(GREEK, MESH_ERROR, ERROR, "error", "_error", "error", HIDDEN) \
    X(GREEK, METHOD, WORD, "method", "_method", "method", SHOWN) \
    X(GREEK, BUMP, BUMP, "bump", NULL, "bump", SHOWN) \
    X(GREEK, SECOND_BUMP, BUMP, "second_bump", NULL, "bump", SHOWN) \
    X(GREEK, PDE_VALUE, ESTIMATE, "pde_mean", "_pde", "finite differences", HIDDEN) \
    X(GREEK, PDE_ERROR, ERROR, "pde_error", "_pde_error", "error", HIDDEN) \
    X(GREEK, PDE_GAP, GAP, "gap", "_gap", "gap", HIDDEN)
/* clang-format on */

enum field {
#define X(statistic, name, ...) statistic##_##name,
    FIELDS(X)
#undef X
        FIELD_COUNT
};

#endif
