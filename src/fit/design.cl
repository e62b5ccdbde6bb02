/* A regression's terms at a chunk of observations, and the sums of their products. The chunk has a
 * sheet of rows, each of CHUNK numbers: the terms, the target, and then those of the variables.
 * Every place here counts doubles from the start of the workspace. */

#define DOT_LANES 16

struct design_variable {
    uint64_t numbers;
    double centre, factor, bend;
    struct range bounds;             /* of what the polynomial takes for it */
    uint64_t score_row, argument_row; /* which are one, unless it is bent */
    uint64_t knots, knot_count;      /* in a prediction, the knots are followed by their weights */
    uint64_t first_hat, hat_row;     /* two rows: the hat below each score, and the share above it */
};

/* A term is an earlier one times an argument, and a moment the sum of two rows' products. */
struct row_pair {
    uint64_t left, right;
};

struct design_table {
    uint64_t variables, variable_count, first_knotted;
    uint64_t terms, term_count, moments, moment_count, hat_count;
    uint64_t target, roots, coefficients; /* 0 for one that it lacks */
    double reach;                        /* if it is not 0, observations this far out count half */
    uint64_t sheet_size, across;         /* with hats, a sheet ends with its terms turned on their side */
};

/* A hat has its products with the terms and the target, its mass, and its products with the hats. */
INLINE size_t hat_sums_size(GLOBAL const struct design_table *design)
{
    return design->term_count + 2 + design->hat_count;
}

INLINE size_t design_sums_size(GLOBAL const struct design_table *design)
{
    return design->moment_count + design->hat_count * hat_sums_size(design);
}

INLINE double bent_score(double score, double bend)
{
    return log_of_normal(greater(1 + bend * score, LEAST_BENT_SCORE), 0) / bend;
}

INLINE void load_scores(struct design_variable variable, GLOBAL const double *restrict numbers, GLOBAL double *sheet)
{
    GLOBAL double *restrict scores = sheet + variable.score_row * CHUNK;
    EACH(i, CHUNK)
        scores[i] = (numbers[i] - variable.centre) * variable.factor;
    if (variable.bend != 0) {
        EACH(i, CHUNK)
            scores[CHUNK + i] = bent_score(scores[i], variable.bend);
    }
}

/* Each observation is multiplied by the root of its weight. A rule is decided in the bulk of the
 * paths, and its cashflows are noisiest in the tails. So its tails count less. */
INLINE void load_weights(GLOBAL const struct design_table *design, GLOBAL const double *room, size_t first,
                         GLOBAL double *sheet)
{
    GLOBAL const struct design_variable *variables = (GLOBAL const struct design_variable *)(room + design->variables);
    GLOBAL const double *restrict roots = room + design->roots + first;
    const float reach = (float)design->reach;
    if (design->roots) {
        EACH(i, CHUNK)
            sheet[i] = roots[i];
        return;
    }
    EACH(i, CHUNK)
        sheet[i] = reach == 0;
    for (size_t index = 0; reach != 0 && index < design->variable_count; index++) {
        GLOBAL const double *restrict arguments = sheet + variables[index].argument_row * CHUNK;
        EACH(i, CHUNK)
            sheet[i] += arguments[i] * arguments[i];
    }
    /* Any weights give a sound fit, so they need few digits. */
    if (reach != 0) {
        EACH(i, CHUNK)
            sheet[i] = single_sqrt(reach / (reach + (float)sheet[i]));
    }
}

INLINE void multiply_rows(GLOBAL double *restrict product, GLOBAL const double *a, GLOBAL const double *b)
{
    EACH(i, CHUNK)
        product[i] = a[i] * b[i];
}

INLINE void load_terms(GLOBAL const struct design_table *design, GLOBAL const double *room, size_t first,
                       GLOBAL double *sheet)
{
    GLOBAL const struct design_variable *variables = (GLOBAL const struct design_variable *)(room + design->variables);
    GLOBAL const struct row_pair *terms = (GLOBAL const struct row_pair *)(room + design->terms);
    for (size_t index = 0; index < design->variable_count; index++)
        load_scores(variables[index], room + variables[index].numbers + first, sheet);
    load_weights(design, room, first, sheet);
    for (size_t index = 0; index < design->variable_count; index++) {
        const struct range bounds = variables[index].bounds;
        GLOBAL double *arguments = sheet + variables[index].argument_row * CHUNK;
        EACH(i, CHUNK)
            arguments[i] = greater(bounds.lowest, lesser(bounds.highest, arguments[i]));
    }
    for (size_t index = 1; index < design->term_count; index++)
        multiply_rows(sheet + index * CHUNK, sheet + terms[index].left * CHUNK, sheet + terms[index].right * CHUNK);
}

/* The knots' columns are hats: 1 at their own knot, and 0 from its neighbours on. They span what
 * the record's knots do, but only two of a variable's are not 0 at any point. */
