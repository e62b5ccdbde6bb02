#include "fit/regress.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "fit/chunk.h"
#include "fit/scale.h"
#include "fit/smooth.h"

enum {
    LANES = 16, /* of a sum */
    CACHE_LINE = 64,
    /* Higher degrees are left out until each coefficient has this many. */
    OBSERVATIONS_A_TERM = 8,
};

/* In standard deviations. A weight is a half there. */
#define WEIGHT_REACH 2.0
/* With these, the largest penalty halves a cubic term's coefficient. */
#define CUBIC_SHRINKAGE 1e-3
#define SHRINKAGE_A_DEGREE 4.0

WIDE_WHERE_POSSIBLE static double dot(const double *a, const double *b)
{
    double sums[LANES] = {0};
    for (size_t i = 0; i < CHUNK; i += LANES)
#pragma GCC unroll 16
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (size_t lane = 0; lane < LANES / 4; lane++)
        sums[lane] = (sums[lane] + sums[lane + 4]) + (sums[lane + 8] + sums[lane + 12]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static void multiply(double *restrict product, const double *a, const double *b)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < CHUNK; i++)
        product[i] = a[i] * b[i];
}

/* The design is the basis as far as the observations bear it out. */
struct design {
    struct work *work;
    const struct basis *basis;
    struct observations observations;
    const double *record;
    bool discounts_tails, is_raw;
    bool *is_varying;   /* by variable */
    size_t *knots;      /* by variable, how many are in use */
    LIST(size_t) terms; /* those in use */
    chunk *scores;      /* by variable */
    chunk *bent;        /* by variable, if it has a bend */
    chunk *values;      /* by term */
};

static const double *scale_of(const struct design *design, size_t variable)
{
    return design->record + record_scale(design->basis, variable);
}

static bool is_bent(const struct design *design, size_t variable)
{
    return !design->is_raw && scale_of(design, variable)[SCALE_BEND] != 0;
}

/* What the polynomial takes for the variable. */
static double *argument_of(const struct design *design, size_t variable)
{
    return (is_bent(design, variable) ? design->bent : design->scores)[variable];
}

static void choose_terms(struct design *design, unsigned degree)
{
    const struct basis *basis = design->basis;
    bool *is_used = NEW_ARRAY(design->work, bool, basis->terms.count);
    design->terms.count = 0;
    for (size_t i = 0; i < basis->terms.count && basis->terms.items[i].degree <= degree; i++) {
        struct monomial term = basis->terms.items[i];
        is_used[i] = i == 0 || (is_used[term.parent] && design->is_varying[term.variable]);
        if (is_used[i])
            PUSH(design->work, design->terms, i);
    }
}

static double bent_score(double score, double bend)
{
    return log(greater(1 + bend * score, LEAST_BENT_SCORE)) / bend;
}

WIDE_WHERE_POSSIBLE static void load_scores(const struct design *design, size_t first)
{
    struct observations observations = design->observations;
    for (size_t variable = 0; variable < design->basis->variables; variable++) {
        if (!design->is_varying[variable])
            continue;
        chunk spare;
        const double *scale = scale_of(design, variable);
        const double centre = scale[SCALE_CENTRE], factor = scale[SCALE_FACTOR];
        const double *restrict numbers =
            chunk_at(observations.variables[variable], observations.count, first, spare);
        double *restrict scores = design->scores[variable];
#pragma GCC unroll 4
        for (size_t i = 0; i < CHUNK; i++)
            scores[i] = (numbers[i] - centre) * factor;
        if (is_bent(design, variable))
            for (size_t i = 0; i < CHUNK; i++)
                design->bent[variable][i] = bent_score(scores[i], scale[SCALE_BEND]);
    }
}

/* Each observation is multiplied by the root of its weight. A rule is decided in the bulk of the
 * paths, and its cashflows are noisiest in the tails. So its tails count less. */
