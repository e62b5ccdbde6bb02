#include "fit/regress.h"

#include "fit/scale.h"
#include "fit/smooth.h"

/* Higher degrees are left out until each coefficient has this many. */
enum { OBSERVATIONS_A_TERM = 8 };

/* With these, the largest penalty halves a cubic term's coefficient. */
#define CUBIC_SHRINKAGE 1e-3
#define SHRINKAGE_A_DEGREE 4.0

/* In the money, a put's payoff is a linear function of its state, and so doubles no term. */
static void drop_collinear_variables(struct design *design, size_t end)
{
    design_choose_terms(design, 1);
    if (design->terms.count <= 2)
        return;
    double *coefficients = NEW_ARRAY(design->workspace->work, double, design->terms.count);
    design->is_raw = true;
    struct equations equations = design_equations(design, 0, end, NULL);
    design->is_raw = false;
    /* The later of two such variables goes, so that a kernel can skip a rule's payoff. */
    for (size_t i = 0; i < equations.count; i++)
        equations.grades[i] = (unsigned)i;
    const bool *is_kept = equations_solve(design->workspace->work, equations, coefficients);
    for (size_t i = 1; i < design->terms.count; i++)
        design->is_varying[design->basis->terms.items[design->terms.items[i]].variable] =
            is_kept[i];
}

/* A kink is measured by how far it moves the function from one knot to the next, against the noise
 * there. One penalty then suits knots that lie orders of magnitude apart. */
static kink_list find_kinks(const struct design *design, const struct equations parts[2],
                            const double *masses)
{
    kink_list kinks = {0};
    const struct basis *basis = design->basis;
    for (size_t variable = basis->first_knotted, column = design->terms.count;
         variable < basis->variables; variable++) {
        const double *knots = design->record + record_knots(basis, variable);
        for (size_t i = 0; i + 2 < design->knots[variable]; i++) {
            size_t middle = column + i + 1, row = middle * parts->count;
            double weight = (parts[0].products[row] + parts[1].products[row]) / masses[middle];
            double before = 1 / (knots[i + 1] - knots[i]),
                   after = 1 / (knots[i + 2] - knots[i + 1]);
            double size = sqrt(weight) / (before + after);
            PUSH(design->workspace->work, kinks,
                 {column + i, {size * before, -size * (before + after), size * after}});
        }
        column += design->knots[variable];
    }
    return kinks;
}

/* Each term's mean square, the more for a higher degree. The value of the layer before is free, so
 * that a layer with nothing to add gives that back. */
static const double *find_shrinkage(const struct design *design, const struct equations parts[2],
                                    double share)
{
    const struct basis *basis = design->basis;
    double *sizes = NEW_ARRAY(design->workspace->work, double, parts->count);
    for (size_t i = 1; i < design->terms.count; i++) {
        struct monomial term = basis->terms.items[design->terms.items[i]];
        size_t own = i * (parts->count + 1);
        double square =
            (parts[0].products[own] + parts[1].products[own]) / (double)design->observations.count;
        if (term.variable < basis->state_length || term.variable + 1 < basis->variables)
            sizes[i] =
                share * square * CUBIC_SHRINKAGE * pow(SHRINKAGE_A_DEGREE, term.degree - 3.0);
    }
    return sizes;
}

static const double *solve(const struct design *design, double shrinkage)
{
    size_t count = design->observations.count, columns = design_columns(design);
    double *coefficients = NEW_ARRAY(design->workspace->work, double, columns);
    double *masses = NEW_ARRAY(design->workspace->work, double, columns);
    if (columns == design->terms.count && (shrinkage == 0 || columns == 1)) {
        equations_solve(design->workspace->work, design_equations(design, 0, count, masses),
                        coefficients);
        return coefficients;
    }
    struct equations parts[2];
    parts[0] = design_equations(design, 0, count / 2, masses);
    parts[1] = design_equations(design, count / 2, count, masses);
    struct roughness roughness = {find_kinks(design, parts, masses),
                                  shrinkage > 0 ? find_shrinkage(design, parts, shrinkage) : NULL};
    smooth_solve(design->workspace->work, parts, count, roughness, coefficients);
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
    *of_terms +=
        *workspace_numbers(design->workspace, (struct vector){design->observations.target, 1});
}

void regress_fit(struct workspace *workspace, const struct basis *basis,
                 struct observations observations, struct method method, double *record)
{
    size_t count = observations.count;
    struct design design = design_new(workspace, basis, observations, record);
    /* What differs on hardly any path costs a rule little, but may be a forecast's rare event. */
    if (basis->state_length == basis->variables)
        drop_collinear_variables(&design,
                                 method.kind == FIT_RULE && count > SAMPLE ? SAMPLE : count);

    design.discounts_tails = method.kind == FIT_RULE;
    unsigned degree = basis->degree;
    do
        design_choose_terms(&design, degree);
    while (degree-- > 0 && design.terms.count * OBSERVATIONS_A_TERM > count);
    for (size_t i = 0; i < basis->variables; i++) {
        double *scale = record + record_scale(basis, i);
        if (!design.is_varying[i])
            scale[SCALE_FACTOR] = scale[SCALE_BEND] = 0;
        else if (basis->knots && i >= basis->first_knotted && design.terms.count > 1)
            design.knots[i] =
                scale_knots(workspace, observed(observations, observations.variables[i]), scale,
                            basis->knots, record + record_knots(basis, i));
    }
    write_record(&design, solve(&design, method.shrinkage), record);
}

void regress_predict(struct workspace *workspace, const struct basis *basis, const double *record,
                     struct observations observations, size_t values)
{
    struct design design = design_new(workspace, basis, observations, record);
    design_choose_terms(&design, basis->degree);
    for (size_t i = basis->first_knotted; i < basis->variables; i++)
        design.knots[i] = basis->knots;
    design_predict(&design, values);
}