INLINE void load_hats(struct design_variable variable, GLOBAL const double *knots, GLOBAL double *sheet)
{
    EACH(i, CHUNK) {
        const double score = sheet[variable.score_row * CHUNK + i];
        size_t below = 0;
        for (size_t gaps = variable.knot_count - 1; gaps > 1; gaps -= gaps / 2)
            below += knots[below + gaps / 2] <= score ? gaps / 2 : 0;
        sheet[variable.hat_row * CHUNK + i] = (double)(int)(variable.first_hat + below);
        sheet[(variable.hat_row + 1) * CHUNK + i] = (score - knots[below]) / (knots[below + 1] - knots[below]);
    }
}

/* The target is measured from its first value, so that a constant comes out exactly. It and the
 * terms are 0 from `length` on. */
INLINE void load_sheet(GLOBAL const struct design_table *design, GLOBAL const double *room, size_t first, size_t length,
                       GLOBAL double *sheet)
{
    GLOBAL const struct design_variable *variables = (GLOBAL const struct design_variable *)(room + design->variables);
    const size_t rows = design->term_count + 1;
    const double origin = room[design->target];
    load_terms(design, room, first, sheet);
    GLOBAL const double *restrict numbers = room + design->target + first;
    GLOBAL double *target = sheet + design->term_count * CHUNK;
    EACH(i, CHUNK)
        target[i] = (numbers[i] - origin) * sheet[i];
    for (size_t row = 0; length < CHUNK && row < rows; row++) {
        EACH(i, CHUNK)
            sheet[row * CHUNK + i] = i < length ? sheet[row * CHUNK + i] : 0;
    }
    if (!design->hat_count)
        return;
    for (size_t index = design->first_knotted; index < design->variable_count; index++)
        load_hats(variables[index], room + variables[index].knots, sheet);
    EACH(i, CHUNK)
        for (size_t row = 0; row < rows; row++)
            sheet[design->across + i * rows + row] = sheet[row * CHUNK + i];
}

INLINE double dot_rows(GLOBAL const double *a, GLOBAL const double *b)
{
    double sums[DOT_LANES] = {0};
    for (size_t i = 0; i < CHUNK; i += DOT_LANES)
        UNROLLED for (size_t lane = 0; lane < DOT_LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (size_t lane = 0; lane < DOT_LANES / 4; lane++)
        sums[lane] = (sums[lane] + sums[lane + 4]) + (sums[lane + 8] + sums[lane + 12]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* One observation's part in the sums of one variable's hat, `side` 0 or 1. Of a team, each member
 * keeps to the same terms and the same other variables. */
INLINE void add_hat(GLOBAL const struct design_table *design, GLOBAL const struct design_variable *knotted, size_t index,
                    int side, GLOBAL const double *sheet, size_t place, GLOBAL double *hat_sums)
{
    const size_t rows = design->term_count + 1;
    GLOBAL const double *restrict row = sheet + design->across + place * rows;
    GLOBAL const double *hat = sheet + knotted[index].hat_row * CHUNK + place;
    GLOBAL double *restrict sums = hat_sums + ((int)hat[0] + side) * hat_sums_size(design);
    const double mass = side ? hat[CHUNK] : 1 - hat[CHUNK], root = row[0], height = mass * root;
    EACH(j, rows)
        sums[j] += height * row[j];
    if (LEADS_TEAM)
        sums[rows] += mass;
    EACH(other, index + 1) {
        GLOBAL const double *its = sheet + knotted[other].hat_row * CHUNK + place;
        sums[rows + 1 + (int)its[0]] += height * ((1 - its[CHUNK]) * root);
        sums[rows + 2 + (int)its[0]] += height * (its[CHUNK] * root);
    }
}

INLINE void add_hats(GLOBAL const struct design_table *design, GLOBAL const double *room, size_t length,
                     GLOBAL const double *sheet, GLOBAL double *hat_sums)
{
    GLOBAL const struct design_variable *knotted =
        (GLOBAL const struct design_variable *)(room + design->variables) + design->first_knotted;
    for (size_t place = 0; place < length; place++)
        for (size_t index = 0; index < design->variable_count - design->first_knotted; index++)
            for (int side = 0; side < 2; side++)
                add_hat(design, knotted, index, side, sheet, place, hat_sums);
}

/* The terms are loaded first, so `values` may be one of the variables. */
INLINE void predict_chunk(GLOBAL const struct design_table *design, GLOBAL double *room, size_t first,
                          GLOBAL double *sheet, GLOBAL double *values)
{
    GLOBAL const struct design_variable *variables = (GLOBAL const struct design_variable *)(room + design->variables);
    load_terms(design, room, first, sheet);
    GLOBAL double *sums = values;
    EACH(i, CHUNK)
        sums[i] = 0;
    for (size_t index = 0; index < design->term_count; index++) {
        const double weight = room[design->coefficients + index];
        EACH(i, CHUNK)
            sums[i] += weight * sheet[index * CHUNK + i];
    }
    for (size_t index = design->first_knotted; index < design->variable_count; index++) {
        const struct design_variable variable = variables[index];
        GLOBAL const double *scores = sheet + variable.score_row * CHUNK;
        for (size_t k = 0; k < variable.knot_count; k++) {
            const double knot = room[variable.knots + k], weight = room[variable.knots + variable.knot_count + k];
            if (weight != 0) {
                EACH(i, CHUNK)
                    sums[i] += weight * lesser(scores[i], knot);
            }
        }
    }
}