WIDE_WHERE_POSSIBLE static void load_weights(const struct design *design, size_t first)
{
    struct observations observations = design->observations;
    double *roots = design->values[0];
    if (observations.roots) {
        chunk spare;
        memcpy(roots, chunk_at(observations.roots, observations.count, first, spare), sizeof spare);
        return;
    }
    if (!design->discounts_tails) {
#pragma GCC unroll 4
        for (size_t i = 0; i < CHUNK; i++)
            roots[i] = 1;
        return;
    }
    chunk squares = {0};
    double count = 0;
    for (size_t variable = 0; variable < design->basis->variables; variable++) {
        if (!design->is_varying[variable])
            continue;
        count++;
        const double *arguments = argument_of(design, variable);
#pragma GCC unroll 4
        for (size_t i = 0; i < CHUNK; i++)
            squares[i] += arguments[i] * arguments[i];
    }
    float reach = (float)(WEIGHT_REACH * WEIGHT_REACH * greater(count, 1));
    /* Any weights give a sound fit, so they need few digits. */
    for (size_t i = 0; i < CHUNK; i++)
        roots[i] = sqrtf(reach / (reach + (float)squares[i]));
}

WIDE_WHERE_POSSIBLE static void clamp_arguments(const struct design *design)
{
    for (size_t variable = 0; variable < design->basis->variables; variable++) {
        if (!design->is_varying[variable] || design->is_raw)
            continue;
        double *arguments = argument_of(design, variable);
        const double *scale = scale_of(design, variable);
        double lowest = score_of(scale, scale[SCALE_LOWEST]),
               highest = score_of(scale, scale[SCALE_HIGHEST]);
        if (is_bent(design, variable)) {
            lowest = bent_score(lowest, scale[SCALE_BEND]);
            highest = bent_score(highest, scale[SCALE_BEND]);
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < CHUNK; i++)
            arguments[i] = greater(lowest, lesser(highest, arguments[i]));
    }
}

/* Every term is 0 in the padding of a short chunk. */
WIDE_WHERE_POSSIBLE static void load_terms(const struct design *design, size_t first, size_t length)
{
    load_scores(design, first);
    load_weights(design, first);
    clamp_arguments(design);
    for (size_t i = length; i < CHUNK; i++)
        design->values[0][i] = 0;
    for (size_t i = 1; i < design->terms.count; i++) {
        struct monomial term = design->basis->terms.items[design->terms.items[i]];
        multiply(design->values[design->terms.items[i]], design->values[term.parent],
                 argument_of(design, term.variable));
    }
}

/* Many pairs of terms have one product, which is summed only for the first of them. */
struct moment {
    size_t left, right; /* terms */
    double sum;
};

typedef LIST(struct moment *) moment_list;

static void add_powers(const struct basis *basis, size_t term, unsigned char *powers)
{
    for (; term; term = basis->terms.items[term].parent)
        powers[basis->terms.items[term].variable]++;
}

/* Returns the moment of each pair, in the order of a lower triangle. */
static moment_list find_moments(const struct design *design, moment_list *distinct)
{
    struct work *work = design->work;
    size_t size = design->basis->variables + 1;
    unsigned char *powers = NEW_ARRAY(work, unsigned char, size);
    struct map by_powers = {0};
    moment_list of_pairs = {0};
    for (size_t i = 0; i < design->terms.count; i++) {
        for (size_t j = 0; j <= i; j++) {
            struct moment moment = {design->terms.items[i], design->terms.items[j], 0};
            memset(powers, 0, size);
            add_powers(design->basis, moment.left, powers);
            add_powers(design->basis, moment.right, powers);
            void *own = NULL;
            void **place =
                design->basis->degree > 1 ? map_place(work, &by_powers, powers, size) : &own;
            if (!*place) {
                PUSH(work, *distinct, NEW(work, struct moment));
                *LAST(*distinct) = moment;
                *place = LAST(*distinct);
            }
            PUSH(work, of_pairs, *place);
        }
    }
    return of_pairs;
}

/* The knots' columns are hats: 1 at their own knot, and 0 from its neighbours on. They span what
 * the record's knots do, but only two of a variable's are not 0 at any point. */
struct hat {
    size_t column;
    double height;
};

