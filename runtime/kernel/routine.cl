/* Routines are written once, and run on the host or on a device; device/site.h says how. A routine
 * does one item of a task, and no item waits for another. It does only what IEEE 754 rounds
 * exactly, in an order that never varies, so its digits are the same everywhere. */

/* A routine that is run by teams has the work-items of a warp take these indices in turn. */
#define EACH(index, count) for (size_t index = get_global_id(0) % WARP; index < (count); index += WARP)
#define LEADS_TEAM (get_global_id(0) % WARP == 0)

/* It only helps a CPU to vectorise, and Oclgrind cannot run what it compiles to. */
#if WARP > 1
#define restrict
#endif

#define UNROLLED _Pragma("unroll")
#define UNROLLED_BY_FOUR _Pragma("unroll 4")
#define INTERLEAVED _Pragma("clang loop interleave_count(4)") /* for a long chain of operations */
#define ROUTINE_ARRAYS 5

/* `team` neighbouring work-items do `share` items together. */
#define ROUTINE_KERNEL(task_type, run) \
    __kernel void routines(task_type task, ulong items, ulong team, ulong share, __global char *a, \
                           __global char *b, __global char *c, __global char *d, __global char *e) \
    { \
        __global void *const arrays[ROUTINE_ARRAYS] = {a, b, c, d, e}; \
        const ulong first = get_global_id(0) / team * share, end = min(first + share, items); \
        for (ulong item = first; item < end; item++) \
            run(&task, arrays, item); \
    }
