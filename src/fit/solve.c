/* Cholesky's method on columns of unit length, pivoting within each grade. */
#include "fit/solve.h"

#include <math.h>

/* The share of a column's square that must be its own. It lies well above the rounding of the sums,
 * and above the square of a path's rounding in single precision. */
#define LEAST_PIVOT 1e-10

struct equations equations_new(struct work *work, size_t count)
{
    return (struct equations){count, NEW_ARRAY(work, double, count *count),
                              NEW_ARRAY(work, double, count), NEW_ARRAY(work, unsigned, count)};
}

struct factor {
    struct equations equations;
    double *scales; /* one over each column's length */
    double *left;   /* the share of each that the kept ones do not explain */
    double *rows;   /* each column in terms of the kept ones, made orthonormal */
    size_t *pivots, rank;
    bool *is_kept;
};

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Returns the count of columns if none is left. */
static size_t choose_pivot(const struct factor *factor)
{
    size_t count = factor->equations.count, best = count;
    const unsigned *grades = factor->equations.grades;
    for (size_t i = 0; i < count && (best == count || grades[i] == grades[best]); i++)
        if (factor->left[i] > (best == count ? LEAST_PIVOT : factor->left[best]))
            best = i;
    return best;
}

static void eliminate(struct factor *factor, size_t pivot)
{
    size_t count = factor->equations.count, rank = factor->rank++;
    double *pivot_row = factor->rows + pivot * count;
    pivot_row[rank] = sqrt(factor->left[pivot]);
    factor->pivots[rank] = pivot;
    factor->is_kept[pivot] = true;
    factor->left[pivot] = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(factor->left[i] > LEAST_PIVOT))
            continue;
        double *row = factor->rows + i * count;
        double product =
            factor->equations.products[i > pivot ? i * count + pivot : pivot * count + i];
        row[rank] =
            (product * factor->scales[i] * factor->scales[pivot] - dot(row, pivot_row, rank)) /
            pivot_row[rank];
        factor->left[i] -= row[rank] * row[rank];
    }
}

const bool *equations_solve(struct work *work, struct equations equations, double *coefficients)
{
    size_t count = equations.count;
    struct factor factor = {
        .equations = equations,
        .scales = NEW_ARRAY(work, double, count),
        .left = NEW_ARRAY(work, double, count),
        .rows = NEW_ARRAY(work, double, count *count),
        .pivots = NEW_ARRAY(work, size_t, count),
        .is_kept = NEW_ARRAY(work, bool, count),
    };
    for (size_t i = 0; i < count; i++) {
        double square = equations.products[i * count + i];
        factor.left[i] = square > 0 && isfinite(square);
        factor.scales[i] = 1 / sqrt(square);
        coefficients[i] = 0;
    }
    for (size_t pivot; (pivot = choose_pivot(&factor)) < count;)
        eliminate(&factor, pivot);

    double *solution = NEW_ARRAY(work, double, count);
    for (size_t k = 0; k < factor.rank; k++) {
        size_t pivot = factor.pivots[k];
        const double *row = factor.rows + pivot * count;
        solution[k] =
            (equations.sides[pivot] * factor.scales[pivot] - dot(row, solution, k)) / row[k];
    }
    for (size_t k = factor.rank; k-- > 0;) {
        size_t pivot = factor.pivots[k];
        const double *row = factor.rows + pivot * count;
        solution[k] /= row[k];
        for (size_t earlier = 0; earlier < k; earlier++)
            solution[earlier] -= row[earlier] * solution[k];
        coefficients[pivot] = solution[k] * factor.scales[pivot];
    }
    return factor.is_kept;
}
