/* What the CUDA pricers share. A model is a struct that is made on the host from a job, and whose
 * `payoff` simulates one path in the precision `Real`. That code, and cuRAND's, also compiles for
 * the host, which is how it is checked where there is no GPU.
 *
 * As in SPL, normals are made in single precision from 32-bit words, whatever `Real` is. */
#ifndef SPL_GPU_COMMON_CUH
#define SPL_GPU_COMMON_CUH

#define EVERYWHERE __forceinline__ __host__ __device__
#define QUALIFIERS static EVERYWHERE /* of cuRAND's functions */

#include <cmath>
#include <curand_kernel.h>

extern "C" {
#include "../../bench/peers/peer.h"
}

/* Of cuRAND's generators, it takes the fewest instructions for a word. */
using Generator = curandStateXORWOW_t;

/* Exponents are kept in base 2, which saves a GPU's exponential a multiplication. */
constexpr double LOG2_E = 1.4426950408889634;

#endif
