/* The operators, and the functions that the prelude declares but cannot define. */
#ifndef SPL_SYNTAX_BUILTINS_H
#define SPL_SYNTAX_BUILTINS_H

enum builtin_family {
    FAMILY_DECLARED,   /* typed by its signature in the prelude */
    FAMILY_STATEFUL,   /* the same, and its type variable `a` is a state */
    FAMILY_PROJECTION, /* of a pair, through one trace */
    FAMILY_ARITHMETIC, /* lifted, from Real to Real */
    FAMILY_COMPARISON, /* lifted, from Real to Bool */
    FAMILY_LOGIC,      /* lifted, from Bool to Bool */
    FAMILY_INDICATOR,  /* lifted, from Bool to Real */
    FAMILY_LIFTER,     /* takes a function from Real to Real, and lifts it */
};

/* Name, spelling, arity, family. A lifted one shares its name with an IR operator. */
#define LIFTED_BUILTINS(X) \
    X(ADD, "+", 2, ARITHMETIC) \
    X(SUBTRACT, "-", 2, ARITHMETIC) \
    X(MULTIPLY, "*", 2, ARITHMETIC) \
    X(DIVIDE, "/", 2, ARITHMETIC) \
    X(POWER, "^", 2, ARITHMETIC) \
    X(NEGATE, "-", 1, ARITHMETIC) \
    X(EQUAL, "==", 2, COMPARISON) \
    X(UNEQUAL, "/=", 2, COMPARISON) \
    X(LESS, "<", 2, COMPARISON) \
    X(AT_MOST, "<=", 2, COMPARISON) \
    X(GREATER, ">", 2, COMPARISON) \
    X(AT_LEAST, ">=", 2, COMPARISON) \
    X(AND, "&&", 2, LOGIC) \
    X(OR, "||", 2, LOGIC) \
    X(NOT, "not", 1, LOGIC) \
    X(INDICATOR, "indicator", 1, INDICATOR) \
    X(MIN, "min", 2, ARITHMETIC) \
    X(MAX, "max", 2, ARITHMETIC) \
    X(ABS, "abs", 1, ARITHMETIC) \
    X(SQRT, "sqrt", 1, ARITHMETIC) \
    X(EXP, "exp", 1, ARITHMETIC) \
    X(LOG, "log", 1, ARITHMETIC) \
    X(SIN, "sin", 1, ARITHMETIC) \
    X(COS, "cos", 1, ARITHMETIC) \
    X(TAN, "tan", 1, ARITHMETIC) \
    X(TANH, "tanh", 1, ARITHMETIC) \
    X(ATAN, "atan", 1, ARITHMETIC) \
    X(FLOOR, "floor", 1, ARITHMETIC) \
    X(ROUND, "round", 1, ARITHMETIC) \
    X(MOD, "mod", 2, ARITHMETIC) \
    X(WITH_SLOPE, "_withSlope", 2, ARITHMETIC) \
    X(FROZEN, "_frozen", 1, ARITHMETIC) \
    X(ARBITRAGE, "_arbitrage", 3, ARITHMETIC) \
    X(NORMAL_CDF, "normalCdf", 1, ARITHMETIC)

#define BUILTINS(X) \
    LIFTED_BUILTINS(X) \
    X(INF, "inf", 0, DECLARED) \
    X(MISSING, "missing", 0, DECLARED) \
    X(TRUE, "True", 0, DECLARED) \
    X(FALSE, "False", 0, DECLARED) \
    X(FIRST, "first", 1, PROJECTION) \
    X(SECOND, "second", 1, PROJECTION) \
    X(RETURN, "return", 1, DECLARED) \
    X(UNIFORM, "uniform", 0, DECLARED) \
    X(TOSS, "_toss", 0, DECLARED) \
    X(NORMAL, "normal", 0, DECLARED) \
    X(ITERATE, "iterate", 2, STATEFUL) \
    X(ITERATE_EXACT, "iterateExact", 2, STATEFUL) \
    X(ITERATE_FINELY, "_iterateFinely", 2, STATEFUL) \
    X(ITERATE_ON, "_iterateOn", 3, STATEFUL) \
    X(ROUGH_IF, "_roughIf", 2, DECLARED) \
    X(GRID_TIME, "_gridTime", 1, DECLARED) \
    X(SCAN_TIMED, "scanTimed", 3, STATEFUL) \
    X(WITH_TIMES, "withTimes", 2, DECLARED) \
    X(WITH_LIMIT, "withLimit", 2, DECLARED) \
    X(RESIDUAL, "_residual", 1, DECLARED) \
    X(KNOWN_AT, "_knownAt", 2, DECLARED) \
    X(AS_TIMES, "_asTimes", 1, DECLARED) \
    X(IN_YEARS, "_inYears", 1, DECLARED) \
    X(PAYS_FROM, "_paysFrom", 2, DECLARED) \
    X(FIRST_DIVIDEND, "_firstDividend", 1, DECLARED) \
    X(LENGTH, "length", 1, DECLARED) \
    X(RANGE, "range", 1, DECLARED) \
    X(MAP, "map", 2, DECLARED) \
    X(ZIP_WITH, "zipWith", 3, DECLARED) \
    X(FOLDL, "foldl", 3, DECLARED) \
    X(SCANL, "scanl", 3, DECLARED) \
    X(APPEND, "append", 2, DECLARED) \
    X(SORT, "sort", 1, DECLARED) \
    X(SEARCH, "_search", 2, DECLARED) \
    X(CHOLESKY, "cholesky", 1, DECLARED) \
    X(DRAWS, "draws", 2, DECLARED) \
    X(FORECAST, "forecast", 2, DECLARED) \
    X(FORECAST_AT, "_forecastAt", 4, DECLARED) \
    X(FIT_RULE, "_fitRule", 2, DECLARED) \
    X(CONTINUATION, "_continuation", 3, DECLARED) \
    X(PAYMENT, "_payment", 1, DECLARED) \
    X(LOWER_BOUND, "_lowerBound", 1, DECLARED) \
    X(MAY_BE_RANDOM, "_mayBeRandom", 1, DECLARED) \
    X(FILTER, "_filter", 4, STATEFUL) \
    X(IN_FILTER, "_inFilter", 2, DECLARED) \
    X(PARTICLE, "_particle", 3, DECLARED) \
    X(WHILE, "_while", 3, STATEFUL) \
    X(REPEAT, "_repeat", 3, STATEFUL) \
    X(LIFT, "_lift", 2, LIFTER) \
    X(WITHIN, "_within", 2, DECLARED)

enum builtin {
#define X(name, spelling, arity, family) BUILTIN_##name,
    BUILTINS(X)
#undef X
};

struct builtin_info {
    const char *spelling;
    unsigned arity;
    enum builtin_family family;
};

const struct builtin_info *builtin_info(enum builtin builtin);

/* Returns -1 if there is none. */
int builtin_named(const char *name);

#endif
