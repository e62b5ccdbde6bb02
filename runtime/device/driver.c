#include "device/driver.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static _Atomic pid_t owner;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

bool driver_is_lost(void)
{
    return owner && owner != getpid();
}

spl_status driver_claim(struct fault *fault)
{
    if (driver_is_lost())
        return fault_set(fault,
                         "OpenCL cannot be used after fork, because the parent process had "
                         "already used it; fork first, or exec, or use the device `reference`");
    owner = getpid();
    return SPL_OK;
}

void driver_disclaim(void)
{
    owner = 0;
}

void driver_lock(void)
{
    pthread_mutex_lock(&lock);
}

void driver_unlock(void)
{
    pthread_mutex_unlock(&lock);
}
