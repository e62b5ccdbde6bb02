/* OpenCL's vectors end at 16 components, which AVX-512 holds in two registers: too few to keep a
 * core busy while each waits for its last result. Clang, on which CPU drivers are built, allows 32. */
#if LANES == 32
#define WIDE_TYPE(type) \
    typedef type type##32 __attribute__((ext_vector_type(32))); \
    OVERLOADED type##32 joined(type##16 low, type##16 high) \
    { \
        return (type##32)(low, high); \
    }

#ifdef cl_khr_fp64
WIDE_TYPE(double)
#endif
WIDE_TYPE(float)
WIDE_TYPE(long)
WIDE_TYPE(ulong)
WIDE_TYPE(int)
WIDE_TYPE(uint)

#define BY_HALVES(type, name) \
    OVERLOADED type name(type x) \
    { \
        return joined(name(x.lo), name(x.hi)); \
    }
#define WIDE_FUNCTIONS(type) \
    BY_HALVES(type, fabs) \
    BY_HALVES(type, sqrt) \
    BY_HALVES(type, floor) \
    BY_HALVES(type, rint) \
    BY_HALVES(type, round) \
    BY_HALVES(type, sin) \
    BY_HALVES(type, cos) \
    BY_HALVES(type, tan) \
    BY_HALVES(type, tanh) \
    OVERLOADED type fma(type a, type b, type c) \
    { \
        return joined(fma(a.lo, b.lo, c.lo), fma(a.hi, b.hi, c.hi)); \
    }

#if PRECISION == 64
WIDE_FUNCTIONS(double32)
#endif
WIDE_FUNCTIONS(float32)
#endif
