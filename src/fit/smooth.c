#include "fit/smooth.h"

#include <math.h>

/* For each observation. The first leaves little but the polynomial. */
static const double penalties[] = {10, 1, 0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 0};

static void add_equations(struct equations sum, struct equations more)
{
    for (size_t i = 0; i < sum.count; i++) {
        sum.grades[i] = more.grades[i];
        sum.sides[i] += more.sides[i];
        for (size_t j = 0; j <= i; j++)
            sum.products[i * sum.count + j] += more.products[i * sum.count + j];
    }
}

static void solve_with_penalty(struct work *work, const struct equations *parts, size_t count,
                               bend_list bends, double penalty, double *coefficients)
{
    struct equations sum = equations_new(work, parts->count);
    for (size_t i = 0; i < count; i++)
        add_equations(sum, parts[i]);
    for (size_t k = 0; k < bends.count; k++) {
        const struct bend *bend = &bends.items[k];
        double *corner = sum.products + bend->first_column * (sum.count + 1);
        for (size_t i = 0; i < COUNT_OF(bend->weights); i++)
            for (size_t j = 0; j <= i; j++)
                corner[i * sum.count + j] += penalty * bend->weights[i] * bend->weights[j];
    }
    equations_solve(work, sum, coefficients);
}

/* The sum of the squared residuals, less that of the squared targets. */
static double misfit(struct equations equations, const double *coefficients)
{
    double sum = 0;
    for (size_t i = 0; i < equations.count; i++) {
        const double *row = equations.products + i * equations.count;
        double half = row[i] * coefficients[i] / 2 - equations.sides[i];
        for (size_t j = 0; j < i; j++)
            half += row[j] * coefficients[j];
        sum += 2 * half * coefficients[i];
    }
    return sum;
}

void smooth_solve(struct work *work, const struct equations halves[2], bend_list bends,
                  double *coefficients)
{
    /* The first column is 1. */
    double observations = *halves[0].products + *halves[1].products;
    double best = 0, least = INFINITY;
    for (size_t i = 0; i < COUNT_OF(penalties); i++) {
        double penalty = penalties[i] * observations, total = 0;
        for (size_t half = 0; half < 2; half++) {
            solve_with_penalty(work, &halves[half], 1, bends, penalty, coefficients);
            total += misfit(halves[1 - half], coefficients);
        }
        if (total < least) {
            least = total;
            best = penalty;
        }
    }
    solve_with_penalty(work, halves, 2, bends, best, coefficients);
}
