/* A site is where some arrays lie and routines work on them: the host, or a device. Code that is
 * written against one serves both, with the same digits. kernel/routine.cl says what a routine is.
 *
 * Operations take effect in order. After a failure the rest do nothing, and reads give zeros, so a
 * caller need only check `status` before it trusts what it has read. */
#ifndef SPL_DEVICE_SITE_H
#define SPL_DEVICE_SITE_H

#include "device/session.h"
#include "kernel/routine.h"
#include "simulator.h"

/* A set of routines, with one type of task. */
struct routines {
    const char *source; /* what follows their kernel's library */
    size_t task_size;
    void (*run_on_host)(const void *task, void *const *arrays, size_t items);
};

struct site {
    const struct routines *routines;
    const struct session *session; /* NULL for the host */
    struct built_kernel *kernel;
    spl_status status;
    struct fault fault;
};

/* The first few are a routine's. One that is NULL or empty is a null pointer there. */
struct routine_arrays {
    const struct array *each[ROUTINE_ARRAYS];
};

/* The most bytes that one array should take. */
size_t site_room(const struct site *site);

/* Gives the array at least that size. If it has to grow, it keeps its first `kept` bytes. */
void site_reserve(struct site *site, struct array *array, size_t size, size_t kept);
void array_release(struct array *array);

void site_zero(struct site *site, const struct array *array, size_t offset, size_t size);
void site_write(struct site *site, const struct array *array, size_t offset, size_t size,
                const void *bytes);
void site_read(struct site *site, const struct array *array, size_t offset, size_t size,
               void *bytes);

void site_run(struct site *site, const void *task, size_t items, struct routine_arrays arrays);
/* For a routine whose items are each shared by a team. */
void site_run_teams(struct site *site, const void *task, size_t items,
                    struct routine_arrays arrays);

/* Has the driver finish compiling the routines. */
void site_warm_up(struct site *site);

/* Waits for all that was asked of it. */
void site_finish(struct site *site);

#endif
