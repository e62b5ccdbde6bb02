/* The IR's operators. This one table drives typing, printing, evaluation and emission. */
#ifndef SPL_IR_OPS_H
#define SPL_IR_OPS_H

#include <stdbool.h>

enum { IR_MOST_OPERANDS = 3 };

/* The letters spell operand lists. On the host a Bool is 0, 1 or NaN, and a point is a double. */
enum ir_type {
    IR_REAL = 'R',
    IR_BOOL = 'B',
    IR_POINT = 'P', /* an index into a grid or a table; -1 is outside it */
    IR_GENERATOR = 'G',
    IR_LIST = 'L', /* the operands of a `pack`; it has no value of its own */
    /* These three stand only in the tables below. */
    IR_TABLE = 'T',
    IR_OWN = '*', /* the node's own type */
    IR_ANY = '?',
};

/* Name, printed name, operands, result. Each back end gives these their meaning.
 *
 *   literal           a constant that reaches the kernel as an input
 *   parameter, grid   an argument, or the times of a grid
 *   column            a parameter that differs from lane to lane
 *   path              the path's generator
 *   is_mirrored       whether it is the second of an antithetic pair
 *   step              the index of `loop`
 *   carried, result   a variable of `loop`, before a step and after the last
 *   read              the same, of a recipe at a point
 *   store             the same, of a sequence at all its points, as a table
 *   tabulate          the table of its operand over a recipe's steps, row by row if that is one
 *   blank             a table that a loop has yet to fill
 *   item, end, pack   a list of reals and tables, and the table of them all
 *   guide             what speeds a search of a table of knots; it is made once a run
 *   zeros             a table of sums that starts afresh whenever its operand does
 *   accumulate        adds a real or a table into such a table, at a point. It works in place, so
 *                     nothing else may use the table as it was
 *   slice             a view of a table, from a point on
 *   sort_by, *_slope, *_adjoint   these work on the second half of a table, given the first
 *   draw_*            a site of that kind in a stream; the pass assign_streams removes them
 *   expected, payment, residual   only finite differences meet these: the expectation given a time
 *                     or a table of states, a number that only has the right mean, and `_residual`
 *   stream_end        the generator after all the stream's sites
 *   normals, uniforms one step's samples, of those that follow from a generator. The last operand
 *                     is the count of steps, or their grid. A loop has to take the steps in order,
 *                     unless the node has a `window`: once each, or through `half` twice. The
 *                     samples of the streams that the path itself binds are numbered as columns */
#define IR_STRUCTURAL_OPS(X) \
    X(CONSTANT, "constant", "", OWN) \
    X(LITERAL, "literal", "", OWN) \
    X(PARAMETER, "parameter", "", OWN) \
    X(COLUMN, "column", "", OWN) \
    X(GRID, "grid", "", REAL) \
    X(PATH, "path", "", GENERATOR) \
    X(IS_MIRRORED, "is_mirrored", "", BOOL) \
    X(STEP, "step", "", POINT) \
    X(CARRIED, "carried", "", OWN) \
    X(RESULT, "result", "", OWN) \
    X(READ, "read", "P", OWN) \
    X(STORE, "store", "", OWN) \
    X(TABULATE, "tabulate", "?", OWN) \
    X(BLANK, "blank", "", OWN) \
    X(ITEM, "item", "?L", LIST) \
    X(END, "end", "", LIST) \
    X(PACK, "pack", "L", REAL) \
    X(SORT, "sort", "T", REAL) \
    X(CHOLESKY, "cholesky", "T", REAL) \
    X(SORT_BY, "sort_by", "T", REAL) \
    X(CHOLESKY_SLOPE, "cholesky_slope", "T", REAL) \
    X(CHOLESKY_ADJOINT, "cholesky_adjoint", "T", REAL) \
    X(GUIDE, "guide", "T", REAL) \
    X(ZEROS, "zeros", "P", REAL) \
    X(ACCUMULATE, "accumulate", "TP?", REAL) \
    X(SLICE, "slice", "TP", REAL) \
    X(EXPECTED, "expected", "R?", REAL) \
    X(PAYMENT, "payment", "R", REAL) \
    X(RESIDUAL, "residual", "R", REAL) \
    X(DRAW_STREAM, "draw_stream", "G", GENERATOR) \
    X(DRAW_UNIFORM, "draw_uniform", "G", REAL) \
    X(DRAW_NORMAL, "draw_normal", "G", REAL) \
    X(STREAM_END, "stream_end", "G", GENERATOR) \
    X(NORMALS, "normals", "GP?", REAL) \
    X(UNIFORMS, "uniforms", "GP?", REAL)