static size_t find_hats(const struct design *design, size_t place, struct hat *hats)
{
    size_t count = 0, column = design->terms.count;
    for (size_t variable = 0; variable < design->basis->variables; variable++) {
        if (!design->knots[variable])
            continue;
        const double *knots = design->record + record_knots(design->basis, variable);
        double score = design->scores[variable][place];
        size_t below = 0;
        for (size_t gaps = design->knots[variable] - 1; gaps > 1; gaps -= gaps / 2)
            below += knots[below + gaps / 2] <= score ? gaps / 2 : 0;
        double share = (score - knots[below]) / (knots[below + 1] - knots[below]);
        hats[count++] = (struct hat){column + below, 1 - share};
        hats[count++] = (struct hat){column + below + 1, share};
        column += design->knots[variable];
    }
    return count;
}

/* `row` has room for an observation's terms. Each hat's heights are added up in `masses`. */
WIDE_WHERE_POSSIBLE static void add_hats(const struct design *design, size_t length,
                                         const double *target, struct hat *hats,
                                         double *restrict row, struct equations equations,
                                         double *masses)
{
    const size_t terms = design->terms.count;
    for (size_t place = 0; place < length; place++) {
        for (size_t j = 0; j < terms; j++)
            row[j] = design->values[design->terms.items[j]][place];
        size_t count = find_hats(design, place, hats);
        for (size_t i = 0; i < count; i++) {
            masses[hats[i].column] += hats[i].height;
            const double height = hats[i].height *= *row;
            double *restrict products = equations.products + hats[i].column * equations.count;
            for (size_t j = 0; j < terms; j++)
                products[j] += height * row[j];
            for (size_t j = 0; j <= i; j++)
                products[hats[j].column] += height * hats[j].height;
            equations.sides[hats[i].column] += height * target[place];
        }
    }
}

static size_t count_columns(const struct design *design)
{
    size_t columns = design->terms.count;
    for (size_t variable = 0; variable < design->basis->variables; variable++)
        columns += design->knots[variable];
    return columns;
}

/* Over the observations from `begin` up to `end`. The target is measured from its first value,
 * so that a constant comes out exactly. */
WIDE_WHERE_POSSIBLE static struct equations sum_equations(const struct design *design, size_t begin,
                                                          size_t end, double *masses)
{
    struct observations observations = design->observations;
    size_t terms = design->terms.count, columns = count_columns(design);
    double *row = NEW_ARRAY(design->work, double, terms);
    struct equations equations = equations_new(design->work, columns);
    struct hat *hats = NEW_ARRAY(design->work, struct hat, 2 * design->basis->variables);
    moment_list moments = {0}, of_pairs = find_moments(design, &moments);

    for (size_t first = begin; first < end; first += CHUNK) {
        chunk target, spare;
        const double *numbers = chunk_at(observations.target, observations.count, first, spare);
        size_t length = chunk_length(end, first);
        load_terms(design, first, length);
#pragma GCC unroll 4
        for (size_t i = 0; i < CHUNK; i++)
            target[i] = (numbers[i] - *observations.target) * design->values[0][i];
        for (size_t i = 0; i < moments.count; i++)
            moments.items[i]->sum += dot(design->values[moments.items[i]->left],
                                         design->values[moments.items[i]->right]);
        for (size_t i = 0; i < terms; i++)
            equations.sides[i] += dot(design->values[design->terms.items[i]], target);
        if (columns > terms)
            add_hats(design, length, target, hats, row, equations, masses);
    }

    for (size_t i = 0, pair = 0; i < columns; i++) {
        equations.grades[i] = i < terms ? design->basis->terms.items[design->terms.items[i]].degree
                                        : SPL_MOST_DEGREE + 1;
        for (size_t j = 0; i < terms && j <= i; j++)
            equations.products[i * columns + j] = of_pairs.items[pair++]->sum;
    }
    return equations;
}

