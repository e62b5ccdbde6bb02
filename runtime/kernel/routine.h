/* What routine.cl defines for a device, for the host, where a team is one thread. */
#ifndef SPL_RUNTIME_KERNEL_ROUTINE_H
#define SPL_RUNTIME_KERNEL_ROUTINE_H

#include "kernel/host.h"

#define EACH(index, count) \
    _Pragma("GCC unroll 4") for (size_t index = 0; (index) < (count); (index)++)
#define LEADS_TEAM true
#define UNROLLED _Pragma("GCC unroll 16")
#define UNROLLED_BY_FOUR _Pragma("GCC unroll 4")
#define INTERLEAVED
#define ROUTINE_ARRAYS 5

/* A second copy of a function for wider registers. It gives the same digits. */
#if defined __x86_64__ && defined __GLIBC__ && !defined __clang__ && !defined __SANITIZE_THREAD__
#define WIDE_WHERE_POSSIBLE __attribute__((target_clones("fma", "default")))
#else
#define WIDE_WHERE_POSSIBLE
#endif

/* It defines the host's function for a set of routines. */
#define ROUTINE_FUNCTION(name, task_type, run) \
    WIDE_WHERE_POSSIBLE static void name(const void *task, void *const *arrays, size_t items) \
    { \
        const task_type own = *(const task_type *)task; \
        for (size_t item = 0; item < items; item++) \
            run(&own, arrays, item); \
    }

INLINE uint32_t atomic_add(volatile uint32_t *word, uint32_t amount)
{
    uint32_t old = *word;
    *word = old + amount;
    return old;
}

INLINE uint32_t atomic_cmpxchg(volatile uint32_t *word, uint32_t expected, uint32_t value)
{
    uint32_t old = *word;
    *word = old == expected ? value : old;
    return old;
}

#endif
