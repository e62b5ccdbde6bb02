/* It keeps the logarithm of a bent score finite, however the score is rounded. */
#define LEAST_BENT_SCORE 1e-6