/* In the money, a put's payoff is a linear function of its state, and so doubles no term. */
static void drop_collinear_variables(struct design *design, size_t end)
{
    choose_terms(design, 1);
    if (design->terms.count <= 2)
        return;
    double *coefficients = NEW_ARRAY(design->work, double, design->terms.count);
    design->is_raw = true;
    struct equations equations = sum_equations(design, 0, end, NULL);
    design->is_raw = false;
    /* The later of two such variables goes, so that a kernel can skip a rule's payoff. */
    for (size_t i = 0; i < equations.count; i++)
        equations.grades[i] = (unsigned)i;
    const bool *is_kept = equations_solve(design->work, equations, coefficients);
    for (size_t i = 1; i < design->terms.count; i++)
        design->is_varying[design->basis->terms.items[design->terms.items[i]].variable] =
            is_kept[i];
}

/* A kink is measured by how far it moves the function from one knot to the next, against the noise
 * there. One penalty then suits knots that lie orders of magnitude apart. */
static kink_list find_kinks(const struct design *design, const struct equations halves[2],
                            const double *masses)
{
    kink_list kinks = {0};
    const struct basis *basis = design->basis;
    for (size_t variable = basis->first_knotted, column = design->terms.count;
         variable < basis->variables; variable++) {
        const double *knots = design->record + record_knots(basis, variable);
        for (size_t i = 0; i + 2 < design->knots[variable]; i++) {
            size_t middle = column + i + 1, row = middle * halves->count;
            double weight = (halves[0].products[row] + halves[1].products[row]) / masses[middle];
            double before = 1 / (knots[i + 1] - knots[i]),
                   after = 1 / (knots[i + 2] - knots[i + 1]);
            double size = sqrt(weight) / (before + after);
            PUSH(design->work, kinks,
                 {column + i, {size * before, -size * (before + after), size * after}});
        }
        column += design->knots[variable];
    }
    return kinks;
}

/* Each term's mean square, the more for a higher degree. The value of the layer before is free, so
 * that a layer with nothing to add gives that back. */
static const double *find_shrinkage(const struct design *design, const struct equations halves[2],
                                    double share)
{
    const struct basis *basis = design->basis;
    double *sizes = NEW_ARRAY(design->work, double, halves->count);
    for (size_t i = 1; i < design->terms.count; i++) {
        struct monomial term = basis->terms.items[design->terms.items[i]];
        size_t own = i * (halves->count + 1);
        double square = (halves[0].products[own] + halves[1].products[own]) /
                        (double)design->observations.count;
        if (term.variable < basis->state_length || term.variable + 1 < basis->variables)
            sizes[i] =
                share * square * CUBIC_SHRINKAGE * pow(SHRINKAGE_A_DEGREE, term.degree - 3.0);
    }
    return sizes;
}

static const double *solve(const struct design *design, double shrinkage)
{
    size_t count = design->observations.count, columns = count_columns(design);
    double *coefficients = NEW_ARRAY(design->work, double, columns);
    double *masses = NEW_ARRAY(design->work, double, columns);
    if (columns == design->terms.count && (shrinkage == 0 || columns == 1)) {
        equations_solve(design->work, sum_equations(design, 0, count, masses), coefficients);
        return coefficients;
    }
    struct equations halves[2];
    halves[0] = sum_equations(design, 0, count / 2, masses);
    halves[1] = sum_equations(design, count / 2, count, masses);
    struct roughness roughness = {find_kinks(design, halves, masses),
                                  shrinkage > 0 ? find_shrinkage(design, halves, shrinkage) : NULL};
    smooth_solve(design->work, halves, count, roughness, coefficients);
    return coefficients;
}

/* The weight of `min score knot` is how much the slope falls at the knot. */
static void write_record(const struct design *design, const double *coefficients, double *record)
{
    const struct basis *basis = design->basis;
    double *of_terms = record + basis->first_coefficient;
    for (size_t i = 0; i < design->terms.count; i++)
        of_terms[design->terms.items[i]] = *coefficients++;
    for (size_t variable = basis->first_knotted; variable < basis->variables; variable++) {
        double *knots = record + record_knots(basis, variable), slope = 0;
        size_t count = design->knots[variable];
        for (size_t i = count; i-- > 1;) {
            double before = (coefficients[i] - coefficients[i - 1]) / (knots[i] - knots[i - 1]);
            knots[basis->knots + i] = before - slope;
            slope = before;
        }
        *of_terms += count ? *coefficients - slope * *knots : 0;
        coefficients += count;
    }
    *of_terms += *design->observations.target;
}

