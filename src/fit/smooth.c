#include "fit/smooth.h"

#include <math.h>

enum { PENALTIES = 9 };
enum { ON_KINKS, ON_COLUMNS, PENALTY_KINDS };

/* For each observation. The largest leaves little but the polynomial. */
#define LARGEST_PENALTY 1e3
#define PENALTY_RATIO 20.0
/* The penalty that predicts best leaves a bias as large as the noise. A mean over many paths
 * averages the noise away but not the bias, so only this share of it is used. */
#define SHARE_OF_BEST 0.25
/* Losses count as alike within this share of the squared distance between the halves' fits. */
#define SHARE_OF_DISTANCE (1.0 / 16)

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
                               struct roughness roughness, const double penalties[PENALTY_KINDS],
                               double *coefficients)
{
    work_open_scope(work);
    struct equations sum = equations_new(work, parts->count);
    for (size_t i = 0; i < count; i++)
        add_equations(sum, parts[i]);
    for (size_t k = 0; k < roughness.kinks.count; k++) {
        const struct kink *kink = &roughness.kinks.items[k];
        double *corner = sum.products + kink->first_column * (sum.count + 1);
        for (size_t i = 0; i < COUNT_OF(kink->weights); i++)
            for (size_t j = 0; j <= i; j++)
                corner[i * sum.count + j] +=
                    penalties[ON_KINKS] * kink->weights[i] * kink->weights[j];
    }
    for (size_t i = 0; roughness.of_columns && i < sum.count; i++)
        sum.products[i * (sum.count + 1)] += penalties[ON_COLUMNS] * roughness.of_columns[i];
    equations_solve(work, sum, coefficients);
    work_close_scope(work);
}

/* The sum of the function's squares. */
static double square_of(struct equations equations, const double *coefficients)
{
    double sum = 0;
    for (size_t i = 0; i < equations.count; i++) {
        const double *row = equations.products + i * equations.count;
        double half = row[i] * coefficients[i] / 2;
        for (size_t j = 0; j < i; j++)
            half += row[j] * coefficients[j];
        sum += 2 * half * coefficients[i];
    }
    return sum;
}

/* The sum of the squared residuals, less that of the squared targets. */
static double misfit(struct equations equations, const double *coefficients)
{
    double sum = square_of(equations, coefficients);
    for (size_t i = 0; i < equations.count; i++)
        sum -= 2 * equations.sides[i] * coefficients[i];
    return sum;
}

/* The steps down from the largest penalty are averaged, with more weight for a lower loss. Taking
 * the best alone would make the fit jump when a bump changes which one that is. */
static void choose_penalty(struct work *work, const struct equations halves[2], double largest,
                           struct roughness roughness, size_t kind, double penalties[PENALTY_KINDS])
{
    size_t columns = halves->count;
    double *first = NEW_ARRAY(work, double, columns), *second = NEW_ARRAY(work, double, columns);
    double losses[PENALTIES], least = INFINITY, temperature = SHARE_OF_DISTANCE;
    for (size_t step = 0; step < PENALTIES; step++) {
        penalties[kind] = largest / pow(PENALTY_RATIO, (double)step);
        solve_with_penalty(work, &halves[0], 1, roughness, penalties, first);
        solve_with_penalty(work, &halves[1], 1, roughness, penalties, second);
        losses[step] = misfit(halves[1], first) + misfit(halves[0], second);
        least = fmin(least, losses[step]);
        for (size_t i = 0; i < columns; i++)
            first[i] -= second[i];
        double distance = square_of(halves[0], first) + square_of(halves[1], first);
        temperature *= pow(fabs(distance), 1.0 / PENALTIES);
    }
    double total = 0, steps = 0;
    for (size_t step = 0; step < PENALTIES; step++) {
        double weight = losses[step] > least ? exp((least - losses[step]) / temperature) : 1;
        total += weight;
        steps += weight * (double)step;
    }
    penalties[kind] = largest / pow(PENALTY_RATIO, steps / total);
}

void smooth_solve(struct work *work, const struct equations halves[2], size_t observations,
                  struct roughness roughness, double *coefficients)
{
    double largest = LARGEST_PENALTY * (double)observations;
    /* The columns' is chosen first, with a middling one on the kinks. */
    double penalties[PENALTY_KINDS] = {[ON_KINKS] =
                                           largest / pow(PENALTY_RATIO, (PENALTIES - 1) / 2.0)};
    if (roughness.of_columns)
        choose_penalty(work, halves, largest, roughness, ON_COLUMNS, penalties);
    if (roughness.kinks.count)
        choose_penalty(work, halves, largest, roughness, ON_KINKS, penalties);
    for (size_t kind = 0; kind < PENALTY_KINDS; kind++)
        penalties[kind] *= SHARE_OF_BEST;
    solve_with_penalty(work, halves, 2, roughness, penalties, coefficients);
}
