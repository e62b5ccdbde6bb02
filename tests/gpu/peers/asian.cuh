/* The floating-strike Asian. The stock is kept as a logarithm, so that the exponentials of
 * successive steps do not wait for each other. */
#include "common.cuh"

template <typename Real> struct Asian {
    enum { SPOT, RATE, VOLATILITY, MATURITY, TERMS };

    int steps;
    Real drift, spread, weight, scale;

    explicit Asian(const job &job) : steps(job.steps)
    {
        const double *terms = job.terms;
        const double dt = terms[MATURITY] / steps, deviation = terms[VOLATILITY] * sqrt(dt);
        drift = LOG2_E * (terms[RATE] * dt - deviation * deviation / 2);
        spread = LOG2_E * deviation;
        weight = 1.0 / (steps + 1);
        scale = terms[SPOT] * exp(-terms[RATE] * terms[MATURITY]);
    }

    EVERYWHERE Real payoff(Generator &generator) const
    {
        Real x = 0, stock = 1, total = 1;
        const auto advance = [&](float z) {
            x += drift + spread * z;
            total += stock = exp2(x);
        };
        /* The generator's five words come back to their registers after five pairs. */
#pragma unroll 5
        for (int pair = 0; pair < steps / 2; pair++) {
            const float2 z = curand_normal2(&generator);
            advance(z.x);
            advance(z.y);
        }
        if (steps % 2)
            advance(curand_normal2(&generator).x);
        return scale * fmax(Real(0), stock - weight * total);
    }
};
