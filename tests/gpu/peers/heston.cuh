/* The Heston barrier: Andersen's QE scheme with the martingale correction, in the notation of
 * "Efficient simulation of the Heston stochastic volatility model" (2007). The barrier is watched
 * in logarithms. The usual step has three roots, and no division or logarithm. */
#include "common.cuh"

template <typename Real> struct Heston {
    enum { SPOT, STRIKE, BARRIER, RATE, V0, KAPPA, THETA, XI, RHO, MATURITY, TERMS };

    int steps;
    Real decay, gain;               /* m = decay v + gain */
    Real spread_slope, spread_base; /* s^2 / 2 = slope v + base */
    Real drift, k2, k3, loading;
    Real v0, level, spot, strike; /* the last two are discounted */

    explicit Heston(const job &job) : steps(job.steps)
    {
        const double *terms = job.terms;
        const double dt = terms[MATURITY] / steps, kappa = terms[KAPPA], xi = terms[XI],
                     rho = terms[RHO], rest = -expm1(-kappa * dt), scale = xi * xi * rest / kappa,
                     discount = exp(-terms[RATE] * terms[MATURITY]);
        decay = 1 - rest;
        gain = terms[THETA] * rest;
        spread_slope = scale * (1 - rest) / 2;
        spread_base = scale * terms[THETA] * rest / 4;
        drift = terms[RATE] * dt;
        k2 = dt / 2 * (kappa * rho / xi - 0.5) + rho / xi;
        k3 = dt / 2 * (1 - rho * rho);
        loading = k2 + k3 / 2;
        v0 = terms[V0];
        level = log(terms[BARRIER] / terms[SPOT]);
        spot = discount * terms[SPOT];
        strike = discount * terms[STRIKE];
    }

    /* `shift` is minus the logarithm of E exp (loading * next). */
    struct Move {
        Real next, shift;
    };

    /* a b^2 is `centre`, and a is what is left of m. */
    EVERYWHERE Move quadratic(Real m, Real half_spread, Real z) const
    {
        const Real centre = sqrt(m * m - half_spread), a = m - centre;
        const Real root = sqrt(a * centre), y = 2 * loading * a, pull = loading * centre;
        const Real next = fmax(Real(0), centre + (2 * root + a * z) * z);
        if (fabs(y) > Real(1e-3))
            return {next, log1p(-y) / 2 - pull / (1 - y)};
        /* The same by its series, which leaves out about 1e-16. */
        Real series = pull + Real(1.0 / 8);
        series = series * y + (pull + Real(1.0 / 6));
        series = series * y + (pull + Real(1.0 / 4));
        series = series * y + (pull + Real(1.0 / 2));
        return {next, -(series * y + pull)};
    }

    /* `size` is 1 / beta, and m / size is 1 - p. */
    EVERYWHERE Move exponential(Real m, Real half_spread, Real u) const
    {
        const Real size = m / 2 + half_spread / m;
        return {size * fmax(Real(0), log(m / (size * u))),
                -log1p(loading * m / (1 - loading * size))};
    }

    EVERYWHERE Real payoff(Generator &generator) const
    {
        Real x = 0, variance = v0;
        bool is_out = false;
        for (int step = 0; step < steps; step++) {
            const float2 z = curand_normal2(&generator);
            const Real m = decay * variance + gain;
            const Real half_spread = spread_slope * variance + spread_base;
            const Move move = half_spread <= Real(0.75) * (m * m) /* psi <= 1.5 */
                                  ? quadratic(m, half_spread, z.x)
                                  : exponential(m, half_spread, curand_uniform(&generator));
            x += drift + move.shift - k3 / 2 * variance + k2 * move.next +
                 sqrt(k3 * (variance + move.next)) * z.y;
            is_out |= x >= level;
            variance = move.next;
        }
        return is_out ? 0 : fmax(Real(0), spot * exp(x) - strike);
    }
};
