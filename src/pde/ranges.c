/* The nodes of a memory. One with few possible values, such as a count, has those. Any other has a
 * mesh around the pilot's values, within the bounds that its formula sets. */
#include <math.h>
#include <stdlib.h>

#include "pde/blueprint.h"

enum { MEMORY_CELLS = 16, MOST_VALUES = 1024, MOST_COMBINATIONS = 1 << 14, FEWEST_ON_BOUND = 8 };

struct range {
    double low, high;
    double *values; /* rising; NULL if they are too many */
    size_t count;
};

static int compare_numbers(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static struct range of_values(double *values, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[kept++] = values[i];
    qsort(values, kept, sizeof *values, compare_numbers);
    count = kept;
    kept = count > 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] - values[kept - 1] > 1e-11 * fmin(fabs(values[i]), fabs(values[kept - 1])))
            values[kept++] = values[i];
    if (!kept)
        return (struct range){-INFINITY, .high = INFINITY};
    return (struct range){values[0], values[kept - 1], kept <= MOST_VALUES ? values : NULL, kept};
}

static struct range range_of(struct work *work, const struct range *ranges,
                             struct chain_value value)
{
    if (is_random(value))
        return ranges[value.term->place];
    size_t count = value.term ? value.term->arguments.count : 1;
    double *values = NEW_ARRAY(work, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = value.term ? argument_of(value.term, i).number : value.number;
    return of_values(values, count);
}

static double operate(enum ir_op op, double a, double b)
{
    const union ir_cell cells[] = {{a}, {b}, {1}};
    union ir_cell result;
    ir_evaluate(op, &result, (const union ir_cell *[]){cells, cells + 1, cells + 2}, 1);
    return result.number;
}

static struct range either(struct work *work, struct range a, struct range b)
{
    if (!a.values || !b.values)
        return (struct range){fmin(a.low, b.low), .high = fmax(a.high, b.high)};
    double *values = NEW_ARRAY(work, double, a.count + b.count);
    for (size_t i = 0; i < a.count + b.count; i++)
        values[i] = i < a.count ? a.values[i] : b.values[i - a.count];
    return of_values(values, a.count + b.count);
}

/* Of an operator that rises or falls with each operand. */
static struct range between_corners(enum ir_op op, struct range a, struct range b)
{
    struct range range = {INFINITY, .high = -INFINITY};
    for (int i = 0; i < 4; i++) {
        double corner = operate(op, i & 1 ? a.high : a.low, i & 2 ? b.high : b.low);
        range.low = fmin(range.low, corner);
        range.high = fmax(range.high, corner);
    }
    return range.low <= range.high ? range : (struct range){-INFINITY, .high = INFINITY};
}

static struct range combine(struct work *work, enum ir_op op, struct range a, struct range b)
{
    if (a.values && b.values && a.count * b.count <= MOST_COMBINATIONS) {
        double *values = NEW_ARRAY(work, double, a.count *b.count);
        for (size_t i = 0; i < a.count * b.count; i++)
            values[i] = operate(op, a.values[i / b.count], b.values[i % b.count]);
        return of_values(values, a.count * b.count);
    }
    bool is_square = op == IR_POWER && b.low == 2 && b.high == 2;
    if (op == IR_ABS || op == IR_SQRT || is_square || (op == IR_POWER && a.low >= 0))
        return (struct range){0, .high = INFINITY};
    if (op == IR_ADD || op == IR_SUBTRACT || op == IR_MULTIPLY || op == IR_NEGATE || op == IR_MIN ||
        op == IR_MAX || op == IR_EXP || op == IR_FLOOR || op == IR_TANH || op == IR_NORMAL_CDF ||
        (op == IR_DIVIDE && b.low >= 0) || (op == IR_LOG && a.low >= 0))
        return between_corners(op, a, b);
    return (struct range){-INFINITY, .high = INFINITY};
}

static struct range find_range(const struct blueprint *blueprint, const struct range *ranges,
                               struct chain_term *term)
{
    struct work *work = blueprint->problem->work;
    enum ir_op op = term->op;
    if (is_binary(term_value(term)))
        return either(work, range_of(work, ranges, number_value(0)),
                      range_of(work, ranges, number_value(1)));
    if (op == IR_READ &&
        blueprint->layouts[term->facts->axis->place].coordinate != COORDINATE_PLAIN)
        return (struct range){0, .high = INFINITY};
    if (!ir_op_info(op)->opencl || op == IR_SEARCH)
        return (struct range){-INFINITY, .high = INFINITY};
    struct range first = range_of(work, ranges, argument_of(term, 0));
    struct range second =
        range_of(work, ranges, term->arguments.count > 1 ? argument_of(term, 1) : number_value(0));
    if (op == IR_CHOOSE)
        return either(work, second, range_of(work, ranges, argument_of(term, 2)));
    if (op == IR_LOOKUP || op == IR_WITHIN || op == IR_IF_FOUND)
        return op == IR_LOOKUP ? first : second;
    if (op == IR_MULTIPLY && argument_of(term, 0).term == argument_of(term, 1).term)
        return combine(work, IR_POWER, first, range_of(work, ranges, number_value(2)));
    return ir_arity(&(struct ir_node){.op = op}) > 2 && op != IR_SNAP
               ? (struct range){-INFINITY, .high = INFINITY}
               : combine(work, op, first, second);
}

/* A number such as what is left of a target has a bound that its formula does not show. Many paths
 * then end up on it, and none beyond. Returns whether there is one. */
static bool bound_by_stress(struct range *range, struct summary seen, struct summary stressed)
{
    if (!(stressed.least < stressed.most))
        return false;
    double low = fmin(seen.least, stressed.least), high = fmax(seen.most, stressed.most);
    double tie = 1e-12 * (1 + fabs(low) + fabs(high));
    size_t on_floor = (seen.least <= low + tie) * seen.at_least +
                      (stressed.least <= low + tie) * stressed.at_least;
    size_t on_cap =
        (seen.most >= high - tie) * seen.at_most + (stressed.most >= high - tie) * stressed.at_most;
    bool has_floor = on_floor >= FEWEST_ON_BOUND;
    range->low = has_floor ? low : range->low;
    range->high = on_cap >= FEWEST_ON_BOUND ? high : range->high;
    return has_floor;
}

/* `later` is the spread of the nearest later memory, for one that has not moved in the pilot. */
static struct layout layout_of(struct range range, struct summary seen, struct summary stressed,
                               double later)
{
    if (range.values)
        return (struct layout){.values = range.values, .value_count = range.count};
    if (!seen.count)
        seen = (struct summary){.count = 1};
    bool meets_zero = bound_by_stress(&range, seen, stressed) && range.low < 1e-9;
    enum coordinate kind =
        range.low >= 0 && seen.least > 0 && !meets_zero ? COORDINATE_LOG : COORDINATE_PLAIN;
    double mean = summary_mean(seen), spread = summary_spread(seen);
    if (!(spread > 1e-6 * fabs(mean)))
        spread = later > 0 ? later : 0.25 * fmax(fabs(mean), 1);
    double width = kind == COORDINATE_LOG ? sqrt(log1p(pow(spread / mean, 2))) : spread;
    struct layout layout = {
        kind, layout_coordinate(kind, mean), width,
        .limits = {layout_coordinate(kind, range.low), layout_coordinate(kind, range.high)},
        .cells = MEMORY_CELLS};
    layout_cover(&layout, fmin(layout.centre - 2 * width, layout_coordinate(kind, seen.least)),
                 fmax(layout.centre + 2 * width, layout_coordinate(kind, seen.most)));
    layout_respect_limits(&layout);
    layout.has_atoms = true;
    return layout;
}

const struct layout *ranges_find(const struct blueprint *blueprint, const struct problem *problem,
                                 const struct pilot *pilot)
{
    if (!problem->has_memory)
        return NULL;
    struct work *work = problem->work;
    size_t count = problem->peeling.layers.count;
    struct chain_value *memories = NEW_ARRAY(work, struct chain_value, count);
    for (size_t i = 0; i < count; i++)
        memories[i].term = problem->peeling.layers.items[i]->memory;
    term_list terms = terms_under(problem->unrolling->chain, memories, count);
    struct range *ranges = NEW_ARRAY(work, struct range, terms.count);
    for (size_t i = 0; i < terms.count; i++)
        ranges[i] = find_range(blueprint, ranges, terms.items[i]);
    struct layout *layouts = NEW_ARRAY(work, struct layout, count);
    double later = 0;
    for (size_t i = 0; i < count; i++) {
        if (!memories[i].term)
            continue;
        struct summary seen = pilot->memories[i];
        if (seen.failures && !ranges[memories[i].term->place].values)
            refuse(work, memories[i].term->span, NULL,
                   "it would have to remember this number, which is not always finite");
        layouts[i] = layout_of(ranges[memories[i].term->place], seen, pilot->stressed[i], later);
        later = seen.most > seen.least ? summary_spread(seen) : later;
    }
    return layouts;
}