/* How a template takes operands that are the same on every path. */
enum ir_form {
    IR_FORM_INFIX,  /* as they are; it needs brackets when nested */
    IR_FORM_SCALAR, /* as they are */
    IR_FORM_LANES,  /* spread over the lanes first */
};

/* The same columns, then the form, the OpenCL template and the host's expression. In a template
 * $0 is an operand, $t the node's type and $m its memory. On the host, a, b and c are the operands'
 * cells, and x and y the numbers in the first two. */
/* clang-format off */
#define IR_PURE_OPS(X) \
    X(ADD, "+", "RR", REAL, INFIX, "$0 + $1", x + y) \
    X(SUBTRACT, "-", "RR", REAL, INFIX, "$0 - $1", x - y) \
    X(MULTIPLY, "*", "RR", REAL, INFIX, "$0 * $1", x * y) \
    X(DIVIDE, "/", "RR", REAL, INFIX, "$0 / $1", x / y) \
    X(POWER, "^", "RR", REAL, LANES, "real_power($0, $1)", real_power(x, y)) \
    X(NEGATE, "-", "R", REAL, INFIX, "-$0", -x) \
    X(MIN, "min", "RR", REAL, LANES, "real_min($0, $1)", real_min(x, y)) \
    X(MAX, "max", "RR", REAL, LANES, "real_max($0, $1)", real_max(x, y)) \
    X(ABS, "abs", "R", REAL, SCALAR, "fabs($0)", fabs(x)) \
    X(SQRT, "sqrt", "R", REAL, SCALAR, "sqrt($0)", sqrt(x)) \
    X(EXP, "exp", "R", REAL, LANES, "real_exp($0)", real_exp(x)) \
    X(LOG, "log", "R", REAL, LANES, "real_log($0)", real_log(x)) \
    X(SIN, "sin", "R", REAL, LANES, "real_sin($0)", sin(x)) \
    X(COS, "cos", "R", REAL, LANES, "real_cos($0)", cos(x)) \
    X(TAN, "tan", "R", REAL, LANES, "real_tan($0)", tan(x)) \
    X(TANH, "tanh", "R", REAL, SCALAR, "tanh($0)", tanh(x)) \
    X(ATAN, "atan", "R", REAL, SCALAR, "atan($0)", atan(x)) \
    X(FLOOR, "floor", "R", REAL, SCALAR, "floor($0)", floor(x)) \
    X(ROUND, "round", "R", REAL, SCALAR, "round($0)", round(x)) \
    X(MOD, "mod", "RR", REAL, LANES, "real_mod($0, $1)", real_mod(x, y)) \
    X(NORMAL_CDF, "normalCdf", "R", REAL, LANES, "real_normal_cdf($0)", real_normal_cdf(x)) \
    /* Faster forms, which only the passes make. */ \
    X(FMA, "fma", "RRR", REAL, LANES, "fma($0, $1, $2)", fma(x, y, c.number)) \
    X(POWER_BY_LOG, "^", "RR", REAL, LANES, "power_by_logarithm($0, $1)", power_by_logarithm(x, y)) \
    X(EXP_OF_INCREMENT, "exp", "R", REAL, LANES, "exp_of_increment($0)", real_exp(x)) \
    X(EXP_FOLLOWING, "exp", "R", REAL, LANES, "exp_following(&$m, $0)", real_exp(x)) \
    /* The emitter makes these three, the last two for a first operand that is 0 or NaN. */ \
    X(SAME, "same", "R", REAL, LANES, "($0)", x) \
    X(EXP_OF_ZERO, "exp", "R", REAL, LANES, "(1 + ($0))", 1 + x) \
    X(ZERO_OVER, "/", "RR", REAL, LANES, "zero_over($0, $1)", zero_over(x, y)) \
    \
    X(EQUAL, "==", "RR", BOOL, LANES, "is_equal($0, $1)", compared(x, y, x == y)) \
    X(UNEQUAL, "/=", "RR", BOOL, LANES, "is_unequal($0, $1)", compared(x, y, x != y)) \
    X(LESS, "<", "RR", BOOL, LANES, "is_less($0, $1)", compared(x, y, x < y)) \
    X(AT_MOST, "<=", "RR", BOOL, LANES, "is_at_most($0, $1)", compared(x, y, x <= y)) \
    X(GREATER, ">", "RR", BOOL, LANES, "is_greater($0, $1)", compared(x, y, x > y)) \
    X(AT_LEAST, ">=", "RR", BOOL, LANES, "is_at_least($0, $1)", compared(x, y, x >= y)) \
    X(AND, "&&", "BB", BOOL, INFIX, "$0 & $1", x == 0 || y == 0 ? 0 : x * y) \
    X(OR, "||", "BB", BOOL, INFIX, "$0 | $1", x == 1 || y == 1 ? 1 : x + y) \
    X(NOT, "not", "B", BOOL, LANES, "opposite($0)", 1 - x) \
    X(INDICATOR, "indicator", "B", REAL, LANES, "indicator($0)", x) \
    X(CHOOSE, "if", "B**", OWN, LANES, "choose_$t($0, $1, $2)", isnan(x) ? a : x != 0 ? b : c) \
    X(WITHIN, "within", "BR", REAL, LANES, "real_within($0, $1)", x == 1 ? y : NAN) \
    X(HOLDS, "holds", "B", BOOL, LANES, "holds($0)", x == 1) \
    /* The value of its first operand, with the derivative of its second. */ \
    X(WITH_SLOPE, "with_slope", "RR", REAL, LANES, "($0)", x) \
    /* Its operand, with no derivative. Greeks ignore how it was found, and comparisons of it. */ \
    X(FROZEN, "frozen", "R", REAL, LANES, "($0)", x) \
    /* 0 if the first is, and else NaN: that kind of arbitrage, at an expiry and a strike. */ \
    X(ARBITRAGE, "arbitrage", "RRR", REAL, LANES, "real_within(is_equal($0, (real)(0)), $0)", x == 0 ? 0 : NAN) \
    /* Its first operand, which nothing after the time that is its second can change. */ \
    X(KNOWN_AT, "known_at", "RR", REAL, LANES, "($0)", x) \
    /* Its first operand. A survey notes how far that is from the second, at the place given. */ \
    X(GAUGE, "gauge", "RRP", REAL, LANES, "($0)", x) \
    /* Its first operand, or its second if they are one time; the third is the least scale. */ \
    X(SNAP, "snap", "RRR", REAL, LANES, "snap($0, $1, $2)", snap(x, y, c.number)) \
    X(CHAIN, "chain", "RRR", REAL, LANES, "chain($0, $1, $2)", chain(x, y, c.number)) \
    \
    X(LOCATE, "locate", "TR", POINT, LANES, "locate_times($0, $1)", locate_time(a.table, y)) \
    X(INDEX, "index", "RR", POINT, LANES, "as_point(whole_index($0, $1))", whole_index(x, y)) \
    /* The last of so many rising knots that is at most a real, or else the first. */ \
    X(SEARCH, "search", "TPR", POINT, SCALAR, "last_knot($0, $1, $2)", last_knot(a.table, (int)y, c.number)) \
    X(GUIDED_SEARCH, "search", "TPR", POINT, SCALAR, "search_guided($0, $1, $2)", last_knot(a.table + GUIDE_KNOTS, (int)y, c.number)) \
    X(POSITION, "position", "P", REAL, INFIX, "(scalar)$0", x) \
    X(FLATTEN, "flatten", "PPP", POINT, INFIX, "$0 * $1 + $2", x * y + c.number) \
    X(LOOKUP, "lookup", "TP", OWN, SCALAR, "$0[$1]", number_cell(a.table[(int)y])) \
    X(LENGTH, "length", "T", POINT, SCALAR, "table_length($0)", table_length(a.table)) \
    X(IF_FOUND, "if_found", "P*", OWN, LANES, "if_found_$t($0, $1)", x < 0 ? number_cell(NAN) : b) \
    X(PREVIOUS, "previous", "P", POINT, SCALAR, "previous_point($0)", previous_point((int)x)) \
    X(NEXT, "next", "P", POINT, INFIX, "$0 + 1", x + 1) \
    X(HALF, "half", "P", POINT, INFIX, "$0 / 2", floor(x / 2)) \
    X(QUOTIENT, "quotient", "PP", POINT, INFIX, "$0 / $1", trunc(x / y)) \
    X(LATER, "later", "PP", POINT, INFIX, "$0 > $1 ? $0 : $1", x > y ? x : y) \
    X(SOONER, "sooner", "PP", POINT, INFIX, "$0 < $1 ? $0 : $1", x < y ? x : y) \
    /* These two are never NaN, and are conditions for `pick` alone, which also takes tables. */ \
    X(SAME_POINT, "same_point", "PP", BOOL, INFIX, "$0 == $1", x == y) \
    X(EARLIER, "earlier", "PP", BOOL, INFIX, "$0 < $1", x < y) \
    X(PICK, "pick", "B**", OWN, INFIX, "$0 ? $1 : $2", x != 0 ? b : c) \
    \
    X(ADVANCE, "advance", "G", GENERATOR, LANES, "mwc64x_step($0)", mwc64x_step(a.state)) \
    X(ASIDE, "aside", "G", GENERATOR, LANES, "mwc64x_aside($0)", mwc64x_aside(a.state)) \
    X(COMPLEMENT, "complement", "R", REAL, LANES, "complement($0)", complement(x)) \
    X(PIECE, "piece", "GP", REAL, SCALAR, "piece_of($0, $1)", piece_of(a.state, (int)y)) \
    X(ASSEMBLE, "assemble", "RRR", GENERATOR, LANES, "assemble($0, $1, $2)", assemble(x, y, c.number)) \
    X(SPLIT, "split", "G", GENERATOR, LANES, "mwc64x_split($0)", mwc64x_split(a.state))