static chunk *chunks_new(struct work *work, size_t count)
{
    char *room = (char *)NEW_ARRAY(work, chunk, count + 1);
    return (chunk *)(room + (CACHE_LINE - (uintptr_t)room % CACHE_LINE));
}

static struct design design_new(struct work *work, const struct basis *basis,
                                struct observations observations, const double *record)
{
    struct design design = {
        .work = work,
        .basis = basis,
        .observations = observations,
        .record = record,
        .is_varying = NEW_ARRAY(work, bool, basis->variables),
        .knots = NEW_ARRAY(work, size_t, basis->variables),
        .scores = chunks_new(work, basis->variables),
        .bent = chunks_new(work, basis->variables),
        .values = chunks_new(work, basis->terms.count),
    };
    for (size_t variable = 0; variable < basis->variables; variable++)
        design.is_varying[variable] = scale_of(&design, variable)[SCALE_FACTOR] != 0;
    return design;
}

void regress_fit(struct work *work, const struct basis *basis, struct observations observations,
                 struct method method, double *record)
{
    size_t count = observations.count;
    struct design design = design_new(work, basis, observations, record);
    /* What differs on hardly any path costs a rule little, but may be a forecast's rare event. */
    if (basis->state_length == basis->variables)
        drop_collinear_variables(&design,
                                 method.kind == FIT_RULE && count > SAMPLE ? SAMPLE : count);

    design.discounts_tails = method.kind == FIT_RULE;
    unsigned degree = basis->degree;
    do
        choose_terms(&design, degree);
    while (degree-- > 0 && design.terms.count * OBSERVATIONS_A_TERM > count);
    for (size_t i = 0; i < basis->variables; i++) {
        double *scale = record + record_scale(basis, i);
        if (!design.is_varying[i])
            scale[SCALE_FACTOR] = scale[SCALE_BEND] = 0;
        else if (basis->knots && i >= basis->first_knotted && design.terms.count > 1)
            design.knots[i] = scale_knots(work, observations.variables[i], count, scale,
                                          basis->knots, record + record_knots(basis, i));
    }
    write_record(&design, solve(&design, method.shrinkage), record);
}

static void add_multiple(double *restrict sums, double weight, const double *values)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < CHUNK; i++)
        sums[i] += weight * values[i];
}

static void add_knot(double *restrict sums, double weight, const double *scores, double knot)
{
    for (size_t i = 0; i < CHUNK; i++)
        sums[i] += weight * lesser(scores[i], knot);
}

WIDE_WHERE_POSSIBLE static void predict_with(const struct design *design, double *values)
{
    const struct basis *basis = design->basis;
    const double *record = design->record;
    size_t count = design->observations.count;
    for (size_t first = 0; first < count; first += CHUNK) {
        chunk sums = {0};
        load_terms(design, first, CHUNK);
        for (size_t i = 0; i < design->terms.count; i++)
            add_multiple(sums, record[basis->first_coefficient + design->terms.items[i]],
                         design->values[design->terms.items[i]]);
        for (size_t variable = basis->first_knotted; variable < basis->variables; variable++) {
            const double *knots = record + record_knots(basis, variable);
            for (size_t i = 0; i < basis->knots; i++)
                if (knots[basis->knots + i] != 0)
                    add_knot(sums, knots[basis->knots + i], design->scores[variable], knots[i]);
        }
        memcpy(values + first, sums, chunk_length(count, first) * sizeof *values);
    }
}

void regress_predict(struct work *work, const struct basis *basis, const double *record,
                     struct observations observations, double *values)
{
    observations.roots = NULL;
    struct design design = design_new(work, basis, observations, record);
    choose_terms(&design, basis->degree);
    predict_with(&design, values);
}
