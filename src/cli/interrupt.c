#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "messages.h"

/* Atomic, since the signal may reach one of the driver's threads. */
static atomic_bool is_deferred, is_pending;

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    is_pending = true;
    if (is_deferred)
        return;
    static const char message[] = "interrupted\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_INTERRUPTED);
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = on_interrupt};
    sigaction(SIGINT, &action, NULL);
}

void interrupt_defer(void)
{
    /* Opening a device may have put the driver's handler in front of ours. */
    if (!atomic_exchange(&is_deferred, true))
        interrupt_catch();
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
