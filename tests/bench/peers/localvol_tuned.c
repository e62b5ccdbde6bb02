/* A call under local volatility, tuned. Each step's row of the surface is prepared once a run, as a
 * straight line for each cell. The spots are evenly spaced, so a path finds its cell by scaling. */
#define BLOCK 256
#include <stdlib.h>

#include "blocks.h"

enum { TIME_KNOTS = 20, SPOT_KNOTS = 50 };
enum {
    SPOT,
    STRIKE,
    RATE,
    MATURITY,
    TIMES,
    SPOTS = TIMES + TIME_KNOTS,
    VOLATILITIES = SPOTS + SPOT_KNOTS,
    TERMS = VOLATILITIES + TIME_KNOTS * SPOT_KNOTS
};

/* The volatility times the root of the step, against the place on the axis of spots. */
static struct row {
    double levels[SPOT_KNOTS], slopes[SPOT_KNOTS];
} * rows;

static void prepare(struct row *row, const double *terms, double time, double root)
{
    const double *times = terms + TIMES;
    int top = 0;
    while (top < TIME_KNOTS - 2 && times[top + 1] <= time)
        top++;
    double share = fmin(1, fmax(0, (time - times[top]) / (times[top + 1] - times[top])));
    const double *early = terms + VOLATILITIES + top * SPOT_KNOTS, *late = early + SPOT_KNOTS;
    for (int j = 0; j < SPOT_KNOTS; j++)
        row->levels[j] = root * (early[j] + share * (late[j] - early[j]));
    for (int j = 0; j < SPOT_KNOTS; j++) {
        row->slopes[j] = j + 1 < SPOT_KNOTS ? row->levels[j + 1] - row->levels[j] : 0;
        row->levels[j] -= j * row->slopes[j];
    }
}

static void simulate(const struct job *job, struct stream *stream, double *restrict payoffs)
{
    const double *terms = job->terms;
    double drift = terms[RATE] * terms[MATURITY] / job->steps, lowest = terms[SPOTS],
           scale = (SPOT_KNOTS - 1) / (terms[SPOTS + SPOT_KNOTS - 1] - lowest),
           discount = exp(-terms[RATE] * terms[MATURITY]);
    lanes stock, moves;
    for (int i = 0; i < BLOCK; i++)
        stock[i] = terms[SPOT];
    for (int step = 0; step < job->steps; step++) {
        const double *z = next_normals(stream);
        const struct row *row = &rows[step];
        for (int i = 0; i < BLOCK; i++) {
            double place = fmin(SPOT_KNOTS - 1, fmax(0, (stock[i] - lowest) * scale));
            int cell = (int)place;
            double spread = row->levels[cell] + place * row->slopes[cell];
            moves[i] = drift + spread * (z[i] - spread / 2);
        }
        for (int i = 0; i < BLOCK; i++)
            stock[i] *= exp(moves[i]);
    }
    for (int i = 0; i < BLOCK; i++)
        payoffs[i] = discount * fmax(0, stock[i] - terms[STRIKE]);
}

static struct sums price(const struct job *job)
{
    double dt = job->terms[MATURITY] / job->steps;
    rows = malloc(job->steps * sizeof *rows);
    if (!rows)
        return (struct sums){NAN, NAN};
    for (int step = 0; step < job->steps; step++)
        prepare(&rows[step], job->terms, (step + 0.5) * dt, sqrt(dt));
    struct sums sums = price_in_blocks(job);
    free(rows);
    return sums;
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, price, TERMS, 0);
}
