/* The Heston barrier, tuned: Andersen's QE scheme with the martingale correction, in the notation
 * of "Efficient simulation of the Heston stochastic volatility model" (2007). The barrier is
 * watched in logarithms. The few paths on the exponential branch are packed and stepped apart. */
#define BLOCK 256
#include "blocks.h"

enum { SPOT, STRIKE, BARRIER, RATE, V0, KAPPA, THETA, XI, RHO, MATURITY, TERMS };

#define CRITICAL_PSI 1.5

struct scheme {
    double decay, gain;               /* m = decay v + gain */
    double spread_slope, spread_base; /* s^2 = slope v + base */
    double drift, k2, k3, loading;
};

/* One step of the variance. `shift` is minus the logarithm of E exp (loading * next). */
struct move {
    lanes mean, psi, next, shift;
};

static struct scheme scheme_of(const struct job *job)
{
    const double *terms = job->terms;
    double dt = terms[MATURITY] / job->steps, kappa = terms[KAPPA], xi = terms[XI],
           rho = terms[RHO], decay = exp(-kappa * dt), gain = terms[THETA] * (1 - decay),
           scale = xi * xi * (1 - decay) / kappa, k3 = dt / 2 * (1 - rho * rho),
           k2 = dt / 2 * (kappa * rho / xi - 0.5) + rho / xi;
    return (struct scheme){decay, gain, scale * decay, scale * gain / 2, terms[RATE] * dt,
                           k2,    k3,   k2 + k3 / 2};
}

/* With root = sqrt (1 - psi / 2), a b^2 is m root and a is m (1 - root), which saves divisions. */
static void step_quadratic(struct scheme scheme, const double *variance, const double *z,
                           struct move *restrict move)
{
    lanes room;
    for (int i = 0; i < BLOCK; i++) {
        double m = scheme.decay * variance[i] + scheme.gain,
               psi = (scheme.spread_slope * variance[i] + scheme.spread_base) / (m * m),
               centre = m * sqrt(1 - fmin(psi, CRITICAL_PSI) / 2), a = m - centre;
        move->mean[i] = m;
        move->psi[i] = psi;
        move->next[i] = fmax(0, centre + (2 * sqrt(a * centre) + a * z[i]) * z[i]);
        room[i] = 1 - 2 * scheme.loading * a;
        move->shift[i] = -scheme.loading * centre / room[i];
    }
    for (int i = 0; i < BLOCK; i++)
        move->shift[i] += log(room[i]) / 2;
}

static void step_exponential(struct scheme scheme, struct stream *stream,
                             struct move *restrict move)
{
    enum { WIDEST_VECTOR = 8 };
    int places[BLOCK + WIDEST_VECTOR], count = 0;
    for (int i = 0; i < BLOCK; i++) {
        places[count] = i;
        count += move->psi[i] > CRITICAL_PSI;
    }
    /* Padding leaves no scalar remainder. */
    int padded = (count + WIDEST_VECTOR - 1) & -WIDEST_VECTOR;
    lanes mean, psi, next, shift;
    for (int j = 0; j < padded; j++) {
        int place = places[j < count ? j : 0];
        mean[j] = move->mean[place];
        psi[j] = move->psi[place];
    }
    for (int j = 0; j < padded; j++) {
        double size = mean[j] * (psi[j] + 1) / 2;
        next[j] = size * fmax(0, log(mean[j] / (size * uniform(stream, j))));
        shift[j] = -log(1 + scheme.loading * mean[j] / (1 - scheme.loading * size));
    }
    for (int j = 0; j < count; j++) {
        move->next[places[j]] = next[j];
        move->shift[places[j]] = shift[j];
    }
}

static void simulate(const struct job *job, struct stream *stream, double *restrict payoffs)
{
    const double *terms = job->terms;
    struct scheme scheme = scheme_of(job);
    lanes x, highest, variance, z[2];
    for (int i = 0; i < BLOCK; i++) {
        x[i] = highest[i] = 0;
        variance[i] = terms[V0];
    }
    for (int step = 0; step < job->steps; step++) {
        struct move move;
        draw_normals(stream, z[0], z[1]);
        step_quadratic(scheme, variance, z[0], &move);
        step_exponential(scheme, stream, &move);
        for (int i = 0; i < BLOCK; i++) {
            x[i] += scheme.drift + move.shift[i] - scheme.k3 / 2 * variance[i] +
                    scheme.k2 * move.next[i] +
                    sqrt(scheme.k3 * (variance[i] + move.next[i])) * z[1][i];
            highest[i] = fmax(highest[i], x[i]);
            variance[i] = move.next[i];
        }
    }
    double level = log(terms[BARRIER] / terms[SPOT]),
           discount = exp(-terms[RATE] * terms[MATURITY]);
    for (int i = 0; i < BLOCK; i++) {
        double call = discount * fmax(0, terms[SPOT] * exp(x[i]) - terms[STRIKE]);
        payoffs[i] = highest[i] < level ? call : 0;
    }
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, price_in_blocks, TERMS, 0);
}
