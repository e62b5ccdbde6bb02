/* A terminal sends Ctrl-C to splc's children too, and PoCL aborts if its linker dies. So every
 * thread blocks the signal, which children inherit, and one thread waits for it. That also keeps it
 * from the driver's own handler, and from breaking off a write. */
#include "interrupt.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "ending.h"

enum { PATIENCE_SECONDS = 2, WAITER_STACK_BYTES = 256 << 10 };

static atomic_bool is_deferred, is_pending, is_at_prompt;
static _Atomic time_t pending_since;
static bool has_waiter;

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!is_pending)
        pending_since = now.tv_sec;
    is_pending = true;
    /* A second one ends a wait for a reader or a driver that is stuck. */
    if (!is_deferred || (!is_at_prompt && now.tv_sec - pending_since >= PATIENCE_SECONDS))
        ending_now(EXIT_INTERRUPTED, "interrupted\n");
}

static sigset_t interruption(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    return set;
}

static void *await_interrupts(void *unused)
{
    sigset_t set = interruption();
    for (int signal_number; sigwait(&set, &signal_number) == 0;)
        on_interrupt(signal_number);
    return unused;
}

/* For threads that do not block the signal, such as MPI's. */
static void set_handler(void)
{
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
}

static void set_blocked(bool is_blocked)
{
    sigset_t set = interruption();
    pthread_sigmask(is_blocked ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

void interrupt_catch(void)
{
    set_handler();
    set_blocked(true);
    pthread_t waiter;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WAITER_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    has_waiter = pthread_create(&waiter, &attributes, await_interrupts, NULL) == 0;
    pthread_attr_destroy(&attributes);
    set_blocked(has_waiter);
}

void interrupt_await_keys(bool is_waiting)
{
    is_at_prompt = true;
    /* Opening a device may have put the driver's handler in front of ours. */
    set_handler();
    set_blocked(has_waiter && !is_waiting);
}

void interrupt_defer(void)
{
    if (!atomic_exchange(&is_deferred, true))
        set_handler();
}

void interrupt_undefer(void)
{
    is_deferred = false;
}

void interrupt_clear(void)
{
    is_pending = false;
}

bool interrupt_is_pending(void)
{
    return is_pending;
}