/* clang-format on */

enum ir_op {
#define X(name, ...) IR_##name,
    IR_STRUCTURAL_OPS(X) IR_PURE_OPS(X)
#undef X
};

static inline bool ir_compares(enum ir_op op)
{
    return op >= IR_EQUAL && op <= IR_AT_LEAST;
}

/* Whether its other operands only say something about its first. */
static inline bool ir_passes_first(enum ir_op op)
{
    return op == IR_KNOWN_AT || op == IR_GAUGE || op == IR_SNAP;
}

static inline bool ir_searches(enum ir_op op)
{
    return op == IR_SEARCH || op == IR_GUIDED_SEARCH;
}

static inline bool ir_orders(enum ir_op op)
{
    return op >= IR_LESS && op <= IR_AT_LEAST;
}

struct ir_op_info {
    const char *name;
    const char *operands;
    unsigned arity;
    enum ir_type result;
    enum ir_form form;
    const char *opencl; /* NULL unless it is pure */
};

const struct ir_op_info *ir_op_info(enum ir_op op);
/* Roughly, in additions. */
unsigned ir_op_cost(enum ir_op op);
/* Whether it may call a function of the driver, whose last digits are not the host's. */
bool ir_op_is_the_drivers(enum ir_op op);
const char *ir_type_name(enum ir_type type);

#endif
