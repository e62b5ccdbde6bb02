/* The LIBOR swaptions. It takes one rate at a time through all its steps, and values it at once.
 * So a thread keeps only an exponent for each of the 40 steps, and those fit in its registers,
 * where the 80 rates would lie in local memory. No step visits a rate that has fixed. */
#include "common.cuh"

template <typename Real> struct Libor {
    enum { RATES = 80, EXPIRY = 40 };
    enum { VOLATILITY, CURVE, TERMS = CURVE + RATES };
    static constexpr double PERIOD = 0.25;

    Real spread, drift, pull;
    Real accrued_today[RATES]; /* each rate times the period */

    explicit Libor(const job &job)
    {
        const double sigma = job.terms[VOLATILITY];
        spread = LOG2_E * sigma * sqrt(PERIOD);
        pull = LOG2_E * sigma * sigma * PERIOD;
        drift = -pull / 2;
        for (int rate = 0; rate < RATES; rate++)
            accrued_today[rate] = PERIOD * job.terms[CURVE + rate];
    }

    static EVERYWHERE Real payers(Real bond, Real annuity)
    {
        return fmax(Real(0), 1 - bond - Real(0.045) * annuity) +
               fmax(Real(0), 1 - bond - Real(0.05) * annuity) +
               fmax(Real(0), 1 - bond - Real(0.055) * annuity);
    }

    EVERYWHERE Real payoff(Generator &generator) const
    {
        Real exponents[EXPIRY];
#pragma unroll
        for (int step = 0; step < EXPIRY; step += 2) {
            const float2 z = curand_normal2(&generator);
            exponents[step] = drift + spread * z.x;
            exponents[step + 1] = drift + spread * z.y;
        }
        Real growth = 1, bond = 1, annuity = 0, total = 0;
#pragma unroll 1
        for (int rate = 0; rate < RATES; rate++) {
            Real accrued = accrued_today[rate];
#pragma unroll
            for (int step = 0; step < EXPIRY; step++) {
                if (step >= rate)
                    break;
                exponents[step] += pull * accrued * (1 / (1 + accrued));
                accrued *= exp2(exponents[step]);
            }
            const int tenor = rate + 1 - EXPIRY;
            if (tenor <= 0) {
                growth *= 1 + accrued;
                continue;
            }
            bond /= 1 + accrued;
            annuity += Real(PERIOD) * bond;
            if (tenor == 4 || tenor == 8 || tenor == 20 || tenor == 28 || tenor == 40)
                total += payers(bond, annuity);
        }
        return 100 * total / growth;
    }
};
