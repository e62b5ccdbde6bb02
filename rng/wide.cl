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

#if PRECISION == 64
#define FOR_WIDE_REALS(define, name) define(float32, name) define(double32, name)
#else
#define FOR_WIDE_REALS(define, name) define(float32, name)
#endif
#define OF_ONE(type, name) \
    OVERLOADED type name(type x) \
    { \
        return joined(name(x.lo), name(x.hi)); \
    }
#define OF_THREE(type, name) \
    OVERLOADED type name(type a, type b, type c) \
    { \
        return joined(name(a.lo, b.lo, c.lo), name(a.hi, b.hi, c.hi)); \
    }
#define BY_HALVES(name, define) FOR_WIDE_REALS(define, name)

BY_HALVES(fabs, OF_ONE)
BY_HALVES(sqrt, OF_ONE)
BY_HALVES(floor, OF_ONE)
BY_HALVES(rint, OF_ONE)
BY_HALVES(round, OF_ONE)
BY_HALVES(sin, OF_ONE)
BY_HALVES(cos, OF_ONE)
BY_HALVES(tan, OF_ONE)
BY_HALVES(tanh, OF_ONE)
BY_HALVES(fma, OF_THREE)
#endif
